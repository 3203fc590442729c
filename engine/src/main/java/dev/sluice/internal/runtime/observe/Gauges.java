package dev.sluice.internal.runtime.observe;

import io.opentelemetry.api.common.Attributes;
import java.util.List;

/** Metrics that are read when they are asked for. A series that is not read is absent, as while the store is away. */
public interface Gauges {
    /** Takes the values of one reading. */
    interface Reading {
        void record(Metric metric, double value, Attributes labels);
    }

    List<Metric> metrics();

    void read(Reading reading);
}
