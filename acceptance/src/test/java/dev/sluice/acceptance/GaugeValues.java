package dev.sluice.acceptance;

import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.observe.Gauges;
import dev.sluice.internal.runtime.observe.Meters;
import dev.sluice.internal.runtime.observe.Metric;
import java.util.HashMap;
import java.util.Map;

/** One reading of a node's gauges. */
public final class GaugeValues implements Meters {
    private final Map<String, Double> sums = new HashMap<>();

    private GaugeValues() {}

    /** By name, summed over all labels. */
    public static Map<String, Double> of(Node node) {
        GaugeValues values = new GaugeValues();
        node.telemetry.instruments.reportTo(values);
        return values.sums;
    }

    @Override
    public Recorder recorder(Metric metric) {
        return (value, labels) -> {};
    }

    @Override
    public Runnable observe(Gauges gauges) {
        gauges.read((metric, value, labels) -> sums.merge(metric.name(), value, Double::sum));
        return () -> {};
    }
}
