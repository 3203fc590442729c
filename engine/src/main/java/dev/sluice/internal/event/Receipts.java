package dev.sluice.internal.event;

import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;

/** The documents by which an event that its sender repeats is known again. */
final class Receipts {
    static final long MILLIS = Duration.ofDays(7).toMillis();

    private Receipts() {}

    static boolean isDuplicate(Facts facts, SentEvent event, DocumentKey receipt) {
        return event.repeatable()
                && facts.get(new Read.One(receipt))
                        .map(Document::expiresAt)
                        .filter(expiry -> expiry > facts.now())
                        .isPresent();
    }

    static void write(Facts facts, SentEvent event, UnitOfWork.Builder unit, DocumentKey receipt) {
        if (event.repeatable()) {
            long seen = facts.get(new Read.One(receipt)).map(Document::revision).orElse(Document.ABSENT);
            unit.putNext(receipt, seen, facts.now() + MILLIS, "");
        }
    }
}
