package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.ExternalTask;
import dev.sluice.FlowFile;
import dev.sluice.HistoryEvent;
import dev.sluice.NewInstance;
import dev.sluice.Rehearsal;
import dev.sluice.Rehearsals;
import dev.sluice.RehearsedInstance;
import dev.sluice.Sluice;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.Recorded;
import dev.sluice.internal.history.StoredHistory;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Two random versions of a flow really run, on engines of their own, with the same events and the same answers after the same
 * times. Rehearsing the second on the first's history must give what the second really did.
 */
class RehearsalPropertyTest {
    private static final int SEEDS = Integer.getInteger("rehearsal.seeds", 25);
    private static final int INSTANCES = 12;
    private static final int STEPS = 5;
    private static final int HOURS = 60;

    /** How long it takes, and how it ends, depend only on its input. It takes odd hours, so as not to race with a call's even ones. */
    private static final String CHILD = """
        key: child
        start: look
        steps:
          look: { type: choice, cases: [{ when: = n, next: long }], default: short }
          long: { type: timer, after: 5h, next: refuse }
          refuse: { type: end, error: refused }
          short: { type: timer, after: 3h, next: count }
          count: { type: set, set: { n: 7 }, next: done }
          done: { type: end }
        """;

    /** The numbers that a version is made from. Its steps are {@code s0}, {@code s1} and so on, and each may lead to a later one. */
    private record Version(List<List<Integer>> steps) {
        static Version random(Random random) {
            return new Version(IntStream.range(0, STEPS)
                    .mapToObj(step -> random.ints(4, 0, 60).boxed().toList())
                    .toList());
        }

        /** Keeps the steps' types. */
        Version changed(Random random) {
            List<List<Integer>> copy =
                    steps.stream().<List<Integer>>map(ArrayList::new).toList();
            random.ints(2, 0, STEPS).forEach(step -> copy.get(step).set(random.nextInt(1, 4), random.nextInt(60)));
            return new Version(copy);
        }

        String text() {
            return IntStream.range(0, STEPS)
                    .mapToObj(this::step)
                    .collect(Collectors.joining(
                            "\n", "key: f\nstart: s0\nsteps:\n  s" + STEPS + ": { type: end }\n", "\n"));
        }

        private String step(int index) {
            List<Integer> dice = steps.get(index);
            String next = "s" + (index + 1);
            String aside = "s" + (index + 1 + dice.get(2) % (STEPS - index));
            int hours = 1 + dice.get(1) % 9;
            return "  s" + index + ": "
                    + switch (dice.get(0) % 10) {
                        case 0 -> "{ type: timer, after: %dh, next: %s }".formatted(hours, next);
                        case 1 ->
                            "{ type: choice, cases: [{ when: = n > %d, next: %s }], default: %s }"
                                    .formatted(dice.get(1) % 10, aside, next);
                        case 2 -> "{ type: set, set: { n: = n + %d }, next: %s }".formatted(dice.get(1) % 3, next);
                        case 3 ->
                            "{ type: external, input: = n > %d, next: %s, catch: { slow: { after: %dh, next: %s } } }"
                                    .formatted(dice.get(3) % 10, next, hours, aside);
                        case 4, 5 -> fork(index, hours, next);
                        case 6, 7 -> scope(index, hours, next, aside);
                        case 8 ->
                            "{ type: call, flow: child, input: { n: = n > %d }, output: = n, result: n, next: %s, catch: { slow: { after: %dh, next: %s }, refused: { error: refused, next: %s } } }"
                                    .formatted(dice.get(3) % 10, next, 2 * (1 + hours / 2), aside, aside);
                        default ->
                            "{ type: receive, event: e%d, next: %s, catch: { late: { after: %dh, next: %s }, remind: { after: %dh, interrupt: false, next: s%d } } }"
                                    .formatted(index, next, hours, aside, 1 + dice.get(3) % 5, STEPS);
                    };
        }

