package dev.sluice.acceptance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.FlowMetrics;
import dev.sluice.HistoryEvent;
import dev.sluice.Instance;
import dev.sluice.Sluice;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.StoreSource;
import dev.sluice.internal.store.StoreUrls;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.task.TaskTable;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Checks a database, whose nodes have had time to finish and are gone, against what they acknowledged. */
final class Audit {
    private final Sluice sluice;
    private final EngineRepository store;
    private final Ledger ledger;
    private final Map<String, CrashFlow> started = new HashMap<>();
    private final Map<String, Integer> childrenByParent = new HashMap<>();
    private long instances;
    private long steps;

    private Audit(Sluice sluice, EngineRepository store, Ledger ledger) {
        this.sluice = sluice;
        this.store = store;
        this.ledger = ledger;
    }

    /** Gives the totals. */
    static String run(String url, Ledger ledger) {
        EngineRepository store = StoreUrls.resolve(url).open();
        // Asked before the reading node starts, as that would fire timers that the others had left.
        List<InstanceRow> live = store.searchInstances(InstanceTable.LIVE, new InstanceFilter(), null, 10);
        try (Sluice sluice = Sluice.builder().store((StoreSource) () -> store).start()) {
            assertThat(live.stream().map(row -> sluice.instances().get(row.id())))
                    .as("stranded instances")
                    .isEmpty();
            return new Audit(sluice, store, ledger).run();
        }
    }

    private String run() {
        assertThat(sluice.incidents().query().page(10, null).items())
                .as("incidents")
                .isEmpty();
        ledger.published.forEach(this::checkFlow);
        assertThat(ledger.started.keySet().stream().filter(key -> !started.containsKey(key)))
                .as("lost starts")
                .isEmpty();
        assertThat(started).as("instances that were asked for").hasSameSizeAs(ledger.started);
        assertThat(childrenByParent.values())
                .as("children of each family")
                .hasSize(Collections.frequency(started.values(), CrashFlow.FAMILY))
                .allMatch(count -> count == CrashFlow.CHILDREN);
        Patience.comesTrue(() -> queuedWork().isEmpty());
        assertThat(queuedWork()).as("tasks left in queues").isEmpty();
        return String.format(
                Locale.ROOT,
                """
                nothing lost, recorded twice, stranded or left over
                  %,d changes acknowledged, %,d instances, %,d steps
                  %,d requests left in doubt and repeated, %,d handler calls repeated
                  longest wait for an answer, in ms: %s""",
                ledger.acknowledged.sum(),
                instances,
                steps,
                ledger.inDoubt.sum(),
                ledger.repeatedCalls(),
                ledger.longestWaitMillis);
    }

    private void checkFlow(CrashFlow flow, int version) {
        assertThat(sluice.flows().get(flow.key()).version())
                .as("the version of %s", flow)
                .isEqualTo(version);
        List<Instance> all = sluice.instances().query().flow(flow.key()).list();
        for (Instance instance : all) {
            if (flow == CrashFlow.CHILD) {
                childrenByParent.merge(instance.parentId(), 1, Integer::sum);
            } else {
                assertThat(started.put(instance.businessKey(), flow))
                        .as("a second start of %s", instance)
                        .isNull();
            }
            assertThat(instance.state()).as("%s", instance).isEqualTo(Instance.State.COMPLETED);
            assertThat(store.findTasksOfInstances(List.of(instance.id())))
                    .as("tasks of %s", instance)
                    .isEmpty();
            checkHistory(flow, instance);
            checkResults(flow, instance);
        }
        FlowMetrics metrics = sluice.flows().metrics(flow.key());
        assertThat(metrics.active()).as("the metric of active %s", flow).isZero();
        assertThat(metrics.completed()).as("the metric of completed %s", flow).isEqualTo(all.size());
        instances += all.size();
        steps += (long) all.size() * flow.steps().size();
    }

    private void checkHistory(CrashFlow flow, Instance instance) {
        List<HistoryEvent> history = sluice.instances().history(instance.id());
        assertThat(history.stream()
                        .filter(event -> event.type().equals("step.finished"))
                        .map(HistoryEvent::step))
                .as("steps of %s in %s", instance, history)
                .containsExactlyInAnyOrderElementsOf(flow.steps());
        assertThat(history)
                .extracting(HistoryEvent::type)
                .as("history of %s", instance)
                .containsOnlyOnce("instance.started", "instance.finished")
                .startsWith("instance.started")
                // A handler whose lease ran out may return after the end, and nothing else may come then.
                .filteredOn(type -> !type.equals("attempt.late"))
                .endsWith("instance.finished");
        assertThat(history)
                .filteredOn(event -> event.type().equals("timer.fired"))
                .as("timers of %s", instance)
                .hasSize(flow == CrashFlow.ORDER ? 1 : 0)
                .allSatisfy(fired -> assertThat(fired.time())
                        .isAfterOrEqualTo(Instant.parse((String) fired.data().get("dueAt"))));
    }

    private void checkResults(CrashFlow flow, Instance instance) {
        for (String step : flow.handlerSteps()) {
            assertThat(instance.variables()).as("results of %s", instance).containsEntry(step, 1);
            assertThat(Set.copyOf(ledger.calls.getOrDefault(new Ledger.Visit(instance.id(), step), List.of())))
                    .as("idempotency keys at %s of %s", step, instance)
                    .hasSize(1);
        }
        if (flow == CrashFlow.ORDER) {
            assertThat(ledger.shipped.get(instance.id()))
                    .as("acknowledged completions of %s", instance)
                    .containsExactly((String) instance.variables().get("shippedUnder"));
        }
    }

    private List<Object> queuedWork() {
        return Stream.of(TaskTable.values())
                .<Object>flatMap(table -> Stream.concat(
                        store.findQueueHeads(table).stream(),
                        store.findExpiredLeases(table, Long.MAX_VALUE, 10).stream()))
                .toList();
    }
}
