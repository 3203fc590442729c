package dev.sluice.internal.expression;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A tick {@code at} one time, or {@code every} so often, or both. */
public record IntervalSchedule(@Nullable Long at, @Nullable Span every, Timekeeping timekeeping) implements Schedule {
    @Override
    public Instant nextAfter(Instant time) {
        long first = Objects.requireNonNull(at);
        if (every == null) {
            return Instant.ofEpochMilli(first > time.toEpochMilli() ? first : Timekeeping.NEVER);
        }
        Repetition ticks = new Repetition(first, null, every, timekeeping);
        return Instant.ofEpochMilli(ticks.dueAt(ticks.firstAfter(time.toEpochMilli())));
    }

    @Override
    public String text() {
        return at + "|"
                + (every == null
                        ? ""
                        : every + "|" + timekeeping.zone() + (every.working() ? timekeeping.calendarText() : ""));
    }

    @Override
    public boolean floats() {
        return at == null;
    }

    @Override
    public Schedule countedFrom(long time) {
        return new IntervalSchedule(time, every, timekeeping);
    }
}
