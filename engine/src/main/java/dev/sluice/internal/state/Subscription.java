package dev.sluice.internal.state;

import org.jspecify.annotations.Nullable;

/**
 * One event that a visit waits for.
 *
 * @param catchId {@link TimerState#OWN} for a {@code receive} step's own event
 * @param source the text that it was computed from, by which migration knows whether it has changed
 * @param key null if only events sent to the instance reach it
 * @param oneOfList its key was an item of a list
 */
public record Subscription(
        int number,
        String catchId,
        String source,
        String type,
        @Nullable String key,
        long notBefore,
        boolean oneOfList) {
    /** Whether an event that was sent to the instance is for this. */
    public boolean takes(SentEvent event) {
        return type.equals(event.type())
                && (key == null || event.key() == null || event.broadcast() || key.equals(event.key()));
    }

    public Subscription numbered(int newNumber, @Nullable String newKey) {
        return new Subscription(newNumber, catchId, source, type, newKey, notBefore, oneOfList);
    }
}
