package dev.sluice;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A wait for a worker or, with no topic, for a person.
 *
 * @param worker holds its lease
 * @param name its step's, in the version that its instance is on; so are the description and the form
 * @param guarded its step has a form or candidates, so not everyone may see and answer it
 * @param candidates the groups that may, if the step names any
 * @param form a JSON Schema, as plain values
 */
public record ExternalTask(
        String id,
        String instanceId,
        String flow,
        String step,
        @Nullable String topic,
        @Nullable String assignee,
        @Nullable String worker,
        Instant createdAt,
        @Nullable Object input,
        @Nullable String name,
        @Nullable String description,
        @Nullable String businessKey,
        @Nullable Instant dueAt,
        boolean guarded,
        List<String> candidates,
        @Nullable Map<String, @Nullable Object> form) {

    /** One that is not guarded, and has no words for people. */
    public ExternalTask(
            String id,
            String instanceId,
            String flow,
            String step,
            @Nullable String topic,
            @Nullable String assignee,
            @Nullable String worker,
            Instant createdAt,
            @Nullable Object input) {
        this(
                id,
                instanceId,
                flow,
                step,
                topic,
                assignee,
                worker,
                createdAt,
                input,
                null,
                null,
                null,
                null,
                false,
                List.of(),
                null);
    }
}
