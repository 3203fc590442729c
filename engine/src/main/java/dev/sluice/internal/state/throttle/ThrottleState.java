package dev.sluice.internal.state.throttle;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A throttle as it is stored. Every claim under it writes the next revision, which keeps the claims of all nodes in single
 * file. So it is there from its first use, even if nobody has set it, and is never deleted.
 *
 * @param setting null if it does not limit
 * @param configured the limits that a node's settings last gave it
 */
public record ThrottleState(
        String name,
        long revision,
        @Nullable Setting setting,
        @Nullable Limit configured,
        StartLog starts,
        Line line) {
    /** Of a unit that concerns only throttles. */
    public static final String NO_FLOW = "";

    /** Either may be absent. */
    public record Limit(@Nullable Rate rate, @Nullable Integer concurrent) {}

    /** A limit, and who set it when. */
    public record Setting(Limit limit, long at, @Nullable String by) {}

    public static DocumentKey keyOf(String name) {
        return Shelf.THROTTLES.key(name);
    }

    public static ThrottleState of(Document document) {
        return Json.read(document.body(), ThrottleState.class);
    }

    public static ThrottleState of(String name, Optional<Document> stored) {
        return stored.map(ThrottleState::of)
                .orElseGet(() -> new ThrottleState(name, Document.ABSENT, null, null, StartLog.EMPTY, Line.EMPTY));
    }

    public @Nullable Rate rate() {
        return setting == null ? null : setting.limit.rate;
    }

    public @Nullable Integer concurrent() {
        return setting == null ? null : setting.limit.concurrent;
    }

    /** How many its rate lets begin now. */
    public int leftOfRate(long now) {
        Rate rate = rate();
        return rate == null
                ? Integer.MAX_VALUE
                : (int) Math.max(0, rate.count() - starts.within(rate, now).total());
    }

    /** The time from which its rate allows one more, which may have passed. */
    public long opensAt() {
        Rate rate = rate();
        return rate == null ? 0 : starts.opensAt(rate);
    }

    public ThrottleState withSetting(@Nullable Setting newSetting, @Nullable Limit newConfigured) {
        return new ThrottleState(name, revision, newSetting, newConfigured, starts, line);
    }

    public ThrottleState withLine(Line newLine) {
        return new ThrottleState(name, revision, setting, configured, starts, newLine);
    }

    /** It keeps only the starts that still count. */
    public ThrottleState withStarts(StartLog log, long now) {
        Rate rate = rate();
        return new ThrottleState(
                name, revision, setting, configured, rate == null ? StartLog.EMPTY : log.within(rate, now), line);
    }

    /** Has the unit store it, provided that nobody else has since it was read. */
    public UnitOfWork.Builder putInto(UnitOfWork.Builder unit) {
        return unit.putNext(
                keyOf(name),
                revision,
                null,
                Json.write(new ThrottleState(name, revision + 1, setting, configured, starts, line)));
    }
}
