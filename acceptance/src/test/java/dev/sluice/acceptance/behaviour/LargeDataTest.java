package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.FetchedTask;
import dev.sluice.FlowFile;
import dev.sluice.HistoryEvent;
import dev.sluice.InFlight;
import dev.sluice.Instance;
import dev.sluice.OutgoingEvent;
import dev.sluice.Page;
import dev.sluice.Sluice;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.acceptance.WatchedStore;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoredRow;
import dev.sluice.internal.store.unit.InstanceChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What is large comes in shorter pages and batches, and all of it comes. `HostileInputIT` shows that this fits a heap. */
class LargeDataTest {
    private static final String LARGE = "é".repeat(1_000) + "x".repeat(999_000);
    private static final int MANY = (int) (Batch.MOST_BYTES / LARGE.length()) + 4;
    private static final String WORK = """
            key: work
            start: ask
            steps:
              ask: { type: external, topic: pack, input: = text, next: done, catch: { late: { after: 1h, next: done } } }
              done: { type: end }
            """;

    private static <T> List<T> inShortPages(BiFunction<Integer, String, Page<T>> read) {
        Page<T> page = read.apply(1_000, null);
        assertThat(page.next()).isNotNull();
        List<T> all = new ArrayList<>(page.items());
        while (page.next() != null) {
            page = read.apply(1_000, page.next());
            all.addAll(page.items());
        }
        return all;
    }

    @OnEveryStore
    void largeAndSmallInstancesAreListedFetchedRetimedAndErased(TestStore store) {
        try (Rig rig = new Rig(store).configure(builder -> builder.keepHistory(Duration.ofDays(1)))) {
            rig.publish(WORK);
            List<String> ids = new ArrayList<>();
            for (int i = 0; i < MANY; i++) {
                for (String text : List.of(LARGE, "small", "m".repeat(10_000))) {
                    ids.add(rig.sluice()
                            .instances()
                            .start("work", Map.of("text", text))
                            .id());
                }
            }
            Sluice sluice = rig.sluice();

            assertThat(inShortPages(sluice.instances().query()::page))
                    .extracting(Instance::id)
                    .isEqualTo(ids.reversed());
            assertThat(inShortPages(sluice.tasks().query()::page))
                    .hasSameSizeAs(ids)
                    .filteredOn(task -> LARGE.equals(task.input()))
                    .hasSize(MANY);

            FlowFile later = FlowFile.of(WORK.replace("1h", "2h"));
            assertThat(sluice.flows().preview(later, InFlight.RETIME).impact().later())
                    .isEqualTo(ids.size());
            sluice.flows().publish(later, InFlight.RETIME);
            rig.settle();
            assertThat(sluice.flows().get("work").rollout().done()).isEqualTo(ids.size());

            List<FetchedTask> fetched = new ArrayList<>(rig.fetch("pack"));
            assertThat(fetched).hasSizeBetween(1, ids.size() - 1);
            for (int fetches = 0; fetches < ids.size() && fetched.size() < ids.size(); fetches++) {
                fetched.addAll(rig.fetch("pack"));
            }
            assertThat(fetched).extracting(FetchedTask::instanceId).containsExactlyInAnyOrderElementsOf(ids);
            assertThat(fetched)
                    .allMatch(task -> task.attempt() == 1
                            && task.input().equals(task.variables().get("text")));

            rig.advance("2h");
            assertThat(sluice.flows().metrics("work").completed()).isEqualTo(ids.size());
            assertThat(rig.node().store.scanDocuments(Shelf.VISIT_PARTS, "", null, 1))
                    .isEmpty();
            rig.advance("2d");
            Rig.await(
                    "the erasure",
                    () -> !rig.node().eraseOldInstances()
                            && sluice.instances().query().count() == 0);
        }
    }

