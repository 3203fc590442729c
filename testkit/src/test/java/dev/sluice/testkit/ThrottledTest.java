package dev.sluice.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.FlowFile;
import dev.sluice.Handler;
import dev.sluice.ThrottleLimit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ThrottledTest {
    @RegisterExtension
    final TestEngine engine = TestEngine.of(
                    flow("calls", "type: task, handler: call"), flow("jobs", "type: external, topic: jobs"))
            .with(builder -> builder.throttle("api", ThrottleLimit.ofRate("2/min")));

    private static FlowFile flow(String key, String step) {
        return FlowFile.of(
                "key: " + key + "\nstart: a\nsteps: { a: { " + step + ", throttle: api, next: z }, z: { type: end } }");
    }

    @Test
    void advancingStopsWhereverTheRateAllowsMore() {
        List<Long> minutes = new CopyOnWriteArrayList<>();
        Handler note = task -> {
            minutes.add(Duration.between(ManualClock.START, engine.now()).toMinutes());
            return null;
        };
        engine.stub("call", note);
        engine.stubWorker("jobs", note);
        for (int count = 0; count < 4; count++) {
            engine.start("calls", Map.of());
            engine.start("jobs", Map.of());
        }

        engine.advance("5d");

        assertThat(minutes).containsExactly(0L, 0L, 1L, 1L, 2L, 2L, 3L, 3L);
    }

    @Test
    void completingAWorkersTaskTakesOnlyItsOwnShare() {
        var first = engine.start("jobs", Map.of());
        var second = engine.start("jobs", Map.of());
        var third = engine.start("jobs", Map.of());

        second.complete("a", Map.of()).assertCompleted();
        first.complete("a", Map.of()).assertCompleted();

        assertThatThrownBy(() -> third.complete("a", Map.of())).hasMessageContaining("Waiting for the throttle api");
        engine.advance("1min");
        third.complete("a", Map.of()).assertCompleted();
    }
}
