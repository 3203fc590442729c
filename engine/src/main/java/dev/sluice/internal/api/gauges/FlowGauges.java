package dev.sluice.internal.api.gauges;

import static dev.sluice.internal.runtime.observe.Telemetry.FLOW;
import static dev.sluice.internal.runtime.observe.Telemetry.STATE;

import dev.sluice.FlowMetrics;
import dev.sluice.internal.lookup.Scans;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.observe.Gauges;
import dev.sluice.internal.runtime.observe.Metric;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.QueueName;
import dev.sluice.internal.store.task.QueueHead;
import dev.sluice.internal.store.task.TaskTable;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** How each flow stands, and how long its work has waited to be taken. */
record FlowGauges(Node node) implements Gauges {
    private static final AttributeKey<String> KIND = AttributeKey.stringKey("kind");
    private static final AttributeKey<String> NAME = AttributeKey.stringKey("name");
    private static final Metric INSTANCES = Metric.level("sluice.flow.instances", "Instances by state");
    private static final Metric INCIDENTS = Metric.level("sluice.flow.incidents", "Open incidents");
    private static final Metric STOPPED = Metric.level("sluice.flow.stopped", "1 while the flow is stopped");
    private static final Metric LAG =
            Metric.seconds("sluice.queue.lag", "How long the oldest task that is due has waited to be taken");

    @Override
    public List<Metric> metrics() {
        return List.of(INSTANCES, INCIDENTS, STOPPED, LAG);
    }

    @Override
    public void read(Reading reading) {
        Scans.flows(node.store).forEach(flow -> read(flow, reading));
        Map<Attributes, Long> oldest = new HashMap<>();
        for (TaskTable table : TaskTable.values()) {
            for (QueueHead head : node.store.findQueueHeads(table)) {
                labelsOf(QueueName.parse(head.queue()))
                        .ifPresent(labels -> oldest.merge(labels, head.dueAt(), Math::min));
            }
        }
        oldest.forEach((labels, dueAt) -> reading.record(LAG, Math.max(0, node.now() - dueAt) / 1e3, labels));
    }

    private void read(FlowState flow, Reading reading) {
        FlowMetrics counts = FlowCounts.of(node.counters.read(flow.key()), Set.of());
        Map.of(
                        "active",
                        counts.active(),
                        "completed",
                        counts.completed(),
                        "cancelled",
                        counts.cancelled(),
                        "failed",
                        counts.failed())
                .forEach((state, count) ->
                        reading.record(INSTANCES, count.doubleValue(), Attributes.of(FLOW, flow.key(), STATE, state)));
        reading.record(INCIDENTS, (double) counts.openIncidents(), Attributes.of(FLOW, flow.key()));
        reading.record(STOPPED, flow.stopped() ? 1 : 0, Attributes.of(FLOW, flow.key()));
    }

    /** What is under a throttle is meant to wait, and has that throttle's metrics. */
    private static Optional<Attributes> labelsOf(QueueName queue) {
        if (queue.throttle() != null || queue.taker() == QueueName.Taker.NOBODY) {
            return Optional.empty();
        }
        String kind = switch (queue.taker()) {
            case HANDLER -> "handler";
            case WORKER -> "topic";
            case HTTP -> "http";
            default -> "engine";
        };
        return Optional.of(Attributes.of(FLOW, queue.flow(), KIND, kind, NAME, queue.channel()));
    }
}
