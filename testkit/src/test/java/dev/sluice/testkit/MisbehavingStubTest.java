package dev.sluice.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.BusinessError;
import dev.sluice.FlowFile;
import dev.sluice.Handler;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test runs with a handler and with a worker. An attempt of either may take 30 seconds. */
class MisbehavingStubTest {
    private static final String FLOW = """
            key: %s
            start: charge
            steps:
              charge: { %s, result: receipt, retry: { attempts: 3, delays: [1m] }, next: done, catch: { no: { error: declined, next: failed } } }
              done: { type: end }
              failed: { type: end, error: declined }
            """;

    @RegisterExtension
    final TestEngine engine = TestEngine.of(
            FlowFile.of(FLOW.formatted("handler", "type: task, handler: charge, timeLimit: 30s")),
            FlowFile.of(FLOW.formatted("unlimited", "type: task, handler: charge")),
            FlowFile.of(FLOW.formatted("inline", "type: task, handler: charge, inline: true")),
            FlowFile.of(FLOW.formatted("worker", "type: external, topic: charge")));

    private record Receipt(int attempt) {}

    @ParameterizedTest
    @ValueSource(strings = {"handler", "worker"})
    void itFailsSoManyAttempts(String flow) {
        stub(flow).failNext(2);
        TestedInstance order = engine.start(flow, Map.of());

        engine.advance("119s");
        order.assertWaitingAt("charge");
        engine.advance("1s");
        order.assertCompleted().assertVariable("receipt", new Receipt(3));
    }

    @ParameterizedTest
    @ValueSource(strings = {"handler", "worker"})
    void itTakesItsTimeByTheTestsClock(String flow) {
        stub(flow).answerAfter("29s");
        TestedInstance order = engine.start(flow, Map.of());

        engine.advance("1h");

        assertThat(order.assertCompleted().get().endedAt()).isEqualTo(ManualClock.START.plusSeconds(29));
    }

    @ParameterizedTest
    @ValueSource(strings = {"handler", "worker"})
    void anAttemptThatHangsRunsOutAndItsAnswerComesTooLate(String flow) {
        Stub charge = stub(flow).hang();
        TestedInstance order = engine.start(flow, Map.of());

        engine.advance("29s");
        assertThat(charge.calls().getFirst().isCancelled()).isFalse();
        engine.advance("1s");
        assertThat(charge.calls().getFirst().isCancelled()).isTrue();
        // A lease that has run out is followed by no pause.
        engine.advance(flow.equals("worker") ? "1s" : "1m");
        assertThat(charge.calls()).hasSize(2);
        charge.answer();

        order.assertCompleted().assertVariable("receipt", new Receipt(2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"handler", "worker"})
    void itRaisesABusinessError(String flow) {
        stub(flow);
        engine.start(flow, Map.of("poor", true)).assertFailed("declined");
    }

    @ParameterizedTest
    @ValueSource(strings = {"handler", "unlimited"})
    void aLateAnswerIsInHistoryWhenTheCallReturns(String flow) {
        Stub charge = stub(flow).hang();
        TestedInstance order = engine.start(flow, Map.of());
        engine.advance("1m");
        order.cancel().assertCancelled();

        charge.answer();

        assertThat(engine.sluice()
                        .instances()
                        .history(order.get().id())
                        .getLast()
                        .type())
                .isEqualTo("attempt.late");
    }

    @Test
    void aHandlerWithNoLimitHangsForDaysAndToTheEndOfTheTest() {
        Stub charge = stub("unlimited").hang();
        TestedInstance order = engine.start("unlimited", Map.of());

        engine.advance("5d");

        order.assertWaitingAt("charge");
        assertThat(charge.calls()).hasSize(1);
    }

    @Test
    void whatCannotBeDoneFailsTheTestAndSaysWhy() {
        stub("inline").hang();
        engine.stubWorker("charge", task -> "text");

        assertThatThrownBy(() -> engine.start("inline", Map.of())).hasMessageContaining("runs inline");
        assertThatThrownBy(() -> engine.start("worker", Map.of())).hasMessageContaining("a map or a record");
    }

    private Stub stub(String flow) {
        Handler charge = task -> {
            if (task.variable("poor", Boolean.class) != null) {
                throw new BusinessError("declined", "No money");
            }
            return new Receipt(task.attempt());
        };
        return flow.equals("worker") ? engine.stubWorker("charge", charge) : engine.stub("charge", charge);
    }
}
