package dev.sluice.acceptance.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Preview;
import dev.sluice.Rollout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** On the instances that a simulated storm leaves behind, a preview tells exactly what the rollout then does. */
class PreviewPropertyTest {
    private static final int SEEDS = 100;
    private static final int PUBLISHES = 3;

    private final List<Preview.Impact> impacts = new ArrayList<>();

    @ParameterizedTest
    @EnumSource(names = {"RETIME", "MIGRATE"})
    void thePreviewCountsWhatTheRolloutDoes(InFlight inFlight) {
        for (long seed = 0; seed < Long.getLong("simulation.previews", SEEDS); seed++) {
            try {
                Simulation.run(seed, new Totals(), simulation -> publishAndCompare(simulation, inFlight));
            } catch (SeedFailure failure) {
                // Its own advice would replay the storm without the publishes.
                throw new AssertionError(
                        "Seed " + seed + " fails; this test replays it with -Dsimulation.previews=" + (seed + 1),
                        failure.getCause());
            }
        }

        assertThat(impacts)
                .anyMatch(impact -> impact.later() > 0)
                .anyMatch(impact -> impact.earlier() > impact.dueNow())
                .anyMatch(impact -> impact.dueNow() > 0)
                .anyMatch(impact -> impact.blocked() > 0 || inFlight == InFlight.RETIME);
    }

    /** The flow is stopped meanwhile, so that nothing but the rollout changes its instances. */
    private void publishAndCompare(Simulation simulation, InFlight inFlight) {
        FlowGenerator flow = simulation.flows.getFirst();
        simulation.ask(api -> api.flows().stop(flow.key));
        for (int publish = 0; publish < PUBLISHES; publish++) {
            FlowFile file = FlowFile.of(flow.nextVersion(simulation.world.dice));
            Map<String, Long> before = timers(simulation, flow.key);
            simulation.ask(api -> {
                long commits = simulation.checker.commits();
                impacts.add(api.flows().preview(file, inFlight).impact());
                assertThat(simulation.checker.commits()).isEqualTo(commits);
                api.flows().publish(file, inFlight);
            });
            simulation.ask(api -> {
                Rollout rollout = api.flows().get(flow.key).rollout();
                // A file that equals the only version leaves nothing to roll out.
                assertThat(impacts.getLast())
                        .isEqualTo(
                                rollout == null
                                        ? new Preview.Impact(0, 0, 0, 0, 0)
                                        : impactOf(
                                                rollout, before, timers(simulation, flow.key), simulation.world.now()));
            });
        }
        simulation.ask(api -> api.flows().start(flow.key));
    }

    /** A new timer counts only if it is due at once. */
    private static Preview.Impact impactOf(
            Rollout rollout, Map<String, Long> before, Map<String, Long> after, long now) {
        assertThat(rollout.state()).isEqualTo(Rollout.State.DONE);
        long later = 0;
        long earlier = 0;
        long dueNow = 0;
        for (Map.Entry<String, Long> timer : after.entrySet()) {
            long due = timer.getValue();
            long old = before.getOrDefault(timer.getKey(), due <= now ? Long.MAX_VALUE : due);
            later += due > old ? 1 : 0;
            earlier += due < old ? 1 : 0;
            dueNow += due < old && due <= now ? 1 : 0;
        }
        return new Preview.Impact(rollout.done(), later, earlier, dueNow, rollout.blocked());
    }

    private static Map<String, Long> timers(Simulation simulation, String flow) {
        Map<String, Long> dueById = new HashMap<>();
        simulation.checker.live().stream()
                .filter(instance -> instance.flow().equals(flow))
                .flatMap(instance -> instance.stays().stream())
                .forEach(stay -> stay.visit().timers.stream()
                        .filter(timer -> !timer.spent())
                        .forEach(timer -> dueById.put(timer.id(stay.id()), timer.dueAt())));
        return dueById;
    }
}
