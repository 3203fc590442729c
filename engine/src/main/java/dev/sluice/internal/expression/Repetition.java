package dev.sluice.internal.expression;

import org.jspecify.annotations.Nullable;

/** Repeat number n is due at {@code anchor + (lead + n * every)}, so that a short month does not shift those after it. */
public record Repetition(long anchor, @Nullable Span lead, Span every, Timekeeping timekeeping) {
    public long dueAt(long number) {
        if (number == 0) {
            return lead == null ? anchor : timekeeping.add(lead, anchor);
        }
        try {
            Span repeats = every.times(number);
            return lead != null && lead.working() == every.working()
                    ? timekeeping.add(lead.plus(repeats), anchor)
                    : timekeeping.add(repeats, dueAt(0));
        } catch (ArithmeticException e) {
            return Timekeeping.NEVER;
        }
    }

    /** The number of the first repeat that is due later than that. */
    public long firstAfter(long time) {
        long tooEarly = -1;
        long late = 0;
        while (dueAt(late) <= time) {
            tooEarly = late;
            late = 2 * late + 1;
        }
        while (late - tooEarly > 1) {
            long middle = (tooEarly + late) >>> 1;
            if (dueAt(middle) <= time) {
                tooEarly = middle;
            } else {
                late = middle;
            }
        }
        return late;
    }
}
