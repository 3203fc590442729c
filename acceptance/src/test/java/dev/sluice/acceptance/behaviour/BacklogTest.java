package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Instance;
import dev.sluice.Sluice;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BacklogTest {
    private static final int BACKLOG = Math.min(200, 30 * Runtime.getRuntime().availableProcessors());
    private static final int STEPS = 200;

    /** Requests come on virtual threads, as the engine's own work does. */
    @Test
    void aStopOvertakesABacklogOfLongWalks() throws ExecutionException, InterruptedException {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            rig.configure(builder -> builder.shutdownTimeout(Duration.ofMillis(1)));
            rig.publish("key: f\nstart: wait\nsteps:\n  wait: { type: timer, after: 1h, next: s0 }\n"
                    + IntStream.range(0, STEPS)
                            .mapToObj(step ->
                                    "  s%d: { type: set, set: { v: '= sum(for i in 1..1000 return i * n)' }, next: s%d }\n"
                                            .formatted(step, step + 1))
                            .collect(Collectors.joining())
                    + "  s" + STEPS + ": { type: end }");
            Sluice sluice = rig.sluice();
            IntStream.range(0, BACKLOG).forEach(n -> sluice.instances().start("f", Map.of("n", n)));
            rig.clock.advance(Duration.ofHours(1));
            Rig.await("the backlog to be under way", () -> finished(sluice) > 0);

            FutureTask<Long> stop = new FutureTask<>(() -> {
                sluice.flows().stop("f");
                return finished(sluice);
            });
            Thread.startVirtualThread(stop);

            assertThat(stop.get()).isLessThan(BACKLOG * 3 / 4);
        }
    }

    private static long finished(Sluice sluice) {
        return sluice.instances().query().state(Instance.State.COMPLETED).count();
    }
}
