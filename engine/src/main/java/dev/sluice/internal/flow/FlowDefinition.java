package dev.sluice.internal.flow;

import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A valid flow.
 *
 * @param steps in the file's order
 * @param triggers in id order
 * @param content the flow as JSON text, without its layout
 * @param layout its layout as JSON text, if it has one
 * @param checksum of the content, ignoring formatting and field order
 */
public record FlowDefinition(
        String key,
        @Nullable String name,
        ZoneId zone,
        boolean uniqueBusinessKey,
        List<Trigger> triggers,
        String start,
        Map<String, Step> steps,
        String content,
        @Nullable String layout,
        String checksum) {

    public Step step(String id) {
        return Objects.requireNonNull(steps.get(id), () -> "Flow " + key + " has no step " + id);
    }

    /** The step that stands for one of an earlier version: by the same id, or else by {@code formerly}. */
    public Optional<Step> successorOf(String earlierId) {
        return Optional.ofNullable(steps.get(earlierId))
                .or(() -> steps.values().stream()
                        .filter(step -> step.formerly().contains(earlierId))
                        .findFirst());
    }
}
