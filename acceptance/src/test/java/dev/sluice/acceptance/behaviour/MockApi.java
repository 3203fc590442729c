package dev.sluice.acceptance.behaviour;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** A server on loopback that records what it is sent, and answers as it is told. */
final class MockApi implements AutoCloseable {
    private final HttpServer server;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final Queue<Reply> replies = new ConcurrentLinkedQueue<>();
    final List<Seen> seen = new CopyOnWriteArrayList<>();

    /** {@code body} has a character for each byte. */
    record Seen(String method, String target, Headers headers, String body) {
        String header(String name) {
            return headers.getFirst(name);
        }
    }

    /** A status of 0 never answers. */
    private record Reply(int status, ByteBuffer body, List<String> headers) {}

    MockApi() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.setExecutor(threads);
        server.start();
    }

    String address() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    String url() {
        return "http://" + address();
    }

    /** Queues an answer, with headers written as {@code Name: value}. Past the last, it answers 204. */
    MockApi reply(int status, byte[] body, String... headers) {
        replies.add(new Reply(status, ByteBuffer.wrap(body), List.of(headers)));
        return this;
    }

    MockApi json(int status, String body, String... headers) {
        return reply(
                status,
                body.getBytes(StandardCharsets.UTF_8),
                Stream.concat(Stream.of("Content-Type: application/json"), Stream.of(headers))
                        .toArray(String[]::new));
    }

    MockApi hang() {
        return reply(0, new byte[0]);
    }

    private void answer(HttpExchange exchange) throws IOException {
        Reply reply = Objects.requireNonNullElse(replies.poll(), new Reply(204, ByteBuffer.allocate(0), List.of()));
        seen.add(new Seen(
                exchange.getRequestMethod(),
                exchange.getRequestURI().toString(),
                exchange.getRequestHeaders(),
                new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.ISO_8859_1)));
        if (reply.status() == 0) {
            return;
        }
        try (exchange) {
            reply.headers()
                    .forEach(header ->
                            exchange.getResponseHeaders().add(header.split(": ", 2)[0], header.split(": ", 2)[1]));
            byte[] body = new byte[reply.body().remaining()];
            reply.body().get(body);
            exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
            if (body.length > 0) {
                exchange.getResponseBody().write(body);
            }
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
