package dev.sluice.cloudevents.internal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.Event;
import dev.sluice.SluiceException;
import dev.sluice.internal.expression.Span;
import dev.sluice.internal.json.Json;
import io.cloudevents.CloudEvent;
import io.cloudevents.CloudEventData;
import io.cloudevents.SpecVersion;
import io.cloudevents.core.builder.CloudEventBuilder;
import io.cloudevents.jackson.JsonCloudEventData;
import io.cloudevents.jackson.JsonFormat;
import io.cloudevents.rw.CloudEventRWException;
import io.opentelemetry.context.Context;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads CloudEvents. The {@code subject} is the key, and the extensions are {@code ttl} and {@code broadcast}. */
public final class IncomingEvents {
    /** The SDK's own mapper would read decimals as doubles. */
    private static final ObjectMapper MAPPER = Json.MAPPER
            .copy()
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
            .registerModule(JsonFormat.getCloudEventJacksonModule());

    private static final Pattern JSON_TYPE = Pattern.compile("(?is)\\s*[^/;]+/([^;]*\\+)?json\\s*(;.*)?");

    static {
        MAPPER.getFactory()
                .setStreamReadConstraints(MAPPER.getFactory()
                        .streamReadConstraints()
                        .rebuild()
                        .maxTokenCount(Json.MOST_TOKENS)
                        .build());
    }

    /** An event, and the W3C trace context that came with it. */
    public record Incoming(Event event, Context trace) {}

    private IncomingEvents() {}

    /** Whether the content type promises a CloudEvent in structured mode. A batch is refused. */
    public static boolean isStructured(@Nullable String contentType) {
        String type = contentType == null ? "" : contentType.strip().toLowerCase(Locale.ROOT);
        if (type.startsWith("application/cloudevents-batch")) {
            throw unreadable("Batches of CloudEvents are not taken: send each by itself");
        }
        return type.startsWith("application/cloudevents");
    }

    public static Incoming structured(JsonNode body) {
        if (!(body instanceof ObjectNode event)) {
            throw unreadable("A CloudEvent in structured mode must be a JSON object");
        }
        try {
            return toEvent(MAPPER.treeToValue(asTheSdkReads(event), CloudEvent.class));
        } catch (JsonProcessingException e) {
            throw malformed(e.getOriginalMessage());
        } catch (CloudEventRWException | IllegalArgumentException | IllegalStateException e) {
            throw malformed(e.getMessage());
        }
    }

    /** By the JSON format a null is no value, and any {@code +json} type is JSON. The SDK knows only some such types. */
    private static ObjectNode asTheSdkReads(ObjectNode event) {
        ObjectNode copy = event.objectNode().<ObjectNode>setAll(event).removeNulls();
        if (JSON_TYPE.matcher(event.path("datacontenttype").asText()).matches()
                || event.path("data").isContainerNode()) {
            copy.remove("datacontenttype");
        }
        return copy;
    }

    /** {@code attributes} are named in lower case, without the transport's prefix. */
    public static Incoming binary(Map<String, String> attributes, JsonNode data) {
        try {
            CloudEventBuilder builder =
                    CloudEventBuilder.fromSpecVersion(SpecVersion.parse(attributes.getOrDefault("specversion", "")));
            attributes.forEach((name, value) -> {
                if (!name.equals("specversion")) {
                    builder.withContextAttribute(name, value);
                }
            });
            return toEvent(builder.withData(JsonCloudEventData.wrap(data)).build());
        } catch (CloudEventRWException | IllegalArgumentException | IllegalStateException e) {
            throw malformed(e.getMessage());
        }
    }

    /** Gives a missing node if there is nothing but white space. */
    public static JsonNode parse(byte[] json) {
        try {
            return MAPPER.readTree(json);
        } catch (JsonProcessingException e) {
            throw unreadable("The data is not JSON: " + e.getOriginalMessage());
        } catch (IOException | NumberFormatException e) {
            throw unreadable("The data is not JSON: " + e.getMessage());
        }
    }

    /** Gives the plain value, with every digit. */
    public static @Nullable Object plain(JsonNode json) {
        return json.isMissingNode() ? null : Json.untree(json);
    }

    public static SluiceException unreadable(String reason) {
        return new SluiceException(SluiceException.Code.BAD_REQUEST, reason);
    }

    private static Incoming toEvent(CloudEvent cloud) {
        Event event = Event.of(cloud.getType())
                .id(cloud.getId())
                .source(cloud.getSource().toString())
                .data(dataOf(cloud.getData()));
        if (cloud.getSubject() != null) {
            event = event.key(cloud.getSubject());
        }
        Object ttl = cloud.getExtension("ttl");
        if (ttl != null) {
            event = event.timeToLive(Span.parse(ttl.toString()).toDuration());
        }
        return new Incoming(
                event.broadcast(isBroadcast(cloud.getExtension("broadcast"))),
                TraceHeaders.contextOf(name -> cloud.getExtension(name) instanceof String text ? text : null));
    }

    /** In binary mode it comes as text. */
    private static boolean isBroadcast(@Nullable Object extension) {
        return switch (Objects.toString(extension, "false").toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw malformed("the extension broadcast must be true or false");
        };
    }

    private static @Nullable Object dataOf(@Nullable CloudEventData data) {
        return switch (data) {
            case null -> null;
            case JsonCloudEventData json -> plain(json.getNode());
            default -> plain(parse(data.toBytes()));
        };
    }

    private static SluiceException malformed(@Nullable String reason) {
        return unreadable("The CloudEvent is malformed: " + reason);
    }
}
