package dev.sluice.rabbitmq;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Event;
import dev.sluice.Limits;
import dev.sluice.SluiceException;
import dev.sluice.cloudevents.internal.EventMapping;
import dev.sluice.cloudevents.internal.IncomingEvents;
import dev.sluice.cloudevents.internal.IncomingEvents.Incoming;
import dev.sluice.cloudevents.internal.TraceHeaders;
import io.opentelemetry.context.Context;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes an event of a message. */
record MessageReader(String queue, EventMapping mapping) {
    /** The two prefixes of the AMQP binding, and those of HTTP and Kafka, which bridges pass on. */
    private static final Pattern ATTRIBUTE = Pattern.compile("(?i)(?:cloudEvents[_:]|ce[-_])(.+)");

    /** Throws {@link SluiceException} if the message is unreadable. */
    Incoming read(Message message) {
        int mostBytes = mapping.limits().get(Limits.Name.INSTANCE_VARIABLES_BYTES);
        if (message.body().length > mostBytes) {
            throw new SluiceException(
                    SluiceException.Code.TOO_LARGE,
                    "The body has " + message.body().length + " bytes, but the limit INSTANCE_VARIABLES_BYTES is "
                            + mostBytes);
        }
        Incoming incoming = inItsForm(message, IncomingEvents.parse(message.body()));
        return message.header(TraceHeaders.PARENT) == null
                ? incoming
                : new Incoming(incoming.event(), TraceHeaders.contextOf(message::header));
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
        Event event = mapping.eventOf(IncomingEvents.plain(body), typeOf(message), message.id(), null);
        return new Incoming(event.source("rabbitmq:" + queue), Context.root());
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

    private static String typeOf(Message message) {
        String type = message.properties().getType();
        return type == null || type.isEmpty() ? message.routingKey() : type;
    }
}
