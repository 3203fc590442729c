package dev.sluice.kikwi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The sample files with messages, run to what Kikwiflow's own tests assert. */
class SampleMessagesTest extends OnBench {
    private static final Map<String, Object> VARIABLES =
            Map.of("orderId", 9988, "cpf", "012", "productIds", List.of(1, 2), "supplierIds", List.of("a", "b"));

    @ParameterizedTest
    @CsvSource({
        "event-catcher-standalone, ORDER_9988_PAID, COMPLETED END_EVENT",
        "event-catcher-standalone-static, GLOBAL_SIGNAL_RECEIVED, COMPLETED END_EVENT",
        "event-catcher-standalone-template, CONTA_CORRENTE_012_EFETIVADA, COMPLETED END_EVENT",
        "event-catcher-standalone-bean, from-the-bean, COMPLETED END_EVENT",
        "event-catcher-standalone-timeout, ORDER_9988_PAID, COMPLETED END_EVENT_SUCCESS",
        "event-catcher-standalone-timeout-followup, ORDER_9988_PAID, AFTER_PAYMENT_TASK",
        "event-catcher-group-all, PROD_2_ACTIVATED PROD_2_ACTIVATED PROD_1_ACTIVATED, COMPLETED END_EVENT_SUCCESS",
        "event-catcher-group-all-timeout-followup, PROD_1_ACTIVATED PROD_2_ACTIVATED, AFTER_ACTIVATION_TASK",
        "event-catcher-group-any, SUPPLIER_b_PROPOSAL, COMPLETED END_EVENT",
        "event-catcher-group-any-timeout-followup, SUPPLIER_a_PROPOSAL, AFTER_PROPOSAL_TASK",
        "boundary-catch-event-external-task, cancelar-task-15649234, COMPLETED END_EVENT_CANCELLED",
        "boundary-interruptive-guards-downstream-handler, cancelar-task-guard-1, COMPLETED END_EVENT_CANCELLED"
    })
    void theLastOfItsKeysEndsTheWait(String sample, String keys, String outcome) {
        load(sample);
        bench.on("orderPaymentCorrelationProvider", task -> "from-the-bean");
        String id = bench.start(VARIABLES);
        String waiting = bench.where(id);
        bench.message("unknown");
        for (String key : keys.split(" ", -1)) {
            assertThat(bench.where(id)).isEqualTo(waiting).isNotEqualTo(outcome);
            bench.message(key);
        }
        assertThat(bench.where(id)).isEqualTo(outcome);
        assertThat(bench.get(id).variables()).containsKey("lastMessage");
        assertThat(bench.timers(id)).isEmpty();
        assertThat(bench.keys(id)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "event-catcher-standalone-timeout, 0",
        "event-catcher-group-all, 0",
        "boundary-interruptive-guards-downstream-handler, 1"
    })
    void theTimeoutEndsTheWait(String sample, int handlerCalls) {
        load(sample);
        String id = bench.start(VARIABLES);
        bench.message("PROD_1_ACTIVATED");
        assertThat(bench.timers(id)).containsExactly(DAY);
        bench.advance(DAY);
        assertThat(bench.where(id)).isEqualTo("COMPLETED END_EVENT_TIMEOUT");
        assertThat(bench.calls).hasSize(handlerCalls);
    }

    @Test
    void completingTheTaskWithdrawsItsKey() {
        load("boundary-catch-event-external-task");
        String id = bench.start(NONE);
        bench.complete(id, NONE);
        bench.message("cancelar-task-15649234");
        assertThat(bench.where(id)).isEqualTo("AFTER_COLETA");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "event-catcher-group-all",
                "event-catcher-standalone",
                "event-catcher-standalone-template",
                "event-thrower-standalone"
            })
    void noKeyIsAnIncident(String sample) {
        load(sample);
        bench.start(Map.of("productIds", List.of()));
        assertThat(bench.incidents()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "event-catcher-for-throw-sync, event-thrower-standalone",
        "event-catcher-for-throw-async, event-thrower-standalone-async"
    })
    void aThrowerReachesACatcher(String catcher, String thrower) {
        load(catcher, thrower);
        String receiver = bench.start(VARIABLES);
        assertThat(bench.calls).isEmpty();
        String sender = bench.start(bench.flowKey(1), VARIABLES);
        assertThat(List.of(bench.where(receiver), bench.where(sender))).containsOnly("COMPLETED END_EVENT");
        assertThat(bench.calls).containsExactly("afterCatchHandler");
    }

    @Test
    void aThrowerNeedsNoWaiter() {
        load("event-thrower-unresolved-provider-bean-invalid");
        bench.on("beanQueNaoExiste", task -> "nobody-waits");
        assertThat(bench.where(bench.start(NONE))).isEqualTo("COMPLETED END_EVENT");
    }
}
