package dev.sluice;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A request of a transaction that committed, which could no longer be carried out. It is kept until it is retried or discarded.
 *
 * @param flow null for an event to all flows
 * @param instanceId that it was to start, or is about; null for an event to all flows
 * @param subject a start's business key if it has one, an event's type, or a task's id
 * @param data the variables, or the event's data
 */
public record FailedRequest(
        String id,
        Kind kind,
        @Nullable String flow,
        @Nullable String instanceId,
        @Nullable String subject,
        @Nullable Object data,
        @Nullable String by,
        Instant madeAt,
        Instant failedAt,
        String failure) {

    /** What was asked for. Later releases may add kinds. */
    public enum Kind {
        START,
        EVENT,
        COMPLETION
    }
}
