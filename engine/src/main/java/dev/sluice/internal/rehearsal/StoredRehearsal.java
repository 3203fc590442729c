package dev.sluice.internal.rehearsal;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.sluice.Rehearsal;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A rehearsal under way or done. Its flow and the ids of its instances are documents beside it, and all expire together.
 *
 * @param version the number that the rehearsed flow would have got
 * @param noun what the flow calls its instances
 * @param areLatest no filter chose them
 * @param pagesDone of {@link #PAGE} ids each
 */
public record StoredRehearsal(
        String id,
        String flow,
        int version,
        long startedAt,
        @Nullable String startedBy,
        String noun,
        boolean areLatest,
        int total,
        int pagesDone,
        Tally tally) {
    public static final int PAGE = 250;

    /** How many of the latest instances it takes unless it is told. */
    public static final int USUAL_LIMIT = 1_000;

    private static final long KEPT_MILLIS = Duration.ofDays(1).toMillis();

    public static DocumentKey keyOf(String flow, String id) {
        return Shelf.ROLLOUTS.key(flow + "/rehearsal/" + id);
    }

    public static StoredRehearsal of(Document document) {
        return Json.read(document.body(), StoredRehearsal.class);
    }

    public DocumentKey contentKey() {
        return Names.within(keyOf(flow, id), "/flow");
    }

    public DocumentKey pageKey(int page) {
        return Names.within(keyOf(flow, id), "/" + page);
    }

    @JsonIgnore
    public boolean isDone() {
        return pagesDone * PAGE >= total;
    }

    public StoredRehearsal afterPage() {
        return new StoredRehearsal(
                id, flow, version, startedAt, startedBy, noun, areLatest, total, pagesDone + 1, tally);
    }

    public Document document() {
        return beside(keyOf(flow, id), Json.write(this));
    }

    public Document beside(DocumentKey key, String body) {
        return new Document(key, 1, startedAt + KEPT_MILLIS, body);
    }

    public Rehearsal show() {
        return new Rehearsal(
                id,
                flow,
                isDone() ? Rehearsal.State.DONE : Rehearsal.State.RUNNING,
                Instant.ofEpochMilli(startedAt),
                startedBy,
                total - tally.gone,
                tally.same + tally.different + tally.unknown,
                tally.same,
                tally.different,
                tally.unknown,
                Summary.of(tally, noun, areLatest),
                largestFirst(tally.differences, Rehearsal.Difference::count),
                largestFirst(tally.unknowns, Rehearsal.Unknown::count),
                largestFirst(tally.endings, Rehearsal.Ending::count),
                largestFirst(tally.lines, line -> line.gained() + line.lost()));
    }

    private static <T> List<T> largestFirst(List<T> groups, ToLongFunction<T> count) {
        return groups.stream()
                .sorted(Comparator.comparingLong(count).reversed())
                .toList();
    }
}
