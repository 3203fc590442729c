package dev.sluice.internal.store;

import java.time.Duration;

/** A name under which transactions are made one at a time, each leaving its number as a mark in the store. */
final class Committer {
    private static final long MARK_KEPT_MILLIS = Duration.ofDays(1).toMillis();

    private final DocumentKey key;
    private long number;
    private long time;

    Committer(String id) {
        key = Shelf.COMMITTERS.key(id);
    }

    String id() {
        return key.id();
    }

    DocumentKey key() {
        return key;
    }

    long number() {
        return number;
    }

    String transactionId() {
        return key.id() + "-" + number;
    }

    Document nextMark(long now) {
        time = Math.max(time, now);
        return mark(++number);
    }

    Document mark(long transaction) {
        return new Document(key, transaction, time + MARK_KEPT_MILLIS, "{}");
    }
}
