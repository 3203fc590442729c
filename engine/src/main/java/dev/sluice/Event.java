package dev.sluice;

import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An event to send. Each method gives a changed copy. */
public final class Event {
    private final String type;
    private @Nullable String key;
    private @Nullable Object data;
    private @Nullable String id;
    private String source = "";
    private Duration timeToLive = Duration.ofHours(1);
    private boolean broadcast;

    private Event(String type) {
        this.type = type;
    }

    public static Event of(String type) {
        return new Event(type);
    }

    public String type() {
        return type;
    }

    public Event key(String key) {
        return copy(event -> event.key = key);
    }

    public @Nullable String key() {
        return key;
    }

    public Event data(@Nullable Object data) {
        return copy(event -> event.data = data);
    }

    public @Nullable Object data() {
        return data;
    }

    /** Makes the event safe to repeat: a flow ignores an id that it has accepted from the same source within 7 days. */
    public Event id(String id) {
        return copy(event -> event.id = id);
    }

    public @Nullable String id() {
        return id;
    }

    public Event source(String source) {
        return copy(event -> event.source = source);
    }

    public String source() {
        return source;
    }

    /** Sets how long it is kept for a wait to come; an hour by default. */
    public Event timeToLive(Duration timeToLive) {
        return copy(event -> event.timeToLive = timeToLive);
    }

    public Duration timeToLive() {
        return timeToLive;
    }

    /**
     * Has it reach every wait for its type that is open when it is sent, whatever their keys, and every trigger. It is not
     * kept for waits that begin later.
     */
    public Event broadcast(boolean broadcast) {
        return copy(event -> event.broadcast = broadcast);
    }

    public boolean isBroadcast() {
        return broadcast;
    }

    private Event copy(Consumer<Event> change) {
        Event copy = new Event(type);
        copy.key = key;
        copy.data = data;
        copy.id = id;
        copy.source = source;
        copy.timeToLive = timeToLive;
        copy.broadcast = broadcast;
        change.accept(copy);
        return copy;
    }
}
