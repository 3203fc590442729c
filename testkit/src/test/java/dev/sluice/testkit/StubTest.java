package dev.sluice.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sluice.FlowFile;
import dev.sluice.NewInstance;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StubTest {
    @RegisterExtension
    final TestEngine engine = TestEngine.of(
                    flow("limited", "handler: work, timeLimit: 50ms, retry: { attempts: 1 }"),
                    flow("retried", "handler: work, retry: { attempts: 1000, delay: 0s }"),
                    flow("inline", "handler: work, inline: true"),
                    flow("configured", "handler: given"))
            .with(builder -> builder.handler("given", task -> expectTwo()));

    @Test
    void aStubThatOutlastsItsTimeLimitFailsTheAttempt() {
        engine.stub("work", task -> {
            new CountDownLatch(1).await();
            return null;
        });

        engine.start("limited", Map.of()).assertNotPassed("end");

        assertThat(engine.sluice().incidents().query().list().getFirst().toString())
                .contains("time limit of 50 ms");
    }

    @Test
    void anAssertionThatFailsInAStubFailsTheTest() {
        engine.stub("work", task -> expectTwo());

        assertFailsTheTest("retried");
    }

    @Test
    void soDoesOneInAnInlineStepOrOnAnotherThread() {
        engine.stub(
                "work",
                task -> CompletableFuture.supplyAsync(StubTest::expectTwo).get());

        assertFailsTheTest("inline");
    }

    @Test
    void soDoesOneInAHandlerThatTheBuilderWasGiven() {
        assertFailsTheTest("configured");
    }

    @Test
    void oneThatNothingWaitedForFailsTheTestAtItsEnd() {
        engine.stub("work", task -> expectTwo());
        engine.sluice().instances().start(NewInstance.of("inline"));

        assertThatThrownBy(() -> engine.afterEach(null)).hasMessageContaining("expected: <2>");
    }

    @Test
    void anExceptionIsOnlyAFailedAttempt() {
        Stub work = engine.stub("work", task -> {
            if (task.attempt() == 1) {
                throw new IllegalStateException("not yet");
            }
            return null;
        });

        engine.start("retried", Map.of()).assertCompleted();

        assertThat(work.calls()).hasSize(2);
    }

    private void assertFailsTheTest(String flow) {
        assertThatThrownBy(() -> engine.start(flow, Map.of()))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("expected: <2>");
    }

    private static Object expectTwo() {
        assertEquals(2, 1);
        return 1;
    }

    private static FlowFile flow(String key, String fields) {
        return FlowFile.of("""
                key: %s
                start: work
                steps:
                  work: { type: task, %s, next: end }
                  end: { type: end }
                """.formatted(key, fields));
    }
}
