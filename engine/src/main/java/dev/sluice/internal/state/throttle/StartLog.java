package dev.sluice.internal.state.throttle;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** When a throttle's recent attempts began, earliest first. A time in it may be too late, but never too early. */
public record StartLog(List<Starts> entries) {
    public static final StartLog EMPTY = new StartLog(List.of());

    static final int MOST_ENTRIES = 128;

    /** So many attempts had begun by that time. */
    public record Starts(long by, int count) {}

    /** Those that still count against the rate. */
    public StartLog within(Rate rate, long now) {
        return new StartLog(entries.stream()
                .filter(starts -> starts.by + rate.periodMillis() > now)
                .toList());
    }

    public long total() {
        return entries.stream().mapToLong(Starts::count).sum();
    }

    /** The time from which the rate allows one more, which may have passed. */
    public long opensAt(Rate rate) {
        long later = 0;
        for (Starts starts : entries.reversed()) {
            later += starts.count;
            if (later >= rate.count()) {
                return starts.by + rate.periodMillis();
            }
        }
        return 0;
    }

    public StartLog plus(long by, int count) {
        List<Starts> next = new ArrayList<>(entries);
        int place = placeOf(by);
        if (place < next.size() && next.get(place).by == by) {
            next.set(place, new Starts(by, next.get(place).count + count));
        } else if (count > 0) {
            next.add(place, new Starts(by, count));
        }
        if (next.size() > MOST_ENTRIES) {
            mergeTwo(next);
        }
        return new StartLog(next);
    }

    /** Takes back one that was entered at that time, and may have been merged into a later entry since. */
    public StartLog minusOne(long by) {
        List<Starts> next = new ArrayList<>(entries);
        int place = placeOf(by);
        if (place < next.size()) {
            Starts starts = next.remove(place);
            if (starts.count > 1) {
                next.add(place, new Starts(starts.by, starts.count - 1));
            }
        }
        return new StartLog(next);
    }

    private int placeOf(long by) {
        return (int) entries.stream().takeWhile(starts -> starts.by < by).count();
    }

    /** Moves into its successor the entry for which that adds the least delay. */
    private static void mergeTwo(List<Starts> entries) {
        int cheapest = IntStream.range(0, entries.size() - 1)
                .boxed()
                .min(Comparator.comparingDouble(place ->
                        (double) entries.get(place).count * (entries.get(place + 1).by - entries.get(place).by)))
                .orElseThrow();
        Starts moved = entries.remove(cheapest);
        Starts later = entries.get(cheapest);
        entries.set(cheapest, new Starts(later.by, later.count + moved.count));
    }
}
