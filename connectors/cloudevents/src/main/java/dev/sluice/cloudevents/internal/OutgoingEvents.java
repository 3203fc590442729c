package dev.sluice.cloudevents.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.OutgoingEvent;
import dev.sluice.internal.json.Json;
import io.cloudevents.core.builder.CloudEventBuilder;
import io.cloudevents.jackson.JsonFormat;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.UUID;

/** Writes what sinks send: CloudEvents 1.0 in structured mode. */
public final class OutgoingEvents {
    public static final String CONTENT_TYPE = JsonFormat.CONTENT_TYPE;

    private static final ObjectMapper MAPPER =
            Json.MAPPER.copy().registerModule(JsonFormat.getCloudEventJacksonModule());

    private OutgoingEvents() {}

    public static byte[] structured(OutgoingEvent event) throws JsonProcessingException {
        CloudEventBuilder cloud = CloudEventBuilder.v1()
                .withId(event.id())
                .withType(event.type())
                .withSource(URI.create("/sluice/flows/" + URLEncoder.encode(event.flow(), StandardCharsets.UTF_8)))
                .withTime(event.time().atOffset(ZoneOffset.UTC))
                .withSubject(event.key())
                .withExtension("flow", event.flow());
        Optional.ofNullable(event.instanceId()).ifPresent(id -> cloud.withExtension("instanceid", id));
        Optional.ofNullable(event.step()).ifPresent(step -> cloud.withExtension("step", step));
        TraceHeaders.of(event).forEach(cloud::withExtension);
        if (event.data() != null) {
            cloud.withData("application/json", MAPPER.writeValueAsBytes(event.data()));
        }
        return MAPPER.writeValueAsBytes(cloud.build());
    }

    /** An id that any header can hold, and the same at each delivery. The event's own may be long, and in any script. */
    public static String transportId(OutgoingEvent event) {
        return UUID.nameUUIDFromBytes((event.flow() + "/" + event.id()).getBytes(StandardCharsets.UTF_8))
                .toString();
    }
}
