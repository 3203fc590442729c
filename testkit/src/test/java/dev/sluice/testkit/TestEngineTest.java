package dev.sluice.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Event;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.OutgoingEvent;
import dev.sluice.TaskContext;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TestEngineTest {

    private static final String CONVERSATION = "abandoned-conversation";

    private final List<OutgoingEvent> sunk = new CopyOnWriteArrayList<>();

    @RegisterExtension
    final TestEngine engine = TestEngine.of(Path.of("../examples/flows"))
            .with(builder -> builder.sink("seen", sunk::addAll, "instance.started"));

    @Test
    void timeStopsAtEachTimerOnItsWay() {
        engine.send(Event.of("encounter.created").data(Map.of("encounterId", "e-1")));
        engine.publish(FlowFile.of(Path.of("../examples/five-days.yaml")), InFlight.RETIME);
        engine.advance("4d");
        TestInstance conversation = engine.latest(CONVERSATION)
                .assertPassed("send-nudge", "send-nudge")
                .assertWaitingAt("await-reply");
        engine.advance("1d");
        conversation.complete("close", Map.of("fee", new BigDecimal("250.00")));
        conversation.assertCompleted().assertVariable("fee", 250).assertNotPassed("answered");
    }

    @Test
    void aChangeIsRehearsedOnWhatTheTestHasRun() {
        engine.stubWorker("close-encounter");
        engine.send(Event.of("encounter.created").data(Map.of("encounterId", "e-1")));
        engine.advance("2d");
        engine.send(Event.of("encounter.replied").key("e-1"));

        assertThat(engine.rehearse(FlowFile.of(Path.of("../examples/five-days.yaml")))
                        .summary())
                .isEqualTo("The one that was closed would have been answered.");
    }

    @Test
    void anInstanceIsRepairedAsAnOperatorWould() {
        engine.start(CONVERSATION, Map.of())
                .move("await-reply", "close")
                .skip("close", Map.of())
                .assertCompleted()
                .restart("close")
                .assertWaitingAt("close");
    }

    @Test
    void workingTimeGoesByTheFlowsCalendar() {
        String flow = "{key: %s, calendar: {hours: %s}, start: a, steps: {a: {type: end}}}";
        engine.publish(FlowFile.of(flow.formatted("office", "09:00-17:00")), InFlight.KEEP);
        engine.advance("10 working hours");
        assertThat(engine.now()).isEqualTo("2027-01-05T11:00:00Z");

        engine.publish(FlowFile.of(flow.formatted("shop", "12:00-20:00")), InFlight.KEEP);
        assertThatThrownBy(() -> engine.advance("1 working hour")).hasMessageContaining("calendars differ");
    }

    @Test
    void oneWorkersTaskIsCompletedAndTheOthersLoseNothing() {
        TestInstance first = engine.start(CONVERSATION, Map.of());
        engine.advance("1m");
        TestInstance second = engine.start(CONVERSATION, Map.of());
        engine.advance("2d");
        second.complete("close", Map.of()).assertCompleted();
        engine.advance("2d");
        assertThat(first.get().waits().getFirst().reason()).startsWith("Waiting for a worker");
        first.complete("close", Map.of()).assertCompleted();
    }

    @Test
    void aStubThatKeepsFailingLeadsToTheFailedCatch() {
        engine.stub("charge", task -> {
            throw new IllegalStateException("down");
        });
        engine.publish(FlowFile.of("""
            key: pay
            start: charge
            steps:
              charge: {type: task, handler: charge, next: paid, catch: {down: {failed: true, result: problem, next: note}}}
              note: {type: set, set: {at: = problem.step}, next: paid}
              paid: {type: end}
            """), InFlight.KEEP);
        TestInstance payment = engine.start("pay", Map.of()).assertWaitingAt("charge");
        engine.advance("30s");
        payment.assertCompleted().assertVariable("at", "charge");
    }

    @Test
    void aStubCanComeLateIsRetriedAndRemembersItsCalls() {
        engine.publish(
                FlowFile.of(
                        "{key: pay, start: a, steps: {a: {type: task, handler: charge, next: z}, z: {type: end, error:"
                                + " void}}}"),
                InFlight.KEEP);
        TestInstance payment = engine.start("pay", Map.of());
        assertThatThrownBy(payment::assertCompleted).hasMessageContaining("No running node has the handler charge");

        Stub charge = engine.stub("charge", task -> {
            throw new IllegalStateException("declined");
        });
        engine.advance("1h");
        assertThat(charge.calls()).extracting(TaskContext::attempt).containsExactly(1, 2, 3);
        payment.assertIncident("a", "declined");

        engine.stub("charge");
        engine.sluice().incidents().query().retry();
        engine.settle();
        payment.assertFailed("void");
    }

    @Test
    void aSinkHasGotAllBeforeACallReturns() {
        engine.start(CONVERSATION, Map.of());
        assertThat(sunk).extracting(OutgoingEvent::type).containsExactly("instance.started");
    }

    @Test
    void everyCheckCanFailAndSaysWhereTheInstanceStands() {
        TestInstance conversation = engine.start(CONVERSATION, Map.of("n", 1));
        engine.advance("90m");
        List<Runnable> wrong = List.of(
                conversation::assertCompleted,
                () -> conversation.assertWaitingAt("close"),
                () -> conversation.assertPassed("nudged", "send-nudge"),
                () -> conversation.assertNotPassed("nudged"),
                () -> conversation.assertNotPassed("misspelt"),
                () -> conversation.assertFailed("any"),
                () -> conversation.assertVariable("n", "1"),
                () -> conversation.assertVariable("missing", null),
                () -> conversation.assertIncident("await-reply", ""),
                () -> conversation.complete("close", Map.of()));
        assertThat(wrong)
                .allSatisfy(check -> assertThatThrownBy(check::run)
                        .isInstanceOf(AssertionError.class)
                        .hasMessageContainingAll(
                                "but after 1h30m it is active.",
                                "At await-reply: Waiting for the event encounter.replied.",
                                "timer abandoned is due after 1d",
                                "1h        timer.fired await-reply"));
    }

    @Test
    void aFailedCheckTellsOfHeldChildrenAndKeptEvents() {
        engine.publish(FlowFile.of("{key: part, start: make, steps: {make: {type: end}}}"), InFlight.KEEP);
        engine.publish(
                FlowFile.of(
                        "{key: whole, start: parts, steps: {parts: {type: call, flow: part, next: done}, done: {type:"
                                + " end}}}"),
                InFlight.KEEP);
        engine.sluice().flows().stop("part");
        TestInstance whole =
                engine.start("whole", Map.of()).send(Event.of("paid").key("7"));

        whole.children().getFirst().assertHeldAt("make");
        assertThat(whole.keptEvents()).hasSize(1);
        assertThatThrownBy(() -> whole.assertHeldAt("parts"))
                .hasMessageContainingAll(
                        "Flow part is stopped",
                        "A child in part is held at make",
                        "No wait has taken the event paid with the key \"7\"");
    }
}
