package dev.sluice.acceptance.behaviour;

import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.ExternalTask;
import dev.sluice.FlowMetrics;
import dev.sluice.HistoryLevel;
import dev.sluice.Incident;
import dev.sluice.Instance;
import dev.sluice.InstanceQuery;
import dev.sluice.NewInstance;
import dev.sluice.Page;
import dev.sluice.Sluice;
import dev.sluice.SluiceException.Code;
import dev.sluice.Tasks;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.testkit.ManualClock;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class OperatingTest {
    private static final String ORDER = """
        key: order
        start: approve
        steps:
          approve: { type: external, input: { total: = total }, next: price }
          price: { type: set, set: { gross: = total * rate }, next: done }
          done: { type: end }
        """;

    private static String order(Rig rig, String key, Object total) {
        rig.clock.advance(Duration.ofSeconds(1));
        return rig.start(NewInstance.of("order").businessKey(key).variables(Map.of("total", total)));
    }

    private static List<String> keys(InstanceQuery query) {
        List<String> keys = query.list().stream().map(Instance::businessKey).toList();
        assertThat(query.count()).isEqualTo(keys.size());
        return keys;
    }

    @OnEveryStore
    void instancesAreFoundByEachConditionFinishedOnesIncluded(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(ORDER);
            rig.complete(order(rig, "done", new BigDecimal("250.00")), "approve", Map.of("rate", 2));
            rig.complete(order(rig, "stuck", 2500), "approve", Map.of());
            rig.publish(ORDER + "name: Second");
            order(rig, "waiting", 250);
            rig.sluice().instances().pause(order(rig, "paused", "250"));
            Supplier<InstanceQuery> query = () -> rig.sluice().instances().query();

            assertThat(keys(query.get())).containsExactly("paused", "waiting", "stuck", "done");
            assertThat(keys(query.get().flow("order").version(1))).containsExactly("stuck", "done");
            assertThat(keys(query.get().flow("other"))).isEmpty();
            assertThat(keys(query.get().businessKey("done"))).containsExactly("done");
            assertThat(keys(query.get().state(Instance.State.PAUSED))).containsExactly("paused");
            assertThat(keys(query.get().atStep("price"))).containsExactly("stuck");
            assertThat(keys(query.get().variable("total", 250.0))).containsExactly("waiting", "done");
            assertThat(keys(query.get().variable("total", "250"))).containsExactly("paused");
            assertThat(keys(query.get().started(ManualClock.START.plusSeconds(2), ManualClock.START.plusSeconds(4))))
                    .containsExactly("waiting", "stuck");
            assertThat(keys(query.get().ended(Instant.MIN, Instant.MAX))).containsExactly("done");
            assertThat(rig.sluice()
                            .tasks()
                            .query()
                            .flow("order")
                            .variable("total", 250)
                            .businessKey("waiting")
                            .list())
                    .extracting(ExternalTask::input)
                    .containsExactly(Map.of("total", 250));
            assertThat(rig.sluice().flows().metrics("order"))
                    .isEqualTo(new FlowMetrics(
                            3,
                            1,
                            0,
                            0,
                            1,
                            0,
                            Map.of(
                                    "approve",
                                    new FlowMetrics.StepMetrics(2, 2, 0),
                                    "price",
                                    new FlowMetrics.StepMetrics(1, 1, 1),
                                    "done",
                                    new FlowMetrics.StepMetrics(0, 1, 0))));
        }
    }

    @OnEveryStore
    void pagesHoldWhileInstancesStartAndFinish(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(ORDER);
            List<String> ids = Stream.of("A", "a", "b", "é", "\uFF5E", "😀", "😁")
                    .map(id -> rig.start(NewInstance.of("order").id(id)))
                    .toList();
            List<String> paged = new ArrayList<>();

            String cursor = null;
            for (int i = 0; i == 0 || cursor != null; i++) {
                Page<Instance> page = rig.sluice().instances().query().page(2, cursor);
                page.items().forEach(instance -> paged.add(instance.id()));
                cursor = page.next();
                rig.sluice().instances().cancel(ids.get(2 * i));
                order(rig, "newer", 1);
            }

            assertThat(paged).isEqualTo(ids.reversed());
            assertThat(rig.sluice()
                            .instances()
                            .history(
                                    "A",
                                    1,
                                    rig.sluice()
                                            .instances()
                                            .history("A", 2, null)
                                            .next())
                            .items())
                    .containsExactly(rig.sluice().instances().history("A").get(2));
            assertRefused(
                    Code.BAD_REQUEST,
                    "cursor",
                    () -> rig.sluice().instances().query().page(2, "nonsense"));
            assertRefused(
                    Code.BAD_REQUEST,
                    "limit",
                    () -> rig.sluice().instances().query().page(1001, null));
        }
    }

    @OnEveryStore
    void aChosenIdStartsOnceUntilItsInstanceIsDeleted(TestStore store) {
        try (Rig rig = new Rig(store)) {
            List<Sluice> nodes = List.of(rig.sluice(), rig.otherNode());
            rig.publish(ORDER);
            rig.publish(ORDER.replace("key: order", "key: other"));
            NewInstance request = NewInstance.of("order").id("order/1");
            List<Boolean> created = new CopyOnWriteArrayList<>();

            Rig.race(IntStream.range(0, 8)
                    .<Runnable>mapToObj(i -> () -> created.add(
                            nodes.get(i % 2).instances().start(request).created()))
                    .toList());
            rig.complete("order/1", "approve", Map.of());
            rig.sluice().instances().cancel("order/1");

            assertThat(created).containsOnlyOnce(true);
            assertThat(rig.sluice().instances().start(request).instance().state())
                    .isEqualTo(Instance.State.CANCELLED);
            assertRefused(
                    Code.ID_IN_USE,
                    "flow order",
                    () -> rig.start(NewInstance.of("other").id("order/1")));
            assertRefused(
                    Code.ID_IN_USE,
                    "flow order",
                    () -> rig.start(NewInstance.of("other").id(order(rig, "made-up", 1))));

            rig.sluice().instances().delete("order/1");
            assertRefused(
                    Code.NOT_FOUND, "order/1", () -> rig.sluice().instances().history("order/1"));
            assertThat(rig.sluice().incidents().query().count()).isZero();
            assertThat(rig.sluice().instances().history(rig.start(request))).hasSize(1);
        }
    }

    @OnEveryStore
    void oneOfSeveralPeopleGetsTheClaim(TestStore store) {
        try (Rig rig = new Rig(store)) {
            Tasks tasks = rig.sluice().tasks();
            rig.publish(ORDER);
            String task = rig.get(order(rig, "k", 1)).waits().getFirst().taskId();

            tasks.claim(task, "first");
            tasks.claim(task, "first");
            assertRefused(Code.ALREADY_CLAIMED, "first", () -> tasks.claim(task, "second"));
            assertThat(tasks.unclaim(task).assignee()).isNull();
            tasks.claim(task, "second");
            assertThat(tasks.query().assignee("second").count()).isEqualTo(1);

            tasks.complete(task, Map.of("rate", 1));
            tasks.complete(task, Map.of("rate", 1));
            assertRefused(Code.NOT_FOUND, task, () -> tasks.complete(task, Map.of("rate", 2)));
        }
    }

    @OnEveryStore
    void aBulkRetryTriesEachOpenIncidentOnce(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(ORDER.replace("start: approve", "start: price").replaceAll("  approve:.*\n", ""));
            Rig.race(Collections.nCopies(250, () -> rig.sluice().instances().start("order", Map.of("total", 1))));
            String repaired = order(rig, "repaired", 1);
            rig.sluice().instances().changeVariables(repaired, Map.of("rate", 2), List.of());

            assertThat(rig.sluice()
                            .incidents()
                            .query()
                            .flow("order")
                            .atStep("price")
                            .retry())
                    .isEqualTo(251);

            assertThat(rig.get(repaired).state()).isEqualTo(Instance.State.COMPLETED);
            assertThat(rig.sluice()
                            .incidents()
                            .query()
                            .state(Incident.State.RESOLVED)
                            .count())
                    .isEqualTo(251);
            Node node = Internals.of(rig.sluice()).node();
            Rig.await(
                    "the counters to be folded",
                    () -> node.store
                            .scanDocuments(Shelf.COUNTER_DELTAS, "", null, 1)
                            .isEmpty());
            assertThat(rig.sluice().flows().metrics("order").openIncidents()).isEqualTo(250);
        }
    }

    @OnEveryStore
    void aLongLoopKeepsNoMoreStateThanAShortOne(TestStore store) {
        int laps = Integer.getInteger("laps", 150);
        try (Rig rig = new Rig(store)
                .configure(builder -> builder.historyLevel(HistoryLevel.OUTCOME))
                .handler("next", task -> task.variable("n", Integer.class) + 1)) {
            rig.publish("""
                key: loop
                start: lap
                steps:
                  lap: { type: task, handler: next, result: n, next: again }
                  again: { type: choice, cases: [{ when: = n < laps, next: lap }], default: rest }
                  rest: { type: external, next: lap }
                """);
            Function<String, Integer> stateSize = id -> {
                Node node = Internals.of(rig.sluice()).node();
                return node.store.findTasksOfInstances(List.of(id)).toString().length()
                        + node.store
                                .findInstance(InstanceTable.LIVE, id)
                                .toString()
                                .length();
            };

            String once = rig.start("loop", Map.of("n", 0, "laps", 1));
            String often = rig.start("loop", Map.of("n", 0, "laps", laps));

            assertThat(rig.get(often).variables()).containsEntry("n", laps);
            assertThat(stateSize.apply(often)).isLessThan(stateSize.apply(once) + 50);
        }
    }
}
