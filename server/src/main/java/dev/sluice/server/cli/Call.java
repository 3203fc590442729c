package dev.sluice.server.cli;

import dev.sluice.FlowFile;
import dev.sluice.SluiceException;
import dev.sluice.server.wire.Wire;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hc.core5.net.URIBuilder;
import org.jspecify.annotations.Nullable;

/** A request to the API, in which users' text is always encoded. */
final class Call {
    private final String method;
    private final URIBuilder target;
    private final Map<String, Object> fields = new LinkedHashMap<>();
    private final Map<String, String> headers = new LinkedHashMap<>();
    private @Nullable FlowFile file;

    private Call(String method, String... segments) {
        // A server drops such a segment and takes what is left for another route: incidents//retry retries them all.
        if (!Collections.disjoint(List.of(segments), List.of("", ".", ".."))) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST, "An id, key or name cannot be empty, '.' or '..'");
        }
        this.method = method;
        this.target = new URIBuilder().setPath("/api/v1").appendPathSegments(segments);
    }

    static Call get(String... segments) {
        return new Call("GET", segments);
    }

    static Call post(String... segments) {
        return new Call("POST", segments);
    }

    static Call put(String... segments) {
        return new Call("PUT", segments);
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
            target.setParameter(name, value.toString());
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

    Call header(String name, String value) {
        headers.put(name, value);
        return this;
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
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(server + target));
        headers.forEach(request::header);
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
}
