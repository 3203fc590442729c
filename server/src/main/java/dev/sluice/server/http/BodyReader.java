package dev.sluice.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.FlowFile;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Code;
import dev.sluice.server.wire.EventBody;
import dev.sluice.server.wire.RequestJson;
import io.quarkus.vertx.http.runtime.CurrentVertxRequest;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.Provider;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

/** Reads bodies whatever their declared type, since {@code curl -d} calls everything a form. */
@Provider
@Consumes({MediaType.APPLICATION_JSON, MediaType.WILDCARD})
public final class BodyReader implements MessageBodyReader<Object> {
    private final Node node;
    private final BodyBudget budget;
    private final CurrentVertxRequest current;
    private final AtomicLong bytesOnDisk = new AtomicLong();

    BodyReader(Node node, BodyBudget budget, CurrentVertxRequest current) {
        this.node = node;
        this.budget = budget;
        this.current = current;
    }

    @Override
    public boolean isReadable(Class<?> type, Type generic, Annotation[] annotations, MediaType mediaType) {
        return type.isRecord() || type == FlowFile.class || type == EventBody.class;
    }

    @Override
    public Object readFrom(
            Class<Object> type,
            Type generic,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, String> headers,
            InputStream in) {

        byte[] body = read(in);
        if (generic == FlowFile.class) {
            return FlowFile.of("flow", body);
        }
        JsonNode json = RequestJson.parseBounded(body);
        return generic == EventBody.class
                ? EventBody.read(json, headers.getFirst("Content-Type"), cloudEventAttributes(headers))
                : RequestJson.bind(json, type);
    }

    private static Map<String, String> cloudEventAttributes(MultivaluedMap<String, String> headers) {
        Map<String, String> attributes = new HashMap<>();
        for (String header : headers.keySet()) {
            String name = header.toLowerCase(Locale.ROOT);
            if (name.startsWith("ce-")) {
                attributes.put(
                        name.substring("ce-".length()),
                        Objects.requireNonNull(HeaderText.decodeAttribute(name, headers.getFirst(header))));
            }
        }
        return attributes;
    }

    private byte[] read(InputStream in) {
        try (ArrivingBody body = new ArrivingBody(bytesOnDisk)) {
            long size = body.receive(in, node.maxBodyBytes());
            if (size > node.maxBodyBytes()) {
                throw tooLarge(node);
            }
            budget.reserve(current.getCurrent(), (int) size);
            return body.bytes();
        }
    }

    static SluiceException tooLarge(Node node) {
        return new SluiceException(
                Code.TOO_LARGE, "The body is larger than " + node.maxBodyBytes() + " bytes, the limit requestBytes");
    }
}
