package dev.sluice.acceptance.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BatchRun;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs {@code simulation.seeds} seeds from {@code simulation.from} or, if it is set, only {@code simulation.seed}. */
class SimulationTest {
    private static final int USUAL_SEEDS = 1_000;

    private static final List<String> STEPS = List.of(
            "task",
            "task inline",
            "external",
            "external topic",
            "http",
            "set",
            "choice",
            "decide first",
            "decide unique",
            "decide any",
            "decide priority",
            "decide collect",
            "decide sum",
            "fork",
            "join all",
            "join any",
            "timer",
            "receive",
            "receive all",
            "receive any",
            "emit",
            "call",
            "call forEach",
            "call merge",
            "wait",
            "end",
            "end terminate",
            "end error",
            "raise error",
            "scope",
            "scope nested",
            "scope with",
            "scope output",
            "scope forEach",
            "scope until",
            "scope onError",
            "undo",
            "undo of",
            "undo together",
            "undo of a cancellation",
            "fork conditional",
            "fork without join",
            "join free all",
            "join free possible",
            "join count",
            "call propagate",
            "call onError");
    private static final List<String> CATCHES = List.of(
            "time",
            "time, side path",
            "repeat, side path",
            "event",
            "event, side path",
            "when",
            "when, side path",
            "error",
            "error, side path",
            "failed");
    private static final List<String> CATCHERS =
            List.of("task", "external", "call", "SCOPE", "SCOPE inside", "LOOP", "ITEM", "FLOW");
    private static final List<String> UNDOING = List.of(
            "undone: step",
            "undone: step in doubt",
            "undone: SCOPE",
            "undone: SCOPE in doubt",
            "undone: ITEM",
            "undone: ITEM in doubt",
            "undos that went before an earlier visit's",
            "undos side by side",
            "undos by a scope",
            "undos within an undo",
            "undos that were cut off",
            "undos begun again under their key",
            "undo steps that waited for another",
            "awaited attempts that succeeded",
            "awaited attempts that stayed in doubt",
            "awaited attempts that did nothing",
            "attempts that began after their step was interrupted",
            "interrupted attempts with nothing to undo",
            "children cancelled with undo",
            "migrations with something on record",
            "migrations at: UNDOING");
    private static final List<String> SCOPES = List.of(
            "terminated: SCOPE",
            "terminated: ITEM",
            "items that until interrupted",
            "items whose error was collected",
            "raised errors that a caller took",
            "forks that took their default",
            "commits at a join that can never go on",
            "deadlines of scopes re-timed",
            "scopes that a migration opened",
            "migrations at: ITEM",
            "catch on http: time",
            "catch on SCOPE: when",
            "catch on SCOPE: error",
            "catch on SCOPE inside: when",
            "catch on SCOPE inside: error",
            "catch on ITEM: when",
            "catch on ITEM: error",
            "catch on FLOW: when",
            "catch on FLOW: error",
            "catch on UNDO: time");
    private static final List<String> REPAIRS = List.of(
            "move from: WAIT",
            "move from: ENTRY",
            "move from: SCOPE",
            "move from: JOIN",
            "skip from: WAIT",
            "skip from: JOIN",
            "moves out of a scope",
            "scopes entered at another step",
            "repairs within a branch",
            "repairs that closed an incident",
            "repairs refused for a join",
            "started at a step by an operator",
            "replayed: input.diverted",
            "replayed: input.skipped",
            "batches: DONE",
            "batches: STOPPED",
            "instances that blocked a batch",
            "instances that a dry run counted",
            "entries of indexes");
    private static final List<String> GUARDS =
            List.of("Task", "Epoch", "Revision", "Generation", "FenceCount", "DocumentRevision");
    private static final List<String> OTHERS = List.of(
            "crashes",
            "commits lost on the way",
            "commits whose answer was lost",
            "commits that arrived late",
            "groups of several units",
            "claims that filled a throttle",
            "starts that used up a rate",
            "throttled attempts whose node died",
            "claims that went before a lower priority",
            "kept events taken by a wait",
            "broadcasts emitted",
            "broadcasts received",
            "broadcasts received by a catch",
            "instances that a broadcast started",
            "events that a sink got again",
            "instances that a rollout listed",
            "instances that retention erased",
            "children that retention erased",
            "children that retention spared",
            "inline steps run again",
            "outcomes recorded after the end",
            "event: attempt.late",
            "replayed: input.entered",
            "replayed: input.succeeded",
            "replayed: input.raised",
            "replayed: input.failed",
            "replayed: input.arrived",
            "replayed: input.fired",
            "replayed: input.joined",
            "replayed: input.children",
            "replayed: input.retried",
            "replayed: input.moved",
            "replayed: input.rollout",
            "replayed: input.met",
            "replayed: input.satisfied",
            "replayed: input.proceeded",
            "replayed: input.offered",
            "replayed: input.attempted",
            "replayed: input.answered",
            "replayed: input.withdrawn",
            "started by: cron",
            "started by: at",
            "started by: every",
            "started by: at every",
            "started at a trigger's own step",
            "instances with late events",
            "ticks that had to start an instance",
            "working time: timer.fired",
            "working time: timer.retimed",
            "event: timer.retimed",
            "event: instance.migrated",
            "event: event.dropped");

