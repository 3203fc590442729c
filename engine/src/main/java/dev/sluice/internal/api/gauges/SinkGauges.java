package dev.sluice.internal.api.gauges;

import dev.sluice.Connectors;
import dev.sluice.internal.runtime.observe.Gauges;
import dev.sluice.internal.runtime.observe.Metric;
import dev.sluice.internal.runtime.observe.Telemetry;
import io.opentelemetry.api.common.Attributes;
import java.util.List;

record SinkGauges(Connectors connectors) implements Gauges {
    private static final Metric PENDING = Metric.level("sluice.sink.pending", "Events that a sink has yet to get");
    private static final Metric PARKED =
            Metric.level("sluice.sink.parked", "Events that a sink refuses, with those that wait behind them");
    private static final Metric LAG =
            Metric.seconds("sluice.sink.lag", "How long a sink's oldest pending event has waited");

    @Override
    public List<Metric> metrics() {
        return List.of(PENDING, PARKED, LAG);
    }

    @Override
    public void read(Reading reading) {
        connectors.sinks().forEach((name, status) -> {
            Attributes sink = Attributes.of(Telemetry.SINK, name);
            reading.record(PENDING, (double) status.pending(), sink);
            reading.record(PARKED, (double) status.parked(), sink);
            reading.record(LAG, (double) status.lag().toSeconds(), sink);
        });
    }
}
