package dev.sluice.internal.state;

import dev.sluice.internal.store.row.Document;

/**
 * Says that a flow cares for a type of event.
 *
 * @param isConfined the latest version that cares was published by a confined caller
 */
public record EventRoute(String flow, boolean isConfined) {
    private static final String CONFINED = "/confined";

    public static EventRoute of(Document document) {
        return new EventRoute(
                document.body().replace(CONFINED, ""), document.body().endsWith(CONFINED));
    }

    public Document forType(String eventType) {
        return new Document(Names.within(Names.routes(eventType), flow), 1, null, isConfined ? flow + CONFINED : flow);
    }
}
