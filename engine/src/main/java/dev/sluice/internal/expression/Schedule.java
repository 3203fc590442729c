package dev.sluice.internal.expression;

import java.time.Instant;

/** A cron expression in a time zone. */
public interface Schedule {
    /** The first tick strictly after {@code time}. A local time that a clock change skips or repeats ticks once. */
    Instant nextAfter(Instant time);

    /** The five fields and the zone: equal text means equal ticks. */
    String text();
}
