package dev.sluice.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.BusinessError;
import dev.sluice.Event;
import dev.sluice.NewInstance;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The example's order process, tested as an application would. */
class OrderExampleTest {
    private static final Event CANCELLED = Event.of("order.cancelled").key("o-1");

    @RegisterExtension
    final TestEngine engine = TestEngine.of(Path.of("../examples/flows/order.yaml"));

    private Stub charge;
    private Stub refund;
    private Stub ship;

    @BeforeEach
    void workers() {
        Stream.of("reserve", "release", "recall").forEach(engine::stubWorker);
        charge = engine.stubWorker("charge", task -> Map.of("reference", "p-1"));
        refund = engine.stubWorker("refund");
        ship = engine.stubWorker("ship");
    }

    @Test
    void aSmallOrderIsPaidAndEachParcelShipped() {
        place(80)
                .assertCompleted()
                .assertUndone()
                .assertNotPassed("approve")
                .assertPassed("reserve", "reserve", "charge", "ship", "ship");

        assertThat(ship.calls())
                .extracting(task -> task.input(Map.class).get("parcel"))
                .containsExactlyInAnyOrder("desk", "chair");
    }

    @Test
    void aLargeOrderNeedsAnApproval() {
        place(1_450)
                .complete("approve", Map.of("approved", false))
                .assertFailed("abandoned")
                .assertUndone("reserve", "reserve");
        assertThat(charge.calls()).isEmpty();

        place(1_450).complete("approve", Map.of("approved", true)).assertCompleted();
    }

    @Test
    void anOrderFromFridayThatNobodyApprovesIsGivenUpOnTuesday() {
        engine.advance("4d10h");
        TestedInstance order = place(1_450);

        engine.advance("3d23h");
        order.assertWaitingAt("fulfil", "approve").assertUndone();
        engine.advance("1h");
        order.assertFailed("abandoned").assertUndone("reserve", "reserve");
    }

    @Test
    void aCustomerWhoCancelsTwoSecondsIntoTheChargeIsRefundedOnceItHasAnswered() {
        charge.answerAfter("10s");
        TestedInstance order = place(80);
        engine.advance("2s");

        engine.send(CANCELLED);
        order.assertUndone();
        engine.advance("8s");

        order.assertFailed("abandoned").assertUndone("charge", "reserve", "reserve");
        assertThat(refund.calls().getFirst().input(Map.class).get("key"))
                .isEqualTo(charge.calls().getFirst().idempotencyKey());
    }

    @Test
    void aChargeThatNeverAnswersIsVoided() {
        charge.hang();
        TestedInstance order = place(80);

        engine.advance("5m");

        order.assertFailed("abandoned").assertUndone("charge", "reserve", "reserve");
    }

    @Test
    void aDeclinedChargeIsNotRefunded() {
        engine.stubWorker("charge", task -> {
            throw new BusinessError("declined", "No funds");
        });

        place(80).assertFailed("abandoned").assertUndone("reserve", "reserve");
    }

    @Test
    void anOperatorTakesBackAllThatWasDoneThoughARefundFailsAtFirst() {
        ship.hang();
        refund.failNext(2);
        TestedInstance order = place(80).cancelAndUndo();

        ship.answer();
        order.assertUndone("ship", "ship");
        engine.advance("1m");

        order.assertCancelled().assertUndone("ship", "ship", "charge", "reserve", "reserve");
    }

    @Test
    void aWrongOrderOfUndoingIsToldWithTheRightOne() {
        charge.hang();
        TestedInstance order = place(80).send(CANCELLED);
        charge.answer();

        assertThatThrownBy(() -> order.assertUndone("reserve", "reserve", "charge"))
                .hasMessageContaining("and not [charge, reserve, reserve]");
    }

    private TestedInstance place(int total) {
        return engine.start(NewInstance.of("order")
                .businessKey("o-1")
                .variables(Map.of("total", total, "parcels", List.of("desk", "chair"))));
    }
}
