package dev.sluice.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.FlowFile;
import dev.sluice.server.wire.Wire;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A request to the API, in which users' text is always encoded. */
final class Call {
    private final String method;
    private final String path;
    private final Map<String, String> query = new LinkedHashMap<>();
    private final Map<String, Object> fields = new LinkedHashMap<>();
    private @Nullable FlowFile file;

    private Call(String method, String... segments) {
        this.method = method;
        this.path = Arrays.stream(segments).map(Call::encode).collect(Collectors.joining("/", "/api/v1/", ""));
    }

    static Call get(String... segments) {
        return new Call("GET", segments);
    }

    static Call post(String... segments) {
        return new Call("POST", segments);
    }

    static Call patch(String... segments) {
        return new Call("PATCH", segments);
    }

    static Call delete(String... segments) {
        return new Call("DELETE", segments);
    }

    /** Adds a parameter, unless it is null. */
    Call query(String name, @Nullable Object value) {
        if (value != null) {
            query.put(name, value.toString());
        }
        return this;
    }

    /** Adds a field to the body, unless it is null. */
    Call field(String name, @Nullable Object value) {
        if (value != null) {
            fields.put(name, value);
        }
        return this;
    }

    /** Adds a filter where this kind of request has them: a GET in its query, a search in its body. */
    Call filter(String name, @Nullable Object value) {
        return method.equals("GET") ? query(name, value) : field(name, value);
    }

    Call file(FlowFile flow) {
        this.file = flow;
        return this;
    }

    /** What messages call the flow that is sent. */
    String source() {
        return file == null ? "flow" : file.name();
    }

    HttpRequest.Builder to(String server) {
        String parameters = query.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + encode(entry.getValue()))
                .collect(Collectors.joining("&"));
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(server + path + (parameters.isEmpty() ? "" : "?" + parameters)));
        if (file != null) {
            return request.header("Content-Type", "application/yaml")
                    .method(method, HttpRequest.BodyPublishers.ofByteArray(file.content()));
        }
        return request.header("Content-Type", "application/json")
                .method(
                        method,
                        fields.isEmpty()
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofString(Wire.write(fields)));
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