    /** Too rare to count on in the usual number of seeds. */
    private static final List<String> RARE = List.of(
            "replayed: input.propagated",
            "inline steps run again for a trigger",
            "scopes that a migration dissolved",
            "migrations that gave the flow catches",
            "migrations that took the flow's catches",
            "commits that settle several items",
            "tasks leased to a worker with its answer",
            "catch on task: when",
            "catch on call: when",
            "catch on LOOP: when",
            "catch on LOOP: error",
            "catch on SCOPE: failed",
            "catch on SCOPE inside: failed",
            "catch on FLOW: failed",
            "catch on UNDO: event",
            "catch on http: event");

    @Test
    void everyPromiseHoldsForEverySeed() {
        Long only = Long.getLong("simulation.seed");
        long from = only != null ? only : Long.getLong("simulation.from", 0);
        long count = only != null ? 1 : Long.getLong("simulation.seeds", USUAL_SEEDS);
        Totals totals = new Totals();

        for (long seed = from; seed < from + count; seed++) {
            Simulation.run(seed, totals);
        }

        assertThat(totals.of("seeds")).isEqualTo(count);
        if (count >= USUAL_SEEDS) {
            assertThat(STEPS).allMatch(step -> totals.of("step: " + step) > 0, "was reached");
            assertThat(CATCHES).allMatch(caught -> totals.of("catch: " + caught) > 0, "was taken");
            assertThat(totals.of("ended instances that a rehearsal cannot follow"))
                    .isLessThan(totals.of("ended instances rehearsed alike") / 100);
            assertThat(GUARDS).allMatch(guard -> totals.of("failed guard: " + guard) > 0, "was needed");
            assertThat(BatchRun.Kind.values())
                    .allMatch(kind -> totals.of("changed by a batch: " + kind) > 0, "was done");
            for (String cause : List.of("time", "event")) {
                assertThat(CATCHERS)
                        .allMatch(at -> totals.of("catch on " + at + ": " + cause) > 0, "took a catch of " + cause);
            }
            assertThat(Stream.of(UNDOING, SCOPES, REPAIRS, OTHERS).flatMap(List::stream))
                    .allMatch(name -> totals.of(name) > 0, "happened");
        }
        if (count >= 10 * USUAL_SEEDS) {
            assertThat(RARE).allMatch(name -> totals.of(name) > 0, "happened");
        }
    }

    /** Two need a guard that no earlier seed does, and in the last a dry run reads an instance across its migration. */
    @ParameterizedTest
    @ValueSource(longs = {2_832, 3_039, 40_493})
    void seedsWithRareRacesPass(long seed) {
        assertThat(Simulation.run(seed, new Totals())).isNotEmpty();
    }

    @Test
    void aSeedGivesTheSameTraceTwice() {
        for (long seed = 0; seed < 20; seed++) {
            assertThat(Simulation.run(seed, new Totals())).isNotEmpty().isEqualTo(Simulation.run(seed, new Totals()));
        }
    }

    /** The order of hash tables differs from one JVM to the next, and must not matter. */
    @Test
    void seedsGiveTheSameTracesInAnotherJvm() throws IOException, InterruptedException {
        Process other = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Simulate.class.getName(),
                        "0",
                        "20")
                .redirectErrorStream(true)
                .start();
        Totals here = new Totals();
        for (long seed = 0; seed < 20; seed++) {
            Simulation.run(seed, here);
        }

        assertThat(new String(other.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .contains(here.toString());
        assertThat(other.waitFor()).isZero();
    }
}
