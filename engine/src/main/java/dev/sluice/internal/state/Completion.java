package dev.sluice.internal.state;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.row.Document;
import org.jspecify.annotations.Nullable;

/**
 * The receipt of a task that has been completed.
 *
 * @param digest by which a repeat is known
 * @param flow empty in a receipt of release 0.1.0
 * @param asked set for a guarded task, whose other candidates are told who it was {@code by}
 */
public record Completion(
        String digest,
        String flow,
        @Nullable String by,
        @Nullable Asked asked) {
    public static Completion of(Document receipt) {
        return receipt.body().startsWith("{")
                ? Json.read(receipt.body(), Completion.class)
                : new Completion(receipt.body(), "", null, null);
    }
}