        /** A timer beside a wait, at a join for both or for the first. */
        private String fork(int index, int hours, String next) {
            String id = "s" + index;
            boolean forAll = steps.get(index).get(3) % 2 == 0;
            return """
                { type: fork, branches: [@t, @w], join: @j }
                  @t: { type: timer, after: %dh, next: @j }
                  @w: %s
                  @j: { type: join, wait: %s, next: %s }\
                """.formatted(hours, innerWait(index, id + "j", forAll), forAll ? "all" : "any", next)
                    .replace("@", id);
        }

        /** A wait under a deadline: once with a variable of its own, or for each of some items in turn. */
        private String scope(int index, int hours, String next, String aside) {
            String id = "s" + index;
            int die = steps.get(index).get(3);
            String own = steps.get(index).get(0) % 10 == 6
                    ? "with: { n: = n + %d }, output: = n, result: n".formatted(die % 3)
                    : "forEach: %s, parallelism: 1".formatted(List.of(1, 2, 3).subList(0, die % 4));
            return "{ type: scope, %s, start: @w, steps: { @w: %s, @e: { type: end } }, next: %s, catch: { slow: { after: %dh, next: %s } } }"
                    .formatted(own, innerWait(index, id + "e", false), next, hours, aside)
                    .replace("@", id);
        }

        /** Where another timer can end it, it has none of its own: two that fell due together would race. */
        private String innerWait(int index, String next, boolean hasTimer) {
            List<Integer> dice = steps.get(index);
            if (dice.get(0) < 30) {
                return "{ type: external, input: = n > %d, next: %s }".formatted(dice.get(2) % 10, next);
            }
            String late = ", catch: { late: { after: %dh, next: %s } }".formatted(1 + dice.get(2) % 9, next);
            return "{ type: receive, event: e%d, next: %s%s }".formatted(index, next, hasTimer ? late : "");
        }
    }

    /** {@code inputs} has what people were given, by instance. */
    private record Played(Rig rig, Map<String, Set<String>> inputs) {}

