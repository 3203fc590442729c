package dev.sluice.acceptance.behaviour;

import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Activity;
import dev.sluice.Flows;
import dev.sluice.InFlight;
import dev.sluice.SluiceException.Code;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.api.Internals;
import dev.sluice.testkit.ManualClock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

class ActivityTest {

    private static final Duration MINUTE = Duration.ofMinutes(1);

    @OnEveryStore
    void startsAndFinishesAreCountedInTheirSlicesAndAMigrationIsNeither(TestStore store) {
        try (Rig rig = new Rig(store)) {
            String flow = "{key: f, start: ask, steps: {ask: {type: external, next: done}, done: {type: end}}}";
            rig.publish(flow);
            Flows flows = rig.sluice().flows();
            List<String> ids = List.of(rig.start("f"), rig.start("f"), rig.start("f"));
            awaitFold(rig, 3, 0);
            rig.advance("90m");
            rig.publish(flow.replace("key: f", "key: f, name: F"), InFlight.MIGRATE);
            rig.complete(ids.get(0), "ask", Map.of());
            rig.sluice().instances().cancel(ids.get(1));
            awaitFold(rig, 3, 2);

            Instant start = ManualClock.START;
            assertThat(flows.activity("f", Duration.ofHours(2), MINUTE))
                    .hasSize(120)
                    .filteredOn(slice -> slice.started() + slice.finished() > 0)
                    .containsExactly(new Activity(start, 3, 0), new Activity(start.plusSeconds(90 * 60), 0, 2));
            assertThat(flows.activity("f", Duration.ofHours(1), MINUTE)).allMatch(slice -> slice.started() == 0);
            assertRefused(Code.BAD_REQUEST, "7 days", () -> flows.activity("f", Duration.ofDays(8), MINUTE));
            assertRefused(Code.BAD_REQUEST, "minutes", () -> flows.activity("f", MINUTE, Duration.ofSeconds(30)));
            assertRefused(Code.NOT_FOUND, "g", () -> flows.activity("g", MINUTE, MINUTE));
        }
    }

    private static void awaitFold(Rig rig, long started, long finished) {
        Rig.await("the counts", () -> {
            Internals.of(rig.sluice()).node().foldCounters();
            List<Activity> week = rig.sluice().flows().activity("f", Duration.ofDays(7), Duration.ofHours(6));
            return week.stream().mapToLong(Activity::started).sum() == started
                    && week.stream().mapToLong(Activity::finished).sum() == finished;
        });
    }
}
