package dev.sluice.kikwi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BusinessError;
import dev.sluice.Incident;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The sample files with tasks, gateways and timers, run to what Kikwiflow's own tests assert. */
class SampleTasksTest extends OnBench {
    @ParameterizedTest
    @CsvSource({
        "executable-task-flow, calculateRisk",
        "commit-after-forces-async, taskAHandler taskBHandler",
        "call-activity-child-process, childTaskHandler",
        "know-your-customer-sync, enrichCustomerProfileTaskHandler calculateCustomerRiskTaskHandler"
    })
    void eachHandlerRunsOnceInOrder(String sample, String handlers) {
        load(sample);
        assertThat(bench.where(bench.start(NONE))).isEqualTo("COMPLETED END_EVENT");
        assertThat(String.join(" ", bench.calls)).isEqualTo(handlers);
    }

    @Test
    void anExternalTaskWaitsWhileVariablesChange() {
        load("external-task-wait");
        String id = bench.start(Map.of("a", 1));
        bench.sluice().instances().changeVariables(id, Map.of("b", 2), List.of("a"));
        assertThat(bench.where(id)).isEqualTo("WAIT_FOR_INPUT");
        bench.complete(id, Map.of("c", 3));
        assertThat(bench.where(id)).isEqualTo("COMPLETED END_EVENT");
        assertThat(bench.get(id).variables()).isEqualTo(Map.of("b", 2, "c", 3));
    }

    @ParameterizedTest
    @CsvSource({"APROVADO, notifyApproved", "FRAUDE, notifyFraud", "OUTRO, notifyApproved"})
    void aBeanAnswersTheGateway(String answer, String handler) {
        load("exclusive-gateway-decision");
        bench.on("riskStrategy", task -> answer);
        assertThat(bench.where(bench.start(NONE))).isEqualTo("COMPLETED END_EVENT");
        assertThat(bench.calls).containsExactly("calculateRisk", "riskStrategy", handler);
    }

    @Test
    void theJoinWaitsForBothBranches() {
        load("parallel-gateway-fan-out-join");
        bench.on("slowBranchHandler", throwing(new IllegalStateException("not yet")));
        String id = bench.start(NONE);
        assertThat(bench.calls).containsExactlyInAnyOrder("fastBranchHandler", "slowBranchHandler");
        bench.on("slowBranchHandler", task -> null);
        bench.advance(HOUR);
        assertThat(bench.calls).hasSize(4).endsWith("slowBranchHandler", "afterJoinHandler");
        assertThat(bench.where(id)).isEqualTo("COMPLETED END_EVENT");
    }

    @Test
    void twoAttemptsThenAnIncidentWhoseRetryRestoresThem() {
        load("retryable-executable-task-flow");
        bench.on("calculateRisk", throwing(new IllegalStateException("down")));
        String id = bench.start(NONE);
        assertThat(bench.calls).hasSize(2);
        bench.on(
                "calculateRisk",
                task -> task.attempt() == 1
                        ? throwing(new IllegalStateException("down")).handle(task)
                        : null);
        bench.sluice().incidents().retry(bench.incidents().getFirst().id());
        bench.settle();
        assertThat(bench.calls).hasSize(4);
        assertThat(bench.where(id)).isEqualTo("COMPLETED END_EVENT");
        assertThat(bench.incidents()).isEmpty();
    }

    @Test
    void errorHandlersTakeBusinessErrorsOnly() {
        load("boundary-error-handler-executable-task");
        bench.on("processarPagamentoTaskHandler", throwing(new BusinessError("SALDO_INSUFICIENTE")));
        assertThat(bench.where(bench.start(NONE))).isEqualTo("COMPLETED END_EVENT_SALDO_INSUFICIENTE");
        bench.on("processarPagamentoTaskHandler", throwing(new BusinessError("OUTRO")));
        assertThat(bench.path(bench.start(NONE))).containsExactly("NOTIFICAR_ERRO", "END_EVENT_ERRO_GENERICO");
        assertThat(bench.incidents()).isEmpty();
        bench.calls.clear();
        bench.on("processarPagamentoTaskHandler", throwing(new IllegalStateException("down")));
        assertThat(bench.where(bench.start(NONE))).isEqualTo("PAGAMENTO");
        assertThat(bench.calls).containsExactly("processarPagamentoTaskHandler", "processarPagamentoTaskHandler");
    }

