package dev.sluice.server.http;

import dev.sluice.server.wire.ProblemDocument;
import io.netty.util.NetUtil;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.HttpHeaders;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/** The checks that every request meets before any route. */
@Singleton
final class Gate {
    /** Before all of Quarkus's own handlers. */
    static final int FIRST = Integer.MIN_VALUE;

    static final String HEALTH = "/q/health(/live|/ready)?";

    /** The router drops such a segment and takes the rest for another route: {@code incidents//retry} retries them all. */
    private static final Pattern MISSING_NAME = Pattern.compile("/api/v1/+[^/].*/(/|(\\.|%2[eE]){1,2}(/|$))");

    private static final String ENDING = "sluice.ending";

    private final Node node;
    private final Shutdown shutdown;
    private final Rooms rooms;

    Gate(Node node, Shutdown shutdown, Rooms rooms) {
        this.node = node;
        this.shutdown = shutdown;
        this.rooms = rooms;
    }

    void install(@Observes Router router) {
        router.route().order(FIRST).handler(this::check).failureHandler(Gate::failed);
    }

    private void check(RoutingContext exchange) {
        exchange.response().putHeader("X-Content-Type-Options", "nosniff");
        Optional<ProblemDocument> refusal = refusal(exchange.request());
        if (refusal.isPresent()) {
            refuse(exchange, refusal.get());
            return;
        }
        CompletableFuture<Void> ending = new CompletableFuture<>();
        exchange.put(ENDING, ending).addEndHandler(ended -> ending.complete(null));
        shutdown.admit(exchange);
        if (shutdown.hasBegun()) {
            refuse(exchange, Problems.of(503, "The server is shutting down"));
        } else if (exchange.request().path().matches(HEALTH)) {
            exchange.next();
        } else {
            rooms.enter(exchange).ifPresentOrElse(full -> refuse(exchange, Problems.of(503, full)), exchange::next);
        }
    }

    /** What is left of the body is dropped, so that a sender who does not read until it has written sees the answer. */
    static void refuse(RoutingContext exchange, ProblemDocument problem) {
        Problems.send(problem, exchange.response());
        exchange.request().resume();
    }

    /** Completes when the request has been answered, or its connection lost. Any thread may wait on it. */
    static CompletableFuture<Void> ending(RoutingContext exchange) {
        return exchange.get(ENDING);
    }

    private Optional<ProblemDocument> refusal(HttpServerRequest request) {
        try {
            new URI(request.uri());
        } catch (URISyntaxException e) {
            return Optional.of(Problems.of(
                    400, "The address must be percent-encoded: " + e.getReason() + " at index " + e.getIndex()));
        }
        if (MISSING_NAME.matcher(request.path()).find()) {
            return Optional.of(Problems.of(400, "An id, key or name in the address cannot be empty, '.' or '..'"));
        }
        HostAndPort host = request.authority();
        // A page that has pointed its own name at this machine passes the check of the origin, but not this one.
        if (node.tokens().wasOpen() && (host == null || !namesThisMachine(host.host()))) {
            return Optional.of(Problems.of(
                    403, "Until it has a token, this server answers only to localhost and loopback addresses"));
        }
        String origin = request.getHeader("Origin");
        if (origin != null && (host == null || !isSame(origin, host, request.isSSL()))) {
            return Optional.of(Problems.of(403, "Pages of another origin may not call this server"));
        }
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        if (length != null && Long.parseLong(length) > node.maxBodyBytes()) {
            return Optional.of(Problems.of(BodyReader.tooLarge(node)));
        }
        return Optional.empty();
    }

    private boolean namesThisMachine(String host) {
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        return literal != null
                ? literal.isLoopbackAddress()
                : host.equalsIgnoreCase("localhost") || host.equalsIgnoreCase(node.hostName());
    }

    private static boolean isSame(String origin, HostAndPort host, boolean hasTls) {
        String authority = host.port() < 0 ? host.host() : host.host() + ":" + host.port();
        return (!hasTls && origin.equalsIgnoreCase("http://" + authority))
                || origin.equalsIgnoreCase("https://" + authority);
    }

    private static void failed(RoutingContext exchange) {
        if (exchange.response().headWritten() || exchange.response().closed()) {
            exchange.response().reset();
            return;
        }
        int status = exchange.statusCode();
        Problems.send(
                status >= 500
                        ? Problems.logged(exchange.failure(), exchange.request())
                        : Problems.of(Math.max(status, 400), "The request's address or headers are malformed"),
                exchange.response());
    }
}
