package dev.sluice;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Requests that are part of a transaction of the application's: each happens if that commits, soon after and in the order
 * made, and otherwise not at all. A call refuses what the call of the same name outside a transaction would, and the
 * transaction can then go on. What can no longer be done after the commit becomes a {@link FailedRequest}.
 */
public interface InTransaction {
    /** As {@link #start(NewInstance)}. */
    default String start(String flow, Map<String, ? extends @Nullable Object> variables) {
        return start(NewInstance.of(flow).variables(variables));
    }

    /** As {@link Instances#start(NewInstance)}. Gives the id that the instance will have. */
    String start(NewInstance request);

    /** As {@link Events#send}, except that no flow gets the event if one refuses it. Gives the event's id. */
    String send(Event event);

    /** As {@link Events#sendTo}, also for an instance that this transaction starts. Gives the event's id. */
    String sendTo(String instanceId, Event event);

    /** Completes a person's task, as {@link Tasks#complete(String, Map)}. */
    void complete(String taskId, Map<String, ? extends @Nullable Object> variables);

    /** Completes a worker's task, whose lease must last until the commit. */
    void complete(String taskId, String token, Map<String, ? extends @Nullable Object> variables);
}
