package dev.sluice;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A step that an instance has entered and is waiting at.
 *
 * @param type the step's type
 * @param reason a sentence for people
 * @param taskId set for an {@code external} step
 * @param id tells this stay at the step from every other
 * @param incidentId set while it has an open incident
 * @param children set for a {@code call} step
 * @param scopeId the {@code id} of the wait that it is in: a scope's, an item's, an undo step's or one undoing's
 * @param variables set for a scope, an item or an undoing that has variables of its own, unless they are large
 * @param progress set for a scope with {@code forEach}, and for an {@code undo} step
 * @param item set for one item of a scope: its place in the list, from 0
 * @param undoing set for one undoing of an {@code undo} step: the step that is being taken back
 */
public record Wait(
        String step,
        String type,
        Instant since,
        String reason,
        List<Timer> timers,
        List<AwaitedEvent> events,
        @Nullable String taskId,
        String id,
        @Nullable String incidentId,
        @Nullable Children children,
        @Nullable String scopeId,
        @Nullable Map<String, @Nullable Object> variables,
        @Nullable Progress progress,
        @Nullable Integer item,
        @Nullable String undoing) {

    /** One without an incident or children, which goes by its step. */
    public Wait(
            String step,
            String type,
            Instant since,
            String reason,
            List<Timer> timers,
            List<AwaitedEvent> events,
            @Nullable String taskId) {
        this(step, type, since, reason, timers, events, taskId, step, null, null, null, null, null, null, null);
    }

    /** How many items have ended, or visits been undone. An undo does not know its {@code total}. */
    public record Progress(@Nullable Integer total, int done) {}

    /** The instances of {@code flow} that a call waits for, and what keeps them from ending. */
    public record Children(String flow, int total, int done, long withIncident, boolean flowStopped) {}

    /** A timer that has yet to fire. {@code catchId} is null for a timer step's own time. */
    public record Timer(String id, @Nullable String catchId, Instant dueAt) {}

    /** An event that would be taken. With no key, only one sent to this instance would. */
    public record AwaitedEvent(String type, @Nullable String key) {}
}
