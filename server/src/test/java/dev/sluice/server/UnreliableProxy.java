package dev.sluice.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Passes POSTs on to a server, unless a test has it do worse. */
final class UnreliableProxy implements AutoCloseable {
    enum Fate {
        PASS,
        /** Answers as a proxy does whose server is away. */
        BAD_GATEWAY,
        /** Answers as a node of release 0.1.0 does to an exchange. */
        OLD_NODE,
        FAULT,
        /** Passes it on, and hangs up without the answer. */
        LOSE_ANSWER
    }

    /** Is given the body of each request. */
    volatile Function<String, Fate> fate = body -> Fate.PASS;

    private final HttpServer listener =
            HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    UnreliableProxy(String server) throws IOException {
        listener.setExecutor(
                Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory()));
        listener.createContext("/", exchange -> {
            try (exchange) {
                serve(server, exchange);
            }
        });
        listener.start();
    }

    String url() {
        return "http://127.0.0.1:" + listener.getAddress().getPort();
    }

    @Override
    public void close() {
        listener.stop(0);
    }

    private void serve(String server, HttpExchange exchange) throws IOException {
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        Fate chosen = fate.apply(body);
        if (chosen == Fate.BAD_GATEWAY) {
            exchange.sendResponseHeaders(502, -1);
            return;
        } else if (chosen == Fate.OLD_NODE || chosen == Fate.FAULT) {
            exchange.getResponseHeaders().set("Content-Type", "application/problem+json");
            exchange.sendResponseHeaders(chosen == Fate.FAULT ? 500 : 405, 0);
            exchange.getResponseBody().write("{\"code\": \"other\", \"detail\": \"No\"}".getBytes(UTF_8));
            return;
        }
        HttpRequest request = HttpRequest.newBuilder(URI.create(server + exchange.getRequestURI()))
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        HttpResponse<byte[]> answer =
                http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray()).join();
        if (chosen == Fate.PASS) {
            exchange.getResponseHeaders().put("Content-Type", answer.headers().allValues("Content-Type"));
            exchange.sendResponseHeaders(answer.statusCode(), answer.body().length);
            exchange.getResponseBody().write(answer.body());
        }
    }
}
