package dev.sluice.acceptance.behaviour;

import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.FlowMetrics;
import dev.sluice.Instance;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.SluiceException.Code;
import dev.sluice.Wait;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.store.row.Shelf;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class EventsTest {
    private static final String GATED = """
            key: gated
            start: gate
            steps:
              gate: { type: external, next: hear }
              hear: { type: receive, event: ping, %s next: done }
              done: { type: end }
            """;

    @OnEveryStore
    void anEventSentBeforeOrWithItsWaitIsDeliveredOnce(TestStore store) {
        int pairs = Integer.getInteger("pairs", 500);
        try (Rig rig = new Rig(store)) {
            Sluice first = rig.sluice();
            Sluice second = rig.otherNode();
            rig.publish("""
                    key: twice
                    start: hear
                    steps:
                      hear: { type: receive, event: ping, since: any, next: again }
                      again: { type: receive, event: ping, since: any, next: done }
                      done: { type: end }
                    """);

            for (int from = 0; from < pairs; from += 50) {
                List<Runnable> rivals = new ArrayList<>();
                for (int i = from; i < from + 50; i++) {
                    String key = "k" + i;
                    rivals.add(() ->
                            first.instances().start(NewInstance.of("twice").businessKey(key)));
                    rivals.add(() -> second.events().send(Event.of("ping").key(key)));
                }
                Rig.race(rivals);
            }
            rig.settle();

            assertThat(first.flows().metrics("twice").steps())
                    .containsEntry("again", new FlowMetrics.StepMetrics(pairs, 0, 0));
        }
    }

    @OnEveryStore
    void eventsReachALoopInTheOrderSent(TestStore store) {
        try (Rig rig = new Rig(store)) {
            List<Sluice> nodes = List.of(rig.sluice(), rig.otherNode());
            rig.publish("""
                    key: loop
                    start: gate
                    steps:
                      gate: { type: external, next: hear }
                      hear: { type: receive, event: ping, result: last, next: note }
                      note: { type: set, set: { seen: "= append(seen, last)" }, next: hear }
                    """);
            String id = rig.start(NewInstance.of("loop").businessKey("k").variables(Map.of("seen", List.of())));

            IntStream.range(0, 40)
                    .forEach(i -> nodes.get((i + 1) % 2)
                            .events()
                            .send(Event.of("ping").key("k").data(i)));
            rig.complete(id, "gate", Map.of());
            IntStream.range(40, 45)
                    .forEach(i -> nodes.get(i % 2)
                            .events()
                            .send(Event.of("ping").key("k").data(i)));

            assertThat(rig.get(id).variables())
                    .containsEntry("seen", IntStream.range(0, 45).boxed().toList());
        }
    }

    @OnEveryStore
    void anIdStartsOneInstanceAndIsIgnoredForSevenDays(TestStore store) {
        try (Rig rig = new Rig(store)) {
            List<Sluice> nodes = List.of(rig.sluice(), rig.otherNode());
            rig.publish("""
                    key: chat
                    triggers: { first: { event: message } }
                    start: second
                    steps:
                      second: { type: receive, event: message, next: done }
                      done: { type: end }
                    """);
            Event one = Event.of("message").key("k").id("1");
            List<Boolean> duplicates = new CopyOnWriteArrayList<>();

            Rig.race(IntStream.range(0, 10)
                    .<Runnable>mapToObj(i -> () ->
                            duplicates.add(nodes.get(i % 2).events().send(one).duplicate()))
                    .toList());
            assertThat(duplicates).containsOnlyOnce(false);
            assertThat(rig.sluice().instances().query().list())
                    .extracting(Instance::state)
                    .containsExactly(Instance.State.ACTIVE);

            rig.send(one.id("2"));
            assertThat(rig.send(one).duplicate()).isTrue();
            assertThat(rig.sluice().instances().query().list())
                    .extracting(Instance::state)
                    .containsExactly(Instance.State.COMPLETED);

            assertThat(rig.send(one.source("elsewhere")).duplicate()).isFalse();
            rig.advance("7d");
            assertThat(rig.send(one).duplicate()).isFalse();
        }
    }

    @OnEveryStore
    void sinceAndTheTimeToLiveSayWhichEarlyEventsCount(TestStore store) {
        try (Rig rig = new Rig(store)) {
            Map<String, Object> heard = new TreeMap<>();
            for (String since : List.of("any", "instance", "step")) {
                rig.publish(GATED.formatted("result: heard, since: " + since + ","));
                rig.send(Event.of("ping").key(since).data("expired").timeToLive(Duration.ofMinutes(2)));
                rig.send(Event.of("ping").key(since).data("before the instance"));
                rig.advance("1m");
                String id = rig.start(NewInstance.of("gated").businessKey(since));
                rig.send(Event.of("ping").key(since).data("before the step"));
                rig.advance("1m");
                rig.complete(id, "gate", Map.of());
                rig.send(Event.of("ping").key(since).data("during the step"));
                heard.put(since, rig.get(id).variables().get("heard"));
            }

            assertThat(heard)
                    .isEqualTo(Map.of(
                            "any", "before the instance", "instance", "before the step", "step", "during the step"));
            rig.advance("1h");
            Node node = Internals.of(rig.sluice()).node();
            node.deleteExpiredDocuments();
            assertThat(node.store.scanDocuments(Shelf.INBOX, "", null, 1)).isEmpty();
        }
    }

    @OnEveryStore
    void anEventForOneInstanceNeedsNoKeyAndIsKeptUntilItEnds(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(GATED.formatted(""));
            String id = rig.start("gated");
            Event ping = Event.of("ping").id("1").data(Map.of("n", 1));

            rig.sluice().events().sendTo(id, ping);
            rig.sluice().events().sendTo(id, Event.of("ping").data(Map.of("n", 2)));
            rig.advance("3d");
            rig.complete(id, "gate", Map.of());

            assertThat(rig.get(id).variables()).isEqualTo(Map.of("n", 1));
            assertThat(rig.sluice().events().sendTo(id, ping).duplicate()).isTrue();
            assertRefused(
                    Code.NOT_FOUND, "has finished", () -> rig.sluice().events().sendTo(id, Event.of("ping")));
            assertThat(Internals.of(rig.sluice()).node().store.scanDocuments(Shelf.INBOX, "", null, 1))
                    .isEmpty();
        }
    }

    @OnEveryStore
    void aListOfKeysWaitsForAllOrAnyAndTheLongestWaitComesFirst(TestStore store) {
        try (Rig rig = new Rig(store)) {
            Map<String, Object> keys = Map.of("keys", List.of(new BigDecimal("42.0"), "b"));
            rig.publish(GATED.formatted("key: = keys, result: got,"));
            String all = rig.start("gated", keys);
            rig.publish(GATED.formatted("key: = keys, result: got, match: any,"));
            String any = rig.start("gated", keys);
            rig.complete(all, "gate", Map.of());
            rig.advance("1s");
            rig.complete(any, "gate", Map.of());

            rig.send(Event.of("ping").key("42").data("first"));
            rig.send(Event.of("ping").key("42").data("second"));
            assertThat(rig.get(all).waits().getFirst().events()).containsExactly(new Wait.AwaitedEvent("ping", "b"));
            rig.send(Event.of("ping").key("b").data("third"));

            assertThat(rig.get(all).variables()).containsEntry("got", Map.of("42", "first", "b", "third"));
            assertThat(rig.get(any).variables()).containsEntry("got", "second");
            assertThat(rig.sluice().flows().metrics("gated").completed()).isEqualTo(2);
        }
    }

    @OnEveryStore
    void anEmittedEventStartsAnotherFlowWhoseFailingTriggerKeepsTheData(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(
                    "key: out\nstart: tell\nsteps: { tell: { type: emit, event: order, data: { total: = total }, next: done }, done: { type: end } }");
            rig.publish(
                    "key: in\ntriggers: { big: { event: order, when: = total > 100 } }\nstart: done\nsteps: { done: { type: end } }");

            Stream.of(50, 500, "many")
                    .forEach(total -> rig.start(
                            NewInstance.of("out").businessKey("k" + total).variables(Map.of("total", total))));

            List<Instance> started = rig.sluice().instances().query().flow("in").list();
            assertThat(started).extracting(Instance::businessKey).containsExactly("kmany", "k500");
            assertThat(started.getFirst().variables()).containsEntry("total", "many");
            assertThat(rig.openIncidents(started.getFirst().id()).getFirst().message())
                    .contains("trigger big", "total > 100");
        }
    }

    @OnEveryStore
    void aUniqueBusinessKeyAllowsOneLiveInstance(TestStore store) {
        try (Rig rig = new Rig(store)) {
            List<Sluice> nodes = List.of(rig.sluice(), rig.otherNode());
            rig.publish(GATED.formatted("") + "uniqueBusinessKey: true\ntriggers: { new: { event: created } }");

            Rig.race(IntStream.range(0, 8)
                    .<Runnable>mapToObj(i -> () ->
                            nodes.get(i % 2).events().send(Event.of("created").key("k")))
                    .toList());
            assertRefused(
                    Code.DUPLICATE_BUSINESS_KEY,
                    "\"k\"",
                    () -> rig.start(NewInstance.of("gated").businessKey("k")));
            assertThat(rig.sluice().instances().query().count()).isEqualTo(1);

            rig.sluice()
                    .instances()
                    .cancel(rig.sluice().instances().query().list().getFirst().id());
            assertThat(rig.get(rig.start(NewInstance.of("gated").businessKey("k")))
                            .state())
                    .isEqualTo(Instance.State.ACTIVE);
        }
    }
}
