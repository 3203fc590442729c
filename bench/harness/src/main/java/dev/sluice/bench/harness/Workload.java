package dev.sluice.bench.harness;

import java.util.Locale;

/** What can be measured. docs/performance.md has the method of each. */
public enum Workload {
    CHAIN,
    LATENCY,
    STRAIGHT,
    WAIT,
    FANOUT,
    EVENTS,
    ORDER,
    CONTROL,
    LIVE_CHANGE,
    BATCH,
    FOR_EACH,
    REHEARSAL,
    IDLE_FLOWS,
    STEADY,
    LONG_LOOP,
    LATENESS,
    TWO_NODES,
    IDLE,
    WORKERS,
    START_UP;

    /** Whether it is part of the comparison, whose workloads share a JVM. */
    public boolean isCompared() {
        return compareTo(CONTROL) <= 0;
    }

    public boolean needsSpareStore() {
        return this == LIVE_CHANGE || this == IDLE_FLOWS;
    }

    public boolean needsServer() {
        return this == WORKERS || this == START_UP;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
