package dev.sluice.internal.expression;

import java.time.Instant;

/** The times at which a trigger ticks. */
public interface Schedule {
    /**
     * The first tick strictly after {@code time}, or {@link Timekeeping#NEVER} milliseconds if none is left. A local time
     * that a clock change skips or repeats ticks once.
     */
    Instant nextAfter(Instant time);

    /** All that its ticks depend on: equal text means equal ticks. */
    String text();

    /** Whether it has no first time of its own, and so must be {@link #countedFrom} one. */
    default boolean floats() {
        return false;
    }

    default Schedule countedFrom(long time) {
        return this;
    }
}
