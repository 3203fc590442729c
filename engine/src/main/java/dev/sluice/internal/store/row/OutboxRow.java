package dev.sluice.internal.store.row;

/**
 * The events of one commit, in {@code outbox_events}.
 *
 * @param stream an instance's id, or a name that no instance can have
 * @param position unique in the stream: for an instance, the revision that the commit gave it
 */
public record OutboxRow(String stream, long position, String flow, long time, String body) implements StoredRow {
    /** Begins the streams of flows' own events. No instance id has a control character. */
    public static final String FLOW_STREAMS = "\u0001";

    public static final String PAST_FLOW_STREAMS = "\u0002";

    @Override
    public long bytes() {
        return OVERHEAD_BYTES + (long) body.length();
    }

    @Override
    public boolean isWhole() {
        return !body.equals(UNREAD);
    }
}
