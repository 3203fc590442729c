package dev.sluice.internal.decision;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.KeptEvent;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.row.StoredRow;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sifts an inbox for the events that a wait can use, and leaves out large data, which is read only for one that is taken. */
public final class UsableEvents implements Read.Sift.Sieve {
    private final long runningTime;
    private final Predicate<SentEvent> isAwaited;
    /** Tells one {@code isAwaited} from another, at no cost of comparing thousands of keys. */
    private final String awaited;

    private UsableEvents(long runningTime, Predicate<SentEvent> isAwaited, String awaited) {
        this.runningTime = runningTime;
        this.isAwaited = isAwaited;
        this.awaited = awaited;
    }

    /** In a mailbox, where all have the one key. */
    public static UsableEvents unexpired(long runningTime) {
        return new UsableEvents(runningTime, event -> true, "");
    }

    /** Among an instance's own, which never expire. */
    public static UsableEvents withKeys(List<String> keys, boolean withoutKeyToo) {
        Set<String> known = Set.copyOf(keys);
        return new UsableEvents(
                0,
                event -> event.broadcast() || (event.key() == null ? withoutKeyToo : known.contains(event.key())),
                withoutKeyToo + Names.digest(keys.toArray(String[]::new)));
    }

    @Override
    public Optional<Document> pass(Document document) {
        KeptEvent kept = KeptEvent.of(document);
        if (kept.liveUntil() <= runningTime || !isAwaited.test(kept.event())) {
            return Optional.empty();
        }
        if (document.bytes() <= Skim.MANY.mostBytes()) {
            return Optional.of(document);
        }
        KeptEvent brief = new KeptEvent(
                kept.flow(), kept.event().withData(StoredRow.UNREAD), kept.acceptedAt(), kept.liveUntil());
        return Optional.of(new Document(document.key(), document.revision(), document.expiresAt(), Json.write(brief)));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof UsableEvents sieve && runningTime == sieve.runningTime && awaited.equals(sieve.awaited);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(runningTime) ^ awaited.hashCode();
    }
}
