package dev.sluice.internal.runtime.observe;

import io.opentelemetry.api.common.Attributes;

/** A library that metrics are reported through. It knows none of them by name, so all such libraries give the same. */
public interface Meters {
    /** Adds to a count, or to a histogram. */
    interface Recorder {
        void record(double value, Attributes labels);
    }

    Recorder recorder(Metric metric);

    /** Gives what ends the reporting. */
    Runnable observe(Gauges gauges);
}
