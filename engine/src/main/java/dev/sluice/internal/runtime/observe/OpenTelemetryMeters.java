package dev.sluice.internal.runtime.observe;

import io.opentelemetry.api.metrics.LongCounter;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.metrics.ObservableDoubleMeasurement;
import io.opentelemetry.api.metrics.ObservableLongMeasurement;
import io.opentelemetry.api.metrics.ObservableMeasurement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** {@link Meters} for OpenTelemetry. */
final class OpenTelemetryMeters implements Meters {
    private final Meter meter;

    OpenTelemetryMeters(Meter meter) {
        this.meter = meter;
    }

    @Override
    public Recorder recorder(Metric metric) {
        if (metric.kind() == Metric.Kind.COUNT) {
            LongCounter counter = meter.counterBuilder(metric.name())
                    .setDescription(metric.description())
                    .build();
            return (value, labels) -> counter.add((long) value, labels);
        }
        return meter.histogramBuilder(metric.name())
                .setDescription(metric.description())
                .setUnit("s")
                .setExplicitBucketBoundariesAdvice(Metric.BUCKETS)
                .build()::record;
    }

    @Override
    public Runnable observe(Gauges gauges) {
        Map<Metric, Recorder> recorders = new HashMap<>();
        List<ObservableMeasurement> observers = new ArrayList<>();
        for (Metric metric : gauges.metrics()) {
            if (metric.kind() == Metric.Kind.COUNT) {
                ObservableLongMeasurement total = meter.counterBuilder(metric.name())
                        .setDescription(metric.description())
                        .buildObserver();
                recorders.put(metric, (value, labels) -> total.record((long) value, labels));
                observers.add(total);
            } else {
                ObservableDoubleMeasurement level = meter.gaugeBuilder(metric.name())
                        .setDescription(metric.description())
                        .setUnit(metric.kind() == Metric.Kind.SECONDS ? "s" : "")
                        .buildObserver();
                recorders.put(metric, level::record);
                observers.add(level);
            }
        }
        return meter.batchCallback(
                () -> gauges.read((metric, value, labels) ->
                        Objects.requireNonNull(recorders.get(metric)).record(value, labels)),
                observers.removeFirst(),
                observers.toArray(ObservableMeasurement[]::new))::close;
    }
}
