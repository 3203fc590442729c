package dev.sluice.internal.runtime.upkeep;

import dev.sluice.Activity;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Counters;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A flow's starts and finishes by the minute, in a document for each hour. They are noted when its counters are folded,
 * which costs a step nothing and places them a second or so late.
 */
public final class ActivityLog {

    public static final Duration KEPT = Duration.ofDays(7);

    private static final long MINUTE_MILLIS = 60_000;
    private static final int MINUTES = 60;

    /** By the minute. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Hour(long[] started, long[] finished) {

        static Hour of(Optional<Document> stored) {
            return stored.map(document -> Json.read(document.body(), Hour.class))
                    .orElseGet(() -> new Hour(new long[MINUTES], new long[MINUTES]));
        }
    }

    private final QueryRepository store;

    public ActivityLog(QueryRepository store) {
        this.store = store;
    }

    /** Slices lie on multiples of their length since 1970, and the last is the one under way. */
    public List<Activity> read(String flow, long now, int slices, long sliceMinutes) {
        long firstMinute = (Math.floorDiv(now, sliceMinutes * MINUTE_MILLIS) - slices + 1) * sliceMinutes;
        long firstHour = Math.floorDiv(firstMinute, MINUTES);
        List<String> ids = IntStream.rangeClosed(0, (int) (now / MINUTE_MILLIS / MINUTES - firstHour))
                .mapToObj(hour -> keyOf(flow, firstHour + hour).id())
                .toList();
        long[] started = new long[slices];
        long[] finished = new long[slices];
        for (Document document : store.findDocuments(Shelf.ACTIVITY, ids)) {
            Hour hour = Hour.of(Optional.of(document));
            long begin = (firstHour + ids.indexOf(document.id())) * MINUTES;
            for (int minute = 0; minute < MINUTES; minute++) {
                long slice = Math.floorDiv(begin + minute - firstMinute, sliceMinutes);
                if (slice >= 0 && slice < slices) {
                    started[(int) slice] += hour.started()[minute];
                    finished[(int) slice] += hour.finished()[minute];
                }
            }
        }
        return IntStream.range(0, slices)
                .mapToObj(slice -> new Activity(
                        Instant.ofEpochMilli((firstMinute + slice * sliceMinutes) * MINUTE_MILLIS),
                        started[slice],
                        finished[slice]))
                .toList();
    }

    /** Adds to a fold the starts and finishes among what it adds to the counters. */
    void note(UnitOfWork.Builder fold, String flow, long now, Map<String, Long> added) {
        long finished = sum(Counters.ENDED, added);
        long started = sum(Counters.VERSION_ACTIVE, added) + finished;
        if (started == 0 && finished == 0) {
            return;
        }
        long minute = now / MINUTE_MILLIS;
        DocumentKey key = keyOf(flow, minute / MINUTES);
        Optional<Document> stored = store.findDocument(key);
        Hour hour = Hour.of(stored);
        hour.started()[(int) (minute % MINUTES)] += started;
        hour.finished()[(int) (minute % MINUTES)] += finished;
        fold.putNext(
                key, stored.map(Document::revision).orElse(Document.ABSENT), now + KEPT.toMillis(), Json.write(hour));
    }

    private static DocumentKey keyOf(String flow, long hour) {
        return Shelf.ACTIVITY.key(flow + "/" + Names.ordered(hour));
    }

    private static long sum(String prefix, Map<String, Long> counts) {
        return FlowCounters.under(prefix, counts).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }
}
