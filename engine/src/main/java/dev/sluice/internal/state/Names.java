package dev.sluice.internal.state;

import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Shelf;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;

/** The ids of documents and streams. Users' text is hashed where it could be mistaken for a separator. */
public final class Names {
    /** An id begins with its time in milliseconds, followed by this many bits that count. */
    public static final int COUNTER_BITS = 15;

    private static final String DIGITS = "0123456789abcdefghjkmnpqrstvwxyz";

    private Names() {}

    public static DocumentKey flow(String key) {
        return Shelf.FLOW_STATES.key(key);
    }

    public static DocumentKey definitions(String flow) {
        return Shelf.PROCESS_DEFINITIONS.key(flow + "/");
    }

    public static DocumentKey definition(String flow, int version) {
        return within(definitions(flow), ordered(version));
    }

    public static DocumentKey checksum(String flow, String checksum) {
        return Shelf.DEFINITION_CHECKSUMS.key(flow + "/" + checksum);
    }

    /** Under it, one document named for each flow. */
    public static DocumentKey routes(String eventType) {
        return Shelf.EVENT_ROUTES.key(digest(eventType) + "/");
    }

    /** Exists once the rollout has reached every instance. */
    public static DocumentKey rolloutDone(String flow, int rollout) {
        return Shelf.ROLLOUTS.key(flow + "/done/" + ordered(rollout));
    }

    /** Exists once the indexes that this generation added have every instance. */
    public static DocumentKey indexBuilt(String flow, long generation) {
        return Shelf.ROLLOUTS.key(flow + "/indexed/" + ordered(generation));
    }

    public static DocumentKey renames(String flow) {
        return Shelf.ROLLOUTS.key(flow + "/renames");
    }

    public static DocumentKey blocked(String flow) {
        return Shelf.ROLLOUTS.key(flow + "/blocked/");
    }

    public static DocumentKey blocked(String flow, int rollout) {
        return within(blocked(flow), ordered(rollout) + "/");
    }

    public static DocumentKey broadcast(String flow, String eventType, long number) {
        return Shelf.ROLLOUTS.key(flow + "/broadcast/" + digest(eventType) + "/" + ordered(number));
    }

    public static DocumentKey instanceId(String id) {
        return Shelf.UNIQUE_KEYS.key("instance/" + digest(id));
    }

    /** It holds the id of the instance's latest restart. */
    public static DocumentKey restart(InstanceRow instance) {
        return Shelf.UNIQUE_KEYS.key("restart/" + digest(eventStem(instance)));
    }

    public static DocumentKey businessKey(String flow, String key) {
        return Shelf.UNIQUE_KEYS.key("business/" + digest(flow, key));
    }

    /** {@code instanceId} is empty for an event sent to all flows. */
    public static DocumentKey eventReceipt(String flow, String instanceId, String source, String eventId) {
        return Shelf.RECEIPTS.key("event/" + digest(flow, instanceId, source, eventId));
    }

    /** A broadcast is accepted by each trigger apart. */
    public static DocumentKey triggerReceipt(String flow, String trigger, SentEvent event) {
        return Shelf.RECEIPTS.key("trigger/" + digest(flow, trigger, event.source(), event.id()));
    }

    public static DocumentKey completionReceipt(String taskId) {
        return Shelf.RECEIPTS.key("task/" + taskId);
    }

    public static DocumentKey instanceInbox(String instanceId) {
        return Shelf.INBOX.key("instance/" + digest(instanceId) + "/");
    }

    public static DocumentKey instanceInbox(String instanceId, String eventType) {
        return within(instanceInbox(instanceId), digest(eventType) + "/");
    }

    public static DocumentKey call(String callId) {
        return Shelf.CALLS.key(callId + "/");
    }

    public static DocumentKey visitInput(String taskId) {
        return Shelf.VISIT_PARTS.key(taskId + "/input");
    }

