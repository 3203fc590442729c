package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.FlowFile;
import dev.sluice.HistoryEvent;
import dev.sluice.HistoryLevel;
import dev.sluice.Instance;
import dev.sluice.Instances;
import dev.sluice.NewInstance;
import dev.sluice.Rehearsal;
import dev.sluice.Rehearsals;
import dev.sluice.RehearsedInstance;
import dev.sluice.SluiceException;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.memory.MemoryStore;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.testkit.ManualClock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RehearsalTest {
    private static String conversation(String patience) {
        return """
            key: chat
            start: await
            metadata: { instances: conversations }
            steps:
              await:
                type: receive
                event: replied
                next: answered
                catch:
                  nudge: { after: 1h, every: 4h, times: 2, interrupt: false, next: nudged }
                  silence: { after: %s, next: close }
              close: { type: task, handler: close, next: closed }
              nudged: { type: end }
              answered: { type: end }
              closed: { type: end }
            """.formatted(patience);
    }

    private static final String ORDER = """
        key: order
        start: price
        steps:
          price: { type: task, handler: price, input: = item, result: price, next: check }
          check: { type: choice, cases: [{ when: = price > 100, next: approve }], default: book }
          approve: { type: external, next: book }
          book: { type: set, set: { total: = price * 2, at: = now() }, next: done }
          done: { type: end }
        """;

    private final AtomicInteger calls = new AtomicInteger();

    private Rig rig(TestStore store, String flow) {
        return rig(new Rig(store), flow);
    }

    private Rig rig(Rig rig, String flow) {
        rig.handler("close", task -> calls.incrementAndGet())
                .handler("price", task -> task.variable("item", Integer.class) * 10)
                .publish(flow);
        return rig;
    }

    private static String converse(Rig rig, String key) {
        return rig.start(NewInstance.of("chat").businessKey(key));
    }

    private static Rehearsal rehearse(Rig rig, String flow) {
        return rig.sluice().flows().rehearsals().run(FlowFile.of(flow));
    }

    private static RehearsedInstance one(Rig rig, String flow, String id) {
        Rehearsal rehearsal = rehearse(rig, flow);
        return rig.sluice().flows().rehearsals().instance(rehearsal.flow(), rehearsal.id(), id);
    }

    private static List<Document> remembered(Rig rig) {
        return rig.node().store.scanDocuments(Shelf.LATE_EVENTS, "", null, 1_000);
    }

    @OnEveryStore
    void aReplyThatCameTooLateWouldHaveEndedALongerWait(TestStore store) {
        try (Rig rig = rig(store, conversation("24h"))) {
            converse(rig, "prompt");
            String late = converse(rig, "late");
            converse(rig, "silent");
            rig.advance("2h");
            rig.send(Event.of("replied").key("prompt"));
            rig.advance("22h");
            rig.advance("1d");
            rig.send(Event.of("replied").key("late").data(Map.of("text", "Sorry")));
            rig.advance("2d");
            String recent = converse(rig, "recent");
            rig.advance("2d");
            int callsBefore = calls.get();
            List<HistoryEvent> historyBefore = rig.sluice().instances().history(late);

            Rehearsal found = rehearse(rig, conversation("5d"));

            assertThat(found.summary())
                    .isEqualTo("Of the last 4 conversations, 1 that was closed would have been answered.");
            assertThat(List.of(found.same(), found.different(), found.unknown()))
                    .containsExactly(2L, 1L, 1L);
            assertThat(found.differences())
                    .containsExactly(new Rehearsal.Difference(
                            "await", Rehearsal.Kind.NEXT, null, "close", "answered", 1, List.of(late)));
            assertThat(found.unknowns())
                    .containsExactly(new Rehearsal.Unknown("await", Rehearsal.Reason.NOT_YET, 1, List.of(recent)));
            assertThat(found.lines())
                    .containsExactlyInAnyOrder(
                            new Rehearsal.Line("await", "answered", 1, 0),
                            new Rehearsal.Line("await", "close", 0, 1),
                            new Rehearsal.Line("close", "closed", 0, 1));
            RehearsedInstance paths = rig.sluice().flows().rehearsals().instance("chat", found.id(), late);
            assertThat(paths.now().steps().getLast())
                    .isEqualTo(new RehearsedInstance.Stop(
                            "answered", ManualClock.START.plus(Duration.ofDays(2)), "replied", true));
            assertThat(paths.lateEvents()).hasSize(1);
            assertThat(calls).hasValue(callsBefore);
            assertThat(rig.sluice().instances().history(late)).isEqualTo(historyBefore);
            assertThat(rig.sluice().flows().get("chat").version()).isOne();
        }
    }

    @OnEveryStore
    void lateEventsAreKeptOnlyForThoseWhoWaitedAndAreErasedWithThem(TestStore store) {
        try (Rig rig = rig(store, conversation("24h").replace("event: replied", "event: replied\n    key: = keys"))) {
            List<String> keys = IntStream.range(0, 70).mapToObj(i -> "k" + i).toList();
            String id = rig.start(NewInstance.of("chat").businessKey("k0").variables(Map.of("keys", keys)));
            rig.advance("2d");
            rig.send(Event.of("replied").key("stranger").data("unheard"));
            rig.send(Event.of("replied").key("k7").data("secret"));

            assertThat(remembered(rig))
                    .anyMatch(kept -> kept.body().contains("secret"))
                    .noneMatch(kept -> kept.body().contains("unheard"));
            rig.sluice().instances().delete(id);
            rig.send(Event.of("replied").key("k8"));
            assertThat(remembered(rig)).isEmpty();
        }
    }

    @OnEveryStore
    void aRehearsalOutlivesItsNodeAndExpiresAfterADay(TestStore store) {
        try (Rig rig = rig(store, ORDER)) {
            Rig.race(IntStream.range(0, 300)
                    .<Runnable>mapToObj(i -> () -> rig.sluice().instances().start("order", Map.of("item", i % 10)))
                    .toList());
            rig.settle();
            String id = rig.sluice()
                    .flows()
                    .rehearsals()
                    .start("order", FlowFile.of(ORDER.replace("> 100", "> 75")), null, 1_000)
                    .id();
            rig.restart();
            rig.advance("1m");

            Rehearsal found = rig.sluice().flows().rehearsals().await("order", id, Duration.ofMinutes(1));
            assertThat(found.summary())
                    .isEqualTo("Of the last 300 instances, 60 would have gone to approve instead of book.");
            assertThat(found.same()).isEqualTo(240);
            rig.advance("25h");
            rig.node().deleteExpiredDocuments();
            Rig.assertRefused(
                    SluiceException.Code.NOT_FOUND,
                    "kept for a day",
                    () -> rig.sluice().flows().rehearsals().get("order", id));
            assertThat(remembered(rig)).isEmpty();
        }
    }

    @Test
    void anInstanceWithManyKeysInTurnIsErasedInSeveralCommits() {
        try (Rig rig = rig(TestStore.MEMORY, """
            key: round
            start: count
            steps:
              count: { type: set, set: { n: = n + 1 }, next: await }
              await: { type: receive, event: e, key: = n, next: done, catch: { on: { after: 1s, next: count } } }
              done: { type: end }
            """)) {
            String id = rig.start("round", Map.of("n", 0));
            IntStream.range(0, 40).forEach(round -> rig.advance("1s"));
            assertThat(remembered(rig)).hasSize(82);
            rig.sluice().instances().delete(id);
            assertThat(remembered(rig)).isEmpty();
            assertThat(rig.sluice().instances().query().count()).isZero();
        }
    }

    @Test
    void eachKindOfDifferenceIsFound() {
        try (Rig rig = rig(TestStore.MEMORY, ORDER)) {
            String id = rig.start("order", Map.of("item", 5));

            assertThat(one(rig, ORDER, id).verdict()).isEqualTo(RehearsedInstance.Verdict.SAME);
            assertThat(one(rig, ORDER.replace("> 100", "> 10"), id).difference())
                    .isEqualTo(new RehearsedInstance.Difference("check", Rehearsal.Kind.NEXT, null, "book", "approve"));
            assertThat(one(rig, ORDER.replace("* 2", "* 3"), id).difference())
                    .isEqualTo(new RehearsedInstance.Difference("book", Rehearsal.Kind.VALUE, "total", 100, 150));
            assertThat(one(rig, ORDER.replace("= item", "= item + 1"), id).difference())
                    .isEqualTo(new RehearsedInstance.Difference(
                            "price",
                            Rehearsal.Kind.INPUT,
                            null,
                            Map.of("to", "price", "input", 5),
                            Map.of("to", "price", "input", 6)));
            assertThat(one(rig, ORDER.replace("price * 2", "prise * 2"), id).difference())
                    .isEqualTo(
                            new RehearsedInstance.Difference("book", Rehearsal.Kind.INCIDENT, null, null, "incident"));
            assertThat(one(rig, ORDER.replace("type: end", "type: end, error: odd"), id)
                            .difference())
                    .isEqualTo(new RehearsedInstance.Difference(
                            "done", Rehearsal.Kind.END, null, "completed", "failed: odd"));
            assertThat(one(
                                    rig,
                                    ORDER.replace("book", "post")
                                            .replace("post: { type", "post: { formerly: [book], type"),
                                    id)
                            .verdict())
                    .isEqualTo(RehearsedInstance.Verdict.SAME);
        }
    }

    @Test
    void aFixIsSeenToAvoidAnIncident() {
        try (Rig rig = rig(TestStore.MEMORY, ORDER.replace("price * 2", "prise * 2"))) {
            RehearsedInstance fixed = one(rig, ORDER, rig.start("order", Map.of("item", 5)));

            assertThat(fixed.difference())
                    .isEqualTo(
                            new RehearsedInstance.Difference("book", Rehearsal.Kind.INCIDENT, null, "incident", null));
            assertThat(fixed.now().end()).isEqualTo(Instance.State.COMPLETED);
        }
    }

    @Test
    void repairsComeWhenTheyCame() {
        try (Rig rig = rig(TestStore.MEMORY, ORDER)) {
            Instances instances = rig.sluice().instances();
            List<String> ids = Stream.generate(() -> rig.start("order", Map.of("item", 20)))
                    .limit(3)
                    .toList();
            rig.advance("1h");
            instances.changeVariables(ids.get(0), Map.of("price", 7), List.of());
            rig.complete(ids.get(0), "approve", Map.of());
            instances.skip(ids.get(1), "approve", Map.of("price", 8));
            instances.move(ids.get(2), "approve", "book", Map.of("price", 9));
            rig.settle();

            assertThat(rehearse(rig, ORDER).same()).isEqualTo(3);
            assertThat(ids)
                    .map(id -> one(rig, ORDER.replace("* 2", "* 3"), id)
                            .difference()
                            .now())
                    .containsExactly(21, 24, 27);
        }
    }

    @Test
    void whatIsNotOnRecordIsNotGuessed() {
        try (Rig rig = rig(TestStore.MEMORY, conversation("24h"))) {
            String id = converse(rig, "k");
            rig.advance("10d");
            String otherEvent =
                    conversation("24h").replace("catch:", "catch:\n      off: { event: withdrawn, next: closed }");
            assertThat(one(rig, otherEvent, id).reason()).isEqualTo(Rehearsal.Reason.NOT_RECORDED);

            rig.publish(
                    "{key: ask, start: ask, steps: {ask: {type: external, next: done, catch: {late: {after: 1d, next:"
                            + " done}}}, done: {type: end}}}");
            String asked = rig.start("ask");
            rig.advance("1d");
            rig.advance("10d");
            RehearsedInstance patient = one(
                    rig,
                    "{key: ask, start: ask, steps: {ask: {type: external, next: done, catch: {late: {after: 2d, next:"
                            + " done}}}, done: {type: end}}}",
                    asked);
            assertThat(patient.verdict()).isEqualTo(RehearsedInstance.Verdict.UNKNOWN);
            assertThat(patient.reason()).isEqualTo(Rehearsal.Reason.NOT_RECORDED);
        }
    }

    @Test
    void historyAtTheLevelOutcomeIsUnknownAndRemembersNoEvent() {
        try (Rig rig = rig(
                new Rig(TestStore.MEMORY).configure(builder -> builder.historyLevel(HistoryLevel.OUTCOME)),
                conversation("24h"))) {
            converse(rig, "ended");
            rig.advance("2d");
            converse(rig, "live");
            rig.send(Event.of("replied").key("ended"));

            assertThat(rehearse(rig, conversation("5d")).unknowns())
                    .singleElement()
                    .extracting(Rehearsal.Unknown::reason, Rehearsal.Unknown::count)
                    .containsExactly(Rehearsal.Reason.NO_HISTORY, 2L);
            assertThat(remembered(rig)).isEmpty();
        }
    }

    @Test
    void whatBeganBeforeTheUpgradeIsUnknown() {
        try (Rig rig = rig(
                new Rig(TestStore.MEMORY).configure(builder -> builder.store(MemoryStore.at(StoreFormat.V0_1))),
                ORDER)) {
            rig.start("order", Map.of("item", 1));
            String straddling = rig.start("order", Map.of("item", 20));
            Rig.assertRefused(SluiceException.Code.UPGRADE_UNFINISHED, "A rehearsal", () -> rehearse(rig, ORDER));
            rig.sluice().upgrade().finish();
            rig.complete(straddling, "approve", Map.of());

            assertThat(rehearse(rig, ORDER.replace("* 2", "* 3")).unknowns())
                    .singleElement()
                    .extracting(Rehearsal.Unknown::reason, Rehearsal.Unknown::count)
                    .containsExactly(Rehearsal.Reason.NO_HISTORY, 2L);
        }
    }

    @Test
    void aFilterAndALimitChooseTheInstances() {
        try (Rig rig = rig(TestStore.MEMORY, ORDER)) {
            List.of(1, 2, 3, 20).forEach(item -> rig.start("order", Map.of("item", item)));
            Rehearsals rehearsals = rig.sluice().flows().rehearsals();
            String id = rehearsals
                    .start(
                            "order",
                            FlowFile.of(ORDER),
                            rig.sluice().instances().query().live(false),
                            2)
                    .id();

            assertThat(rehearsals.await("order", id, Duration.ofMinutes(1)).summary())
                    .isEqualTo("Of these 2 instances, none would have gone differently.");
            Rig.assertRefused(
                    SluiceException.Code.BAD_REQUEST,
                    "from 1 to 20000",
                    () -> rehearsals.start("order", FlowFile.of(ORDER), null, 20_001));
            Rig.assertRefused(
                    SluiceException.Code.BAD_REQUEST,
                    "not for order",
                    () -> rehearsals.start(
                            "order",
                            FlowFile.of(ORDER),
                            rig.sluice().instances().query().flow("chat"),
                            1));
            Rig.assertRefused(SluiceException.Code.NOT_FOUND, "no flow", () -> rehearse(rig, conversation("1d")));
        }
    }

    @Test
    void aLoopThatWouldNeverEndIsCutOff() {
        try (Rig rig = rig(TestStore.MEMORY, conversation("24h"))) {
            String id = converse(rig, "k");
            rig.advance("300d");
            RehearsedInstance endless = one(
                    rig,
                    conversation("1s")
                            .replace("next: close }", "next: again }")
                            .replace("  close: {", "  again: { type: set, set: { n: 1 }, next: await }\n  close: {")
                            .replace("next: answered", "next: close")
                            .replace("  answered: { type: end }\n", ""),
                    id);

            assertThat(endless.reason()).isEqualTo(Rehearsal.Reason.TOO_LONG);
            assertThat(endless.now().steps()).hasSize(500);
        }
    }
}
