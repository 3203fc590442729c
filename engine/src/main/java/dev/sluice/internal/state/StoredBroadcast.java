package dev.sluice.internal.state;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.row.Document;

/**
 * A broadcast that has yet to reach all the waits of a flow.
 *
 * @param generation the flow's when it was sent, which orders broadcasts of different types
 */
public record StoredBroadcast(long generation, SentEvent event) {

    public static StoredBroadcast of(Document document) {
        return Json.read(document.body(), StoredBroadcast.class);
    }
}
