package dev.sluice.internal.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.instance.InstanceRow;
import org.jspecify.annotations.Nullable;

/**
 * What is fixed when an instance starts, and the error that it failed with.
 *
 * @param eventsSince events accepted before this do not count for {@code since: instance}
 * @param trace as {@link StoredTrace} has it
 */
public record InstanceBody(
        long eventsSince,
        boolean holdsBusinessKey,
        @Nullable Parent parent,
        @Nullable String trace,
        @Nullable String error,
        @Nullable String restartOf) {
    /** The visit of a {@code call} step that started this instance, for item {@code index}. {@code propagates} is true or null. */
    public record Parent(
            String flow,
            String instanceId,
            String callId,
            int index,
            int depth,
            @Nullable String trace,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) int priority,
            @Nullable Boolean propagates) {}

    public static InstanceBody of(InstanceRow row) {
        return Json.read(row.body(), InstanceBody.class);
    }

    /** Most instances have none, and are spared the parsing. */
    public static int inheritedPriority(InstanceRow row) {
        Parent parent = row.body().contains("\"priority\":") ? of(row).parent() : null;
        return parent == null ? 0 : parent.priority();
    }

    /** Text that is in the bodies of this instance's children, and of no others. */
    public static String namingParent(String id) {
        return "\"instanceId\":" + Json.write(id) + ",";
    }

    public InstanceBody failedWith(@Nullable String code) {
        return new InstanceBody(eventsSince, holdsBusinessKey, parent, trace, code, restartOf);
    }
}
