package dev.sluice.rabbitmq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.Event;
import dev.sluice.Limits;
import dev.sluice.SluiceException;
import dev.sluice.cloudevents.internal.IncomingEvents;
import dev.sluice.cloudevents.internal.IncomingEvents.Incoming;
import dev.sluice.cloudevents.internal.TraceParents;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.expression.Values;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes an event of a message. */
record MessageReader(
        String queue,
        @Nullable Value type,
        @Nullable Value key,
        @Nullable Value id,
        @Nullable Duration timeToLive,
        Limits limits) {
    /** The two prefixes of the AMQP binding, and those of HTTP and Kafka, which bridges pass on. */
    private static final Pattern ATTRIBUTE = Pattern.compile("(?i)(?:cloudEvents[_:]|ce[-_])(.+)");

    static Value compile(String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("Expected text, or an expression such as `= kind`");
        }
        return Values.of(TextNode.valueOf(text));
    }

    /** Throws {@link SluiceException} if the message is unreadable. */
    Incoming read(Message message) {
        int mostBytes = limits.get(Limits.Name.INSTANCE_VARIABLES_BYTES);
        if (message.body().length > mostBytes) {
            throw new SluiceException(
                    SluiceException.Code.TOO_LARGE,
                    "The body has " + message.body().length + " bytes, but the limit INSTANCE_VARIABLES_BYTES is "
                            + mostBytes);
        }
        Incoming incoming = inItsForm(message, IncomingEvents.parse(message.body()));
        String trace = message.header(TraceParents.HEADER);
        return trace == null ? incoming : new Incoming(incoming.event(), trace);
    }

    private Incoming inItsForm(Message message, JsonNode body) {
        if (IncomingEvents.isStructured(message.properties().getContentType())) {
            return IncomingEvents.structured(body);
        }
        Map<String, String> attributes = attributesOf(message);
        if (attributes.containsKey("specversion")) {
            return IncomingEvents.binary(attributes, body);
        } else if (body.has("specversion")) {
            return IncomingEvents.structured(body);
        } else if (body.isMissingNode()) {
            throw IncomingEvents.unreadable("The body is empty; an event without data is sent as {}");
        }
        try {
            return new Incoming(plain(message, IncomingEvents.plain(body)), null);
        } catch (ExpressionException e) {
            throw IncomingEvents.unreadable(String.valueOf(e.getMessage()));
        }
    }

    private static Map<String, String> attributesOf(Message message) {
        Map<String, String> attributes = new HashMap<>();
        for (String name : message.headerNames()) {
            Matcher attribute = ATTRIBUTE.matcher(name);
            String value = attribute.matches() ? message.header(name) : null;
            if (value != null) {
                attributes.put(attribute.group(1).toLowerCase(Locale.ROOT), value);
            }
        }
        return attributes;
    }

    private Event plain(Message message, @Nullable Object data) throws ExpressionException {
        Scope scope = new Fields(data instanceof Map<?, ?> fields ? fields : Map.of(), Instant.now(), limits);
        String givenId = id == null || id.evaluate(scope) == null ? message.id() : Evaluate.key(id, scope);
        Event event = Event.of(type == null ? typeOf(message) : Evaluate.text(type, scope))
                .source("rabbitmq:" + queue)
                // An id of our own at least makes it safe to send again after a commit whose outcome is unknown.
                .id(givenId == null ? UUID.randomUUID().toString() : givenId)
                .data(data);
        event = key == null ? event : event.key(Evaluate.key(key, scope));
        return timeToLive == null ? event : event.timeToLive(timeToLive);
    }

    private static String typeOf(Message message) {
        String type = message.properties().getType();
        return type == null || type.isEmpty() ? message.routingKey() : type;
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
