package dev.sluice.internal.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * An event on its way in.
 *
 * @param data JSON text
 * @param repeatable its sender chose the id, and so may send it again
 * @param by its sender, if known
 * @param broadcast it is for every wait and trigger of its type
 */
public record SentEvent(
        String id,
        String source,
        boolean repeatable,
        String type,
        @Nullable String key,
        String data,
        long timeToLiveMillis,
        @Nullable String by,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean broadcast) {
    public SentEvent withData(String newData) {
        return new SentEvent(id, source, repeatable, type, key, newData, timeToLiveMillis, by, broadcast);
    }

    /** As it is when it is sent to one instance. */
    public SentEvent neverExpiring() {
        return new SentEvent(id, source, repeatable, type, key, data, Long.MAX_VALUE, by, broadcast);
    }

    public SentEvent asRepeatable() {
        return new SentEvent(id, source, true, type, key, data, timeToLiveMillis, by, broadcast);
    }
}
