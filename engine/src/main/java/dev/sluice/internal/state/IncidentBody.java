package dev.sluice.internal.state;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.row.IncidentRow;
import org.jspecify.annotations.Nullable;

/** Why an incident opened, and the task that stands still. {@code error} is an uncaught business error's code. */
public record IncidentBody(
        String taskId, String message, @Nullable String error) {
    public static IncidentBody of(IncidentRow row) {
        return Json.read(row.body(), IncidentBody.class);
    }
}
