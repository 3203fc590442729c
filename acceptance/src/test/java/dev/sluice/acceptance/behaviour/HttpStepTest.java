package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.Incident;
import dev.sluice.Instance;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

class HttpStepTest {
    private record Seen(String path, String method, String key, String authorization, String body) {}

    private final List<Seen> seen = new CopyOnWriteArrayList<>();
    private final List<HttpServer> servers = new ArrayList<>();
    private String home;
    private String allowedElsewhere;
    private String forbidden;

    @BeforeEach
    void listen() throws IOException {
        home = server();
        allowedElsewhere = server();
        forbidden = server();
    }

    @AfterEach
    void stopListening() {
        servers.forEach(server -> server.stop(0));
    }

    @OnEveryStore
    void aCallSendsItsSecretAndStoresTheAnswerWithoutIt(TestStore store) {
        try (Rig rig = rig(store)) {
            String id = call(rig, "/echo");

            assertThat(seen)
                    .singleElement()
                    .extracting(Seen::method, Seen::authorization, Seen::body)
                    .containsExactly("POST", "open-sesame", "{\"price\":2.50}");
            assertThat(rig.get(id).variables())
                    .containsEntry("answer", Map.of("status", 200, "body", Map.of("got", "[secret TOKEN]")));
            assertThat(rig.sluice().instances().history(id).toString()).doesNotContain("open-sesame");
        }
    }

    @OnEveryStore
    void serverFaultsAreRetriedUnderOneKeyAndClientErrorsAreRaised(TestStore store) {
        try (Rig rig = rig(store)) {
            for (String status : List.of("408", "429", "503")) {
                seen.clear();
                String id = call(rig, "/status?" + status);
                rig.advance("10s");
                assertThat(seen)
                        .hasSize(2)
                        .extracting(Seen::key)
                        .containsOnly(seen.getFirst().key());
                assertThat(rig.openIncidents(id).getFirst().message()).contains("answered " + status);
            }

            assertThat(rig.history(call(rig, "/status?404"), "step.interrupted")
                            .getFirst()
                            .data())
                    .containsEntry("catch", "gone");
            assertThat(rig.openIncidents(call(rig, "/status?400")))
                    .extracting(Incident::error)
                    .containsExactly("http-400");
            assertThat(rig.openIncidents(call(rig, "/endless")).getFirst().message())
                    .contains("HTTP_ANSWER_BYTES");
        }
    }

    @OnEveryStore
    void theAllowListHoldsAcrossRedirectsAndSecretsStayWithTheFirstHost(TestStore store) {
        try (Rig rig = rig(store)) {
            String direct = rig.start("call", Map.of("url", "http://" + home + "@" + forbidden + "/echo"));
            String redirected = call(rig, "/redirect?" + forbidden);
            assertThat(seen).extracting(Seen::path).containsExactly("/redirect");
            assertThat(rig.openIncidents(direct).getFirst().message()).contains(forbidden, "allow-list");
            assertThat(rig.openIncidents(redirected).getFirst().message()).contains("redirect to " + forbidden);

            assertThat(rig.get(call(rig, "/redirect?" + allowedElsewhere)).state())
                    .isEqualTo(Instance.State.COMPLETED);
            assertThat(seen.getLast())
                    .extracting(Seen::path, Seen::method, Seen::authorization)
                    .containsExactly("/echo", "POST", null);
            assertThat(rig.openIncidents(rig.start("call", Map.of("url", "not a url")))
                            .getFirst()
                            .message())
                    .contains("not valid");
        }
    }

    private Rig rig(TestStore store) {
        Rig rig = new Rig(store)
                .configure(builder ->
                        builder.allowHttp(home).allowHttp(allowedElsewhere).secret("TOKEN", "open-sesame"));
        rig.publish("""
                key: call
                start: call
                steps:
                  call:
                    type: http
                    method: POST
                    url: = url
                    headers: { Authorization: { secret: TOKEN } }
                    body: { price: 2.50 }
                    result: answer
                    retry: { attempts: 2 }
                    catch: { gone: { error: http-404, next: done } }
                    next: done
                  done: { type: end }
                """);
        return rig;
    }

    private String call(Rig rig, String path) {
        return rig.start("call", Map.of("url", "http://" + home + path));
    }

    private String server() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.start();
        servers.add(server);
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            URI uri = exchange.getRequestURI();
            String authorization = exchange.getRequestHeaders().getFirst("Authorization");
            seen.add(new Seen(
                    uri.getPath(),
                    exchange.getRequestMethod(),
                    exchange.getRequestHeaders().getFirst("Idempotency-Key"),
                    authorization,
                    new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8)));
            switch (uri.getPath()) {
                case "/status" -> exchange.sendResponseHeaders(Integer.parseInt(uri.getQuery()), -1);
                case "/redirect" -> {
                    exchange.getResponseHeaders().add("Location", "http://" + uri.getQuery() + "/echo");
                    exchange.sendResponseHeaders(307, -1);
                }
                default -> {
                    exchange.getResponseHeaders().add("Content-Type", "application/json");
                    exchange.sendResponseHeaders(200, 0);
                    String body = uri.getPath().equals("/endless")
                            ? " ".repeat(8 << 20)
                            : "{\"got\":\"" + authorization + "\"}";
                    exchange.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
                }
            }
        }
    }
}
