package dev.sluice.internal.store;

/**
 * The events of one commit, in {@code outbox_events}.
 *
 * @param stream an instance's id, or a name that no instance can have
 * @param position unique in the stream: for an instance, the revision that the commit gave it
 */
public record OutboxRow(String stream, long position, String flow, long time, String body) {}
