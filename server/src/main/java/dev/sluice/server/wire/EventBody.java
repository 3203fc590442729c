package dev.sluice.server.wire;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Event;
import dev.sluice.cloudevents.internal.IncomingEvents;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An event in a request: in Sluice's own form, or a CloudEvent. */
public sealed interface EventBody {
    Event toEvent();

    /** Reads either form. {@code attributes} are the {@code ce-} headers, which a CloudEvent has in binary mode. */
    static EventBody read(JsonNode body, @Nullable String contentType, Map<String, String> attributes) {
        boolean structured = IncomingEvents.isStructured(contentType);
        if (!structured && attributes.containsKey("specversion")) {
            return CloudEvent.of(IncomingEvents.binary(attributes, body).event());
        }
        return structured || body.has("specversion")
                ? CloudEvent.of(IncomingEvents.structured(body).event())
                : RequestJson.bind(body, PlainEvent.class);
    }

    record PlainEvent(
            String type,
            @Nullable Key key,
            @Nullable Object data,
            @Nullable Key id,
            @Nullable Duration ttl,
            @Nullable Boolean broadcast)
            implements EventBody {
        @Override
        public Event toEvent() {
            Event event = Event.of(type).data(data).broadcast(Boolean.TRUE.equals(broadcast));
            event = key == null ? event : event.key(key.text());
            event = id == null ? event : event.id(id.text());
            return ttl == null ? event : event.timeToLive(ttl);
        }
    }

    /** The attributes that Sluice reads. A CloudEvent may have any others. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    record CloudEvent(
            String specversion,
            String type,
            String source,
            String id,
            @Nullable String subject,
            @Nullable Object data,
            @Nullable Duration ttl,
            @Nullable Boolean broadcast)
            implements EventBody {
        static CloudEvent of(Event read) {
            return new CloudEvent(
                    "1.0",
                    read.type(),
                    read.source(),
                    Objects.requireNonNull(read.id()),
                    read.key(),
                    read.data(),
                    read.timeToLive(),
                    read.isBroadcast());
        }

        @Override
        public Event toEvent() {
            return new PlainEvent(type, subject == null ? null : new Key(subject), data, new Key(id), ttl, broadcast)
                    .toEvent()
                    .source(source);
        }
    }
}
