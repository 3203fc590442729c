package dev.sluice.internal.state;

import org.jspecify.annotations.Nullable;

/**
 * An event on its way in.
 *
 * @param data JSON text
 * @param repeatable its sender chose the id, and so may send it again
 */
public record SentEvent(
        String id,
        String source,
        boolean repeatable,
        String type,
        @Nullable String key,
        String data,
        long timeToLiveMillis) {}
