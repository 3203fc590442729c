package dev.sluice.internal.api.gauges;

import dev.sluice.Sluice;
import dev.sluice.Throttle;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.observe.Gauges;
import dev.sluice.internal.runtime.observe.Instruments;
import dev.sluice.internal.runtime.observe.Metric;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import java.util.List;
import java.util.function.Supplier;

/** What a node knows of itself without its store. */
public final class NodeGauges implements Gauges {
    private static final AttributeKey<String> SOURCE = AttributeKey.stringKey("source");
    private static final Metric READY = Metric.level("sluice.node.ready", "1 while the node runs and can commit");
    private static final Metric HEALTHY = Metric.level("sluice.source.healthy", "1 while a source takes events");
    private static final Metric ACCEPTED =
            Metric.count("sluice.source.accepted", "Messages that a source has handed in");
    private static final Metric DEAD =
            Metric.count("sluice.source.dead_lettered", "Messages that a source has dead-lettered");

    private final Sluice sluice;

    private NodeGauges(Sluice sluice) {
        this.sluice = sluice;
    }

    /** Adds these and all the other gauges to a node's metrics. */
    public static void observeAll(Sluice sluice, Node node, Supplier<List<Throttle>> throttles) {
        Instruments instruments = node.telemetry.instruments;
        instruments.observe(new NodeGauges(sluice));
        instruments.observe(new StoreGauges(List.of(
                new FlowGauges(node),
                new RequestGauges(node),
                new SinkGauges(sluice.connectors()),
                new ThrottleGauges(node, throttles))));
    }

    @Override
    public List<Metric> metrics() {
        return List.of(READY, HEALTHY, ACCEPTED, DEAD);
    }

    @Override
    public void read(Reading reading) {
        reading.record(READY, sluice.isReady() ? 1 : 0, Attributes.empty());
        sluice.connectors().sources().forEach((name, status) -> {
            Attributes source = Attributes.of(SOURCE, name);
            reading.record(HEALTHY, status.healthy() ? 1 : 0, source);
            reading.record(ACCEPTED, (double) status.accepted(), source);
            reading.record(DEAD, (double) status.deadLettered(), source);
        });
    }
}
