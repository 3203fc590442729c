package dev.sluice.internal.store.commit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoreFormat;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;

/** A name under which transactions are made one at a time, each leaving its number as a mark in the store. */
public final class Committer {
    private static final long MARK_KEPT_MILLIS = Duration.ofDays(1).toMillis();
    private static final String MARK_BODY = Json.write(Map.of("format", StoreFormat.NEWEST.number()));

    private final DocumentKey key;
    private final int home;
    private long number;
    private long time;

    Committer(String id, int home) {
        this.home = home;
        key = Shelf.COMMITTERS.key(id);
    }

    /** A mark names the newest format that its node knows, unless that is the first. */
    public static boolean isOfEarlierRelease(Document mark) {
        return Json.read(mark.body(), JsonNode.class).path("format").asInt(1) < StoreFormat.NEWEST.number();
    }

    public static long timeOf(Document mark) {
        return Objects.requireNonNull(mark.expiresAt()) - MARK_KEPT_MILLIS;
    }

    String id() {
        return key.id();
    }

    int home() {
        return home;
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
        return new Document(key, transaction, time + MARK_KEPT_MILLIS, MARK_BODY);
    }
}