    public static DocumentKey visitKeys(String taskId) {
        return Shelf.VISIT_PARTS.key(taskId + "/keys");
    }

    public static DocumentKey endedChildren(String callId) {
        return within(call(callId), "ended/");
    }

    /** The outbox stream of a flow's own events. */
    public static String flowStream(String flow) {
        return OutboxRow.FLOW_STREAMS + flow;
    }

    /** Begins the ids of an instance's events. It tells the instance from a deleted one that had its id. */
    public static String eventStem(InstanceRow instance) {
        return instance.id() + "." + Long.toString(instance.startedAt(), 36);
    }

    /** The same in history and at every sink. */
    public static String eventId(String stem, long position, int index) {
        return stem + "." + position + "." + index;
    }

    public static DocumentKey within(DocumentKey prefix, String rest) {
        return prefix.shelf().key(prefix.id() + rest);
    }

    /** A number as text that sorts as the number does. One below zero counts as zero. */
    public static String ordered(long number) {
        return HexFormat.of().toHexDigits(Math.max(0, number));
    }

    /** Ends the id of a document whose body is an instance's id, so that it sorts as the instance does in a list. */
    public static String newestFirst(Position instance) {
        return ordered(Long.MAX_VALUE - instance.time()) + descending(instance.id());
    }

    /** Of the instance that a document which is named {@link #newestFirst} stands for. */
    public static Position positionOf(Document document) {
        int place = document.id().lastIndexOf('/') + 1;
        return new Position(
                Long.MAX_VALUE - HexFormat.fromHexDigitsToLong(document.id(), place, place + 16), document.body());
    }

    /** The instance that an id which ends in {@link #newestFirst} stands for, unless it had to be shortened. */
    static Optional<String> instanceIn(String documentId) {
        int from = documentId.lastIndexOf('/') + 1 + 16;
        int to = documentId.length() - 1;
        if (from > to || (to - from) % 2 != 0 || !documentId.endsWith("z") || !Partition.isHex(documentId, from, to)) {
            return Optional.empty();
        }
        byte[] bytes = HexFormat.of().parseHex(documentId, from, to);
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) ~bytes[i];
        }
        return Optional.of(new String(bytes, StandardCharsets.UTF_8));
    }

    /** Text that sorts in the reverse order of what it stands for. Two that begin with the same 200 bytes are only kept apart. */
    public static String descending(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        byte[] inverted = new byte[Math.min(bytes.length, 200)];
        for (int i = 0; i < inverted.length; i++) {
            inverted[i] = (byte) ~bytes[i];
        }
        return HexFormat.of().formatHex(inverted) + (inverted.length < bytes.length ? digest(text) : "z");
    }

    /** 128 bits of SHA-256, in hex. No part may hold U+0000. */
    public static String digest(String... parts) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256")
                    .digest(String.join("\0", parts).getBytes(StandardCharsets.UTF_8));
            return HexFormat.of().formatHex(hash, 0, 16);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JDK has SHA-256", e);
        }
    }

    /** An id that is the same each time that the tick is tried, as the idempotency keys of inline steps must be. */
    public static String instanceOfTick(String flow, String trigger, long tick) {
        return digits(tick << COUNTER_BITS, 12) + digest(flow, trigger).substring(0, 16);
    }

    /** The same for an event that its sender may repeat. {@code earlier} counts those that the event's id has started before. */
    public static String instanceOfEvent(String flow, String trigger, SentEvent event, int earlier) {
        return digest(
                        event.broadcast() ? flow + "/" + trigger : flow,
                        event.source(),
                        event.id(),
                        Integer.toString(earlier))
                .substring(0, 28);
    }

    /** The lowest bits as text that sorts as they do. */
    public static String digits(long bits, int length) {
        char[] text = new char[length];
        for (int i = 0; i < length; i++) {
            text[length - 1 - i] = DIGITS.charAt((int) (bits >>> (5 * i)) & 31);
        }
        return new String(text);
    }
}