    @Test
    void aRehearsalGivesWhatRunningTheFlowGives() {
        Map<RehearsedInstance.Verdict, Integer> verdicts = new EnumMap<>(RehearsedInstance.Verdict.class);
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            Version before = Version.random(random);
            Version after = before.changed(random);
            try (Rig first = new Rig(TestStore.MEMORY);
                    Rig second = new Rig(TestStore.MEMORY)) {
                Played was = play(first, before, seed);
                Played now = play(second, after, seed);
                Rehearsals rehearsals = first.sluice().flows().rehearsals();
                assertThat(rehearsals.run(FlowFile.of(before.text())).same())
                        .as("seed %d, unchanged", seed)
                        .isEqualTo(INSTANCES);
                Rehearsal rehearsal = rehearsals.run(FlowFile.of(after.text()));
                for (int i = 0; i < INSTANCES; i++) {
                    RehearsedInstance found = rehearsals.instance("f", rehearsal.id(), "i" + i);
                    verdicts.merge(found.verdict(), 1, Integer::sum);
                    check(
                            found,
                            was,
                            now,
                            "seed %d: %s is %s%n%s%s"
                                    .formatted(seed, found.id(), found.verdict(), before.text(), after.text()));
                }
            }
        }
        assertThat(verdicts.get(RehearsedInstance.Verdict.DIFFERENT))
                .as("%s", verdicts)
                .isGreaterThan(SEEDS);
        assertThat(verdicts.get(RehearsedInstance.Verdict.UNKNOWN))
                .as("%s", verdicts)
                .isLessThan(SEEDS * INSTANCES / 4);
    }

    private static void check(RehearsedInstance found, Played was, Played now, String which) {
        String id = found.id();
        List<String> really = arrivals(now.rig, id);
        List<String> rehearsed = found.now().steps().stream()
                .map(stop -> stop.step() + " " + stop.at())
                .toList();
        if (found.reason() == null) {
            assertThat(rehearsed).as(which).containsExactlyInAnyOrderElementsOf(really);
        } else {
            assertThat(rehearsed).as(which).isSubsetOf(really);
        }
        if (found.verdict() != RehearsedInstance.Verdict.UNKNOWN) {
            assertThat(doings(was, id).equals(doings(now, id)))
                    .as(which)
                    .isEqualTo(found.verdict() == RehearsedInstance.Verdict.SAME);
        }
    }

    private static List<String> arrivals(Rig rig, String id) {
        return rig.node().store.findOutbox(id, 0, 1_000).stream()
                .flatMap(row -> StoredHistory.read(row.body()).stream()
                        .map(Recorded::entry)
                        .filter(Input.Entered.class::isInstance)
                        .map(entry -> entry.step() + " " + Instant.ofEpochMilli(row.time())))
                .toList();
    }

    /** Its steps, reminders and branches' timers, the values that they set and the inputs that people and children got, whenever that was. */
    private static List<String> doings(Played played, String id) {
        return Stream.of(
                        arrivals(played.rig, id).stream().map(arrival -> arrival.split(" ", -1)[0]),
                        played.rig.history(id, "variables.changed").stream()
                                .map(change -> change.step() + change.data().get("set")),
                        played.rig.history(id, "timer.fired").stream()
                                .filter(timer -> Objects.equals(timer.data().get("catch"), "remind"))
                                .map(timer -> timer.step() + " reminds"),
                        played.rig.history(id, "step.finished").stream()
                                .map(HistoryEvent::step)
                                .filter(step -> step.endsWith("t"))
                                .map(timer -> timer + " is over"),
                        played.inputs.getOrDefault(id, Set.of()).stream(),
                        played.rig.sluice().instances().query().parent(id).list().stream()
                                .map(child -> "child "
                                        + played.rig
                                                .history(child.id(), "instance.started")
                                                .getFirst()
                                                .data()
                                                .get("variables")))
                .flatMap(some -> some)
                .sorted()
                .toList();
    }

    /** What comes, and how long a person takes, depends only on the seed, the instance and the step. */
    private static Played play(Rig rig, Version version, int seed) {
        Sluice sluice = rig.sluice();
        rig.publish(CHILD);
        rig.publish(version.text());
        IntStream.range(0, INSTANCES)
                .forEach(i -> sluice.instances()
                        .start(NewInstance.of("f")
                                .id("i" + i)
                                .businessKey("i" + i)
                                .variables(Map.of("n", i))));
        Map<String, Set<String>> inputs = new HashMap<>();
        for (int hour = 0; hour < HOURS; hour++) {
            for (int pair = 0; pair < INSTANCES * STEPS; pair++) {
                int luck = luck(seed, "i" + pair / STEPS, "s" + pair % STEPS);
                if (luck % 24 == hour) {
                    sluice.events()
                            .send(Event.of("e" + pair % STEPS)
                                    .key("i" + pair / STEPS)
                                    .data(Map.of("n", luck % 11))
                                    .timeToLive(Duration.ofHours(luck % 5 == 0 ? 1 : 100)));
                }
            }
            rig.settle();
            for (ExternalTask task : sluice.tasks().query().list()) {
                int luck = luck(seed, task.instanceId(), task.step());

                if (Duration.between(task.createdAt(), rig.clock.instant()).toHours() == 1 + luck % 7) {
                    sluice.tasks().complete(task.id(), Map.of("n", luck % 11));
                }
            }
            rig.settle();
            for (ExternalTask task : sluice.tasks().query().list()) {
                inputs.computeIfAbsent(task.instanceId(), id -> new HashSet<>()).add(task.step() + task.input());
            }
            rig.advance("1h");
        }
        return new Played(rig, inputs);
    }

    private static int luck(int seed, String instance, String step) {
        return new SplittableRandom(Objects.hash(seed, instance, step)).nextInt(1 << 20);
    }
}
