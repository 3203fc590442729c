package dev.sluice.dapr.internal;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.internal.json.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** The HTTP port that the sidecar calls, as its {@code --app-port}: for subscriptions and the actor. */
public final class AppChannel implements AutoCloseable {

    /** Dapr's own default. */
    private static final int MOST_BODY_BYTES = 4 << 20;

    private static final int MOST_CALLS = 256;
    private static final int SECONDS_TO_FINISH = 1;

    record Reply(int status, @Nullable Object body) {

        static Reply ok(@Nullable Object body) {
            return new Reply(200, body);
        }

        static Reply failure(int status, String detail) {
            return new Reply(status, Map.of("detail", detail));
        }
    }

    private final Sluice sluice;
    private final ApiToken token;
    private final Map<String, TopicSource> sources;
    private final @Nullable FlowActor actor;
    private final Semaphore bytesLeft = new Semaphore(MOST_BODY_BYTES, true);
    private final HttpServer server;

    public AppChannel(
            Sluice sluice,
            InetSocketAddress address,
            ApiToken token,
            Map<String, TopicSource> sources,
            boolean hostsActor)
            throws IOException {
        this.sluice = sluice;
        this.token = token;
        this.sources = sources;
        this.actor = hostsActor ? new FlowActor(sluice.actingAs(ApiToken.AUTHOR).flows()) : null;
        server = HttpServer.create(address, 0, "/", this::exchange);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.start();
    }

    public int port() {
        return server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(SECONDS_TO_FINISH);
    }

    private void exchange(HttpExchange exchange) throws IOException {
        try (exchange) {
            Reply reply = reply(exchange);
            byte[] body = Json.write(reply.body()).getBytes(StandardCharsets.UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(reply.status(), body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Reply reply(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        if (path.equals("/healthz")) {
            return sluice.isReady() ? Reply.ok(Map.of()) : Reply.failure(503, "The store is away");
        } else if (!token.matches(exchange.getRequestHeaders().getFirst(ApiToken.HEADER))) {
            return Reply.failure(401, "Set the sidecar's APP_API_TOKEN to Sluice's dapr.appToken");
        }
        List<String> segments = List.of(path.substring(1).split("/", -1));
        int share = shareOf(exchange);
        bytesLeft.acquireUninterruptibly(share);
        try {
            byte[] body = exchange.getRequestBody().readNBytes(MOST_BODY_BYTES + 1);
            if (body.length <= MOST_BODY_BYTES) {
                return route(exchange.getRequestMethod(), segments, body);
            }
            exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
            TopicSource source = segments.getFirst().equals("events") ? sources.get(segments.getLast()) : null;
            // After a 413 the sidecar would deliver it again, for ever.
            return source != null
                    ? Reply.ok(Map.of("status", source.verdictOn(SluiceException.Code.TOO_LARGE)))
                    : Reply.failure(413, "The body is larger than " + MOST_BODY_BYTES + " bytes");
        } finally {
            bytesLeft.release(share);
        }
    }

    /** JSON in memory can be some tens of times the size of its text, so calls at once have one body's worth between them. */
    private static int shareOf(HttpExchange exchange) {
        Headers headers = exchange.getRequestHeaders();
        long declared = headers.containsKey("Transfer-Encoding")
                ? MOST_BODY_BYTES
                : Long.parseLong(Objects.requireNonNullElse(headers.getFirst("Content-Length"), "0"));
        return Math.clamp(declared, MOST_BODY_BYTES / MOST_CALLS, MOST_BODY_BYTES);
    }

    private Reply route(String method, List<String> path, byte[] body) {
        String call = method + " " + path.getFirst();
        if (call.equals("GET dapr") && path.getLast().equals("subscribe")) {
            return Reply.ok(sources.entrySet().stream()
                    .map(source -> source.getValue().subscription("/events/" + source.getKey()))
                    .toList());
        } else if (call.equals("GET dapr") && path.getLast().equals("config")) {
            return Reply.ok(Map.of("entities", actor == null ? List.of() : List.of(FlowActor.TYPE)));
        } else if (call.equals("POST events")) {
            TopicSource source = sources.get(path.getLast());
            // A 404 would have the sidecar drop the message.
            return Reply.ok(Map.of("status", source == null ? TopicSource.Verdict.RETRY : source.take(body)));
        } else if (actor != null && path.size() >= 3 && path.subList(0, 2).equals(List.of("actors", FlowActor.TYPE))) {
            if (method.equals("DELETE") && path.size() == 3) {
                return Reply.ok(null);
            } else if (method.equals("PUT") && path.size() == 5 && path.get(3).equals("method")) {
                return actor.call(path.get(2), path.get(4), body);
            }
        }
        return Reply.failure(404, "There is no such route");
    }
}