    @Test
    void anUnmatchedErrorIsAnIncidentAtOnce() {
        load("boundary-error-handler-unmatched-becomes-incident");
        bench.on("pagamentoSemCatchAllTaskHandler", throwing(new BusinessError("CARTAO_EXPIRADO")));
        assertThat(bench.where(bench.start(NONE))).isEqualTo("PAGAMENTO");
        assertThat(bench.calls).hasSize(1);
        assertThat(bench.incidents())
                .singleElement()
                .extracting(Incident::message)
                .asString()
                .contains("CARTAO_EXPIRADO");
    }

    @Test
    void aTimerTaskWaitsAnHour() {
        load("timer-task-static");
        String id = bench.start(NONE);
        assertThat(bench.timers(id)).containsExactly(HOUR);
        bench.advance(HOUR);
        assertThat(bench.where(id)).isEqualTo("AFTER_TIMER");
        bench.complete(id, NONE);
        assertThat(bench.where(id)).isEqualTo("COMPLETED END_EVENT");
    }

    @ParameterizedTest
    @CsvSource({"non-interruptive-timer-recurrence, 3, 1", "non-interruptive-timer-recurrence-bounded, 2, 0"})
    void aTimerRepeatsWhileItsStepWaits(String sample, int firings, int timersLeft) {
        load(sample);
        String id = bench.start(NONE);
        assertThat(bench.timers(id)).containsExactly(HOUR);
        Collections.nCopies(3, HOUR).forEach(bench::advance);
        assertThat(bench.path(id)).isEqualTo(Collections.nCopies(firings, "END_EVENT_PING_CYCLE"));
        assertThat(bench.timers(id)).hasSize(timersLeft);
        assertThat(bench.where(id)).isEqualTo("PARENT_WAIT");
        bench.complete(id, NONE);
        assertThat(bench.where(id)).isEqualTo("AFTER_WAIT");
        assertThat(bench.timers(id)).isEmpty();
        bench.complete(id, NONE);
        assertThat(bench.where(id)).isEqualTo("COMPLETED END_EVENT_MAIN");
    }

    @Test
    void aNestedTimerFires() {
        load("customer-invite-activation");
        String id = bench.start(NONE);
        bench.advance(Duration.ofMinutes(1));
        assertThat(bench.where(id)).isEqualTo("COMPLETED invite-expired");
    }

    @Test
    void aGatewayLoopsBackOnNullAndOnAnAnswer() {
        load("kyc-ext-exec-gtw-async");
        String id = bench.start(NONE);
        assertThat(bench.where(id)).isEqualTo("solicitar-dados-task");
        bench.on("customerRiskStrategy", task -> "FRAUDE");
        bench.complete(id, NONE);
        assertThat(bench.where(id)).isEqualTo("avaliar-fraude");
        bench.on("customerRiskStrategy", task -> "BAIXO");
        bench.complete(id, Map.of("acaoResultadoAnaliseFraude", "RECALCULAR"));
        assertThat(bench.where(id)).isEqualTo("emitir-parecer-external-task");
    }

    @Test
    void anEndInABranchCountsAsArriving() {
        load("onb.kikwi");
        bench.on("bureauCheckHandler", throwing(new BusinessError("BUREAU_UNAVAILABLE")));
        bench.on("onboardingRiskAnswerProvider", task -> "HIGH_RISK");
        String id = bench.start(NONE);
        bench.complete(id, NONE);
        bench.complete(id, Map.of("resultadoMesa", "APPROVED"));
        bench.advance(DAY.multipliedBy(2));
        assertThat(bench.where(id)).isEqualTo("COMPLETED END_EVENT_PARTIAL_SUCCESS");
    }
}
