package dev.sluice.server.wire;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.Event;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Code;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An event in a request: in Sluice's own form, or a CloudEvent. */
public sealed interface EventBody {
    Event toEvent();

    /** Reads either form, and a CloudEvent in binary mode if the headers say so. */
    static EventBody read(JsonNode body, Function<String, @Nullable String> header) {
        if (header.apply("ce-specversion") != null) {
            ObjectNode event = Wire.MAPPER.createObjectNode();
            RequestJson.fieldsOf(CloudEvent.class).forEach(name -> event.put(name, header.apply("ce-" + name)));
            return RequestJson.bind(event.set("data", body.isMissingNode() ? null : body), CloudEvent.class);
        }
        if (body instanceof ObjectNode event && event.has("specversion")) {
            if (event.has("data_base64")) {
                throw new SluiceException(
                        Code.BAD_REQUEST, "An event's data is JSON: send it as 'data', not 'data_base64'");
            }
            return RequestJson.bind(event.retain(RequestJson.fieldsOf(CloudEvent.class)), CloudEvent.class);
        }
        return RequestJson.bind(body, PlainEvent.class);
    }

    record PlainEvent(
            String type,
            @Nullable Key key,
            @Nullable Object data,
            @Nullable Key id,
            @Nullable Duration ttl) implements EventBody {
        @Override
        public Event toEvent() {
            Event event = Event.of(type).data(data);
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
            Key id,
            @Nullable Key subject,
            @Nullable Object data,
            @Nullable Duration ttl)
            implements EventBody {
        @Override
        public Event toEvent() {
            return new PlainEvent(type, subject, data, id, ttl).toEvent().source(source);
        }
    }
}