    @OnEveryStore
    void historyKeptEventsAndASinksBacklogComeWhole(TestStore store) {
        List<OutgoingEvent> received = new CopyOnWriteArrayList<>();
        try (Rig rig =
                new Rig(store).configure(builder -> builder.sink("audit", received::addAll, "variables.changed"))) {
            rig.publish(WORK);
            String id = rig.start("work", Map.of("text", ""));
            for (int i = 0; i < MANY; i++) {
                rig.sluice().instances().changeVariables(id, Map.of("text", List.of(i, LARGE)), List.of());
                rig.sluice().events().sendTo(id, Event.of("note").data(LARGE));
            }

            List<Object> changes = IntStream.range(0, MANY)
                    .<Object>mapToObj(i -> Map.of("set", Map.of("text", List.of(i, LARGE))))
                    .toList();
            List<HistoryEvent> history =
                    inShortPages((limit, cursor) -> rig.sluice().instances().history(id, limit, cursor));
            assertThat(history.stream()
                            .filter(event -> event.type().equals("variables.changed"))
                            .map(HistoryEvent::data)
                            .toList()
                            .equals(changes))
                    .isTrue();
            assertThat(inShortPages(rig.sluice().events().kept().instance(id)::page)
                            .size())
                    .isEqualTo(MANY);
            Rig.await("the sink", () -> received.size() == MANY);
            assertThat(received.stream().map(OutgoingEvent::data).toList().equals(changes))
                    .isTrue();
        }
    }

    @OnEveryStore
    void aForEachStartsAndCollectsLargeChildrenInSeveralRounds(TestStore store) {
        AtomicInteger round = new AtomicInteger();
        AtomicInteger largestRound = new AtomicInteger();
        try (Rig rig = new Rig(store)) {
            // A round's children are all in memory at once, and the parent's commit ends it.
            rig.configure(builder -> builder.store(WatchedStore.ofUnits(rig.database, unit -> {
                if (unit.flow().equals("parent")) {
                    round.set(0);
                } else if (unit.instance() instanceof InstanceChange.Create) {
                    largestRound.accumulateAndGet(round.incrementAndGet(), Math::max);
                }
            })));
            rig.publish("key: child\nstart: done\nsteps: { done: { type: end } }");
            rig.publish("""
                    key: parent
                    start: each
                    steps:
                      each:
                        type: call
                        flow: child
                        forEach: = items
                        parallelism: 200
                        input: { text: = text, n: = item }
                        output: = n
                        result: all
                        next: done
                      done: { type: end }
                    """);
            List<Integer> items = IntStream.range(0, MANY).boxed().toList();

            String id = rig.start("parent", Map.of("items", items, "text", LARGE));

            assertThat(rig.get(id).variables().get("all")).isEqualTo(items);
            assertThat(largestRound.get()).isBetween(1, MANY - 1);
        }
    }

    @OnEveryStore(except = {TestStore.SQLITE, TestStore.POSTGRESQL, TestStore.MONGODB})
    void aWideForkWithLargeInputsHasNeitherALargeCommitNorLargeTasks(TestStore store) {
        AtomicLong largest = new AtomicLong();
        try (Rig rig = new Rig(store)) {
            rig.configure(builder -> builder.store(
                    WatchedStore.ofUnits(rig.database, unit -> largest.accumulateAndGet(unit.bytes(), Math::max))));
            List<String> branches =
                    IntStream.range(0, 20).mapToObj(i -> "b" + i).toList();
            rig.publish(
                    "key: wide\nstart: fork\nsteps:\n  fork: { type: fork, join: join, branches: " + branches + " }\n"
                            + branches.stream()
                                    .map(id -> "  " + id + ": { type: external, input: = text, next: join }\n")
                                    .collect(Collectors.joining())
                            + "  join: { type: join, next: done }\n  done: { type: end }");

            String id = rig.start("wide", Map.of("text", LARGE));

            assertThat(largest.get()).isLessThan(4_000_000);
            assertThat(StoredRow.bytesOf(rig.node().store.findVisits(id))).isLessThan(50_000);
            assertThat(rig.sluice().tasks().query().list().stream()
                            .filter(task -> LARGE.equals(task.input()))
                            .count())
                    .isEqualTo(20);
            rig.sluice().instances().cancel(id);
            assertThat(rig.node().store.scanDocuments(Shelf.VISIT_PARTS, "", null, 1))
                    .isEmpty();
        }
    }
}
