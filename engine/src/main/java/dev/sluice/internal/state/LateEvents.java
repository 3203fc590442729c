package dev.sluice.internal.state;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The events that no wait took, of the types and keys that an instance had waited for.
 *
 * @param fullSince when the first came for which there was no room
 */
public record LateEvents(List<Late> events, @Nullable Long fullSince) {
    public static final LateEvents NONE = new LateEvents(List.of(), null);

    private static final int MOST_EVENTS = 50;
    private static final int MOST_DATA_CHARS = 64 << 10;

    /** {@code data} is JSON text, or null if there was no room for it. */
    public record Late(
            String id, String type, String key, @Nullable String data, long acceptedAt, long timeToLiveMillis) {}

    public static LateEvents of(Optional<Document> document) {
        return document.map(found -> Json.read(found.body(), LateEvents.class)).orElse(NONE);
    }

    /** Under it, its late events and the lists of mailboxes at which it is noted. */
    public static DocumentKey allOf(String instanceId) {
        return Shelf.LATE_EVENTS.key("instance/" + Names.digest(instanceId) + "/");
    }

    public static DocumentKey keyOf(String instanceId) {
        return Names.within(allOf(instanceId), "events");
    }

    /** Under it, a note of each instance that has waited there, newest first. Its body is the instance's id. */
    public static DocumentKey waitersAt(Mailbox mailbox) {
        return Shelf.LATE_EVENTS.key("mailbox/" + mailbox.digest() + "/");
    }

    public static DocumentKey noteOf(Mailbox mailbox, InstanceRow waiter) {
        return Names.within(
                waitersAt(mailbox), Names.ordered(Long.MAX_VALUE - waiter.startedAt()) + Names.digest(waiter.id()));
    }

    public LateEvents with(SentEvent event, long now) {
        if (events.size() == MOST_EVENTS) {
            return new LateEvents(events, now);
        }
        long chars = event.data().length()
                + events.stream()
                        .mapToLong(late -> late.data == null ? 0 : late.data.length())
                        .sum();
        Late late = new Late(
                event.id(),
                event.type(),
                Objects.requireNonNull(event.key()),
                chars > MOST_DATA_CHARS ? null : event.data(),
                now,
                event.timeToLiveMillis());
        return new LateEvents(Stream.concat(events.stream(), Stream.of(late)).toList(), null);
    }
}
