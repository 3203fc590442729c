package dev.sluice.internal.state;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.row.Document;

/** An event in the inbox. It counts until its flow's running time reaches {@code liveUntil}. */
public record KeptEvent(String flow, SentEvent event, long acceptedAt, long liveUntil) {
    public static KeptEvent of(Document document) {
        return Json.read(document.body(), KeptEvent.class);
    }
}
