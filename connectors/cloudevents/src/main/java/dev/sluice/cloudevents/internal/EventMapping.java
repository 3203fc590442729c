package dev.sluice.cloudevents.internal;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.Event;
import dev.sluice.Limits;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.expression.Values;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes an event of a plain message, by expressions over its fields. What is null here is taken from the transport. */
public record EventMapping(
        @Nullable Value type,
        @Nullable Value key,
        @Nullable Value id,
        @Nullable Duration timeToLive,
        Limits limits) {

    public static Value compile(String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("Expected text, or an expression such as `= kind`");
        }
        return Values.of(TextNode.valueOf(text));
    }

    public static Value compileId(String text) {
        Value id = compile(text);
        if (id.isLiteral()) {
            throw new IllegalArgumentException(
                    "The id must be an expression, such as `= messageId`: with one id for all, only the first message would count");
        }
        return id;
    }

    public Event eventOf(@Nullable Object data, String ownType, @Nullable String ownId, @Nullable String ownKey) {
        Scope scope = new Fields(data instanceof Map<?, ?> fields ? fields : Map.of(), Instant.now(), limits);
        try {
            String givenId = id == null || id.evaluate(scope) == null ? ownId : Evaluate.key(id, scope);
            String givenKey = key == null ? ownKey : Evaluate.key(key, scope);
            Event event = Event.of(type == null ? ownType : Evaluate.text(type, scope))
                    // An id of our own at least makes it safe to send again after a commit whose outcome is unknown.
                    .id(givenId == null ? UUID.randomUUID().toString() : givenId)
                    .data(data);
            event = givenKey == null ? event : event.key(givenKey);
            return timeToLive == null ? event : event.timeToLive(timeToLive);
        } catch (ExpressionException e) {
            throw IncomingEvents.unreadable(String.valueOf(e.getMessage()));
        }
    }

    private record Fields(Map<?, ?> fields, Instant now, Limits limits) implements Scope {

        @Override
        public @Nullable Object variable(String name) {
            return fields.get(name);
        }

        @Override
        public Set<String> variableNames() {
            return fields.keySet().stream().map(String::valueOf).collect(Collectors.toSet());
        }

        @Override
        public ZoneId zone() {
            return ZoneOffset.UTC;
        }
    }
}
