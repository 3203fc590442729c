package dev.sluice.internal.runtime.observe;

import java.util.List;

/** Something that a node measures, whoever it reports to. */
public record Metric(String name, Kind kind, String description) {
    /** What its values mean. */
    public enum Kind {
        /** It only rises. */
        COUNT,
        /** Each value is a time in seconds, for a histogram. */
        DURATIONS,
        /** It rises and falls. */
        LEVEL,
        /** A level that is a time. */
        SECONDS
    }

    /** The upper bounds of a histogram's buckets, in seconds. */
    public static final List<Double> BUCKETS = List.of(0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1.0, 5.0, 30.0, 300.0);

    public static Metric count(String name, String description) {
        return new Metric(name, Kind.COUNT, description);
    }

    public static Metric level(String name, String description) {
        return new Metric(name, Kind.LEVEL, description);
    }

    public static Metric seconds(String name, String description) {
        return new Metric(name, Kind.SECONDS, description);
    }
}
