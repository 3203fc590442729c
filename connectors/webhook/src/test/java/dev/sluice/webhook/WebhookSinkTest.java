package dev.sluice.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.OutgoingEvent;
import dev.sluice.internal.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpHeaders;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhookSinkTest {
    private static final String SECRET = "whsec_" + Base64.getEncoder().encodeToString(new byte[] {1, 2, 3, 4, 5, 6});

    private record Received(HttpHeaders headers, String body) {
        String id() {
            return (String) Json.parseObject(body).get("id");
        }
    }

    private interface Receiver {
        void answer(Received request, HttpExchange exchange) throws Exception;
    }

    private final List<Received> received = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile Receiver receiver = (request, exchange) -> exchange.sendResponseHeaders(204, -1);
    private HttpServer server;
    private String url;

    @BeforeEach
    void listen() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                Received request = new Received(
                        HttpHeaders.of(exchange.getRequestHeaders(), (name, value) -> true),
                        new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
                received.add(request);
                receiver.answer(request, exchange);
            } catch (Exception e) {
                throw new IOException(e);
            }
        });
        server.start();
        url = "http://127.0.0.1:" + server.getAddress().getPort() + "/hook?token=hidden";
    }

    @AfterEach
    void stop() {
        server.stop(0);
        threads.shutdownNow();
    }

    @Test
    void theStandardsOwnLibraryAcceptsEachSignature() throws Exception {
        try (WebhookSink sink = WebhookSink.to(url)
                .secret(SECRET)
                .secret("plain words")
                .header("Authorization", "Bearer t")
                .build()) {
            sink.deliver(List.of(event("日本\r\n語", 1)));
        }

        Received request = received.getFirst();
        new Webhook(SECRET).verify(request.body(), request.headers());
        new Webhook("whsec_" + Base64.getEncoder().encodeToString("plain words".getBytes(StandardCharsets.UTF_8)))
                .verify(request.body(), request.headers());
        assertThatThrownBy(() -> new Webhook(SECRET).verify(request.body() + " ", request.headers()))
                .isInstanceOf(WebhookVerificationException.class);
        assertThat(request.id()).isEqualTo("日本\r\n語.1");
        assertThat(request.headers().firstValue("Content-Type")).hasValue("application/cloudevents+json");
        assertThat(request.headers().firstValue("Authorization")).hasValue("Bearer t");
    }

    @Test
    void instancesGoSideBySideAndEachInOrder() throws Exception {
        CyclicBarrier allThree = new CyclicBarrier(3);
        receiver = (request, exchange) -> {
            allThree.await(10, TimeUnit.SECONDS);
            exchange.sendResponseHeaders(200, -1);
        };
        try (WebhookSink sink = WebhookSink.to(url).build()) {
            sink.deliver(Stream.of("a", "b", "c")
                    .flatMap(instance -> IntStream.range(0, 5).mapToObj(n -> event(instance, n)))
                    .toList());
        }

        assertThat(received)
                .hasSize(15)
                .map(request -> request.id().substring(2))
                .isSorted();
    }

    @Test
    void aRefusalHoldsOnlyItsInstanceAndARetryRepeatsOnlyWhatFailed() throws Exception {
        List<OutgoingEvent> batch = List.of(event("a", 1), event("a", 2), event("a", 3), event("b", 1));
        receiver =
                (request, exchange) -> exchange.sendResponseHeaders(request.id().equals("a.2") ? 500 : 200, -1);
        try (WebhookSink sink = WebhookSink.to(url).concurrency(1).build()) {
            assertThatThrownBy(() -> sink.deliver(batch))
                    .hasMessageContaining("500")
                    .hasMessageNotContaining("hidden");
            receiver = (request, exchange) -> exchange.sendResponseHeaders(200, -1);
            sink.deliver(batch);
        }

        assertThat(received).map(Received::id).containsExactly("a.1", "a.2", "b.1", "a.2", "a.3");
        assertThat(received.get(3).headers().firstValue("webhook-id"))
                .isEqualTo(received.get(1).headers().firstValue("webhook-id"));
    }

    @Test
    void anOverloadedReceiverIsLeftAlone() {
        receiver = (request, exchange) -> exchange.sendResponseHeaders(429, -1);
        try (WebhookSink sink = WebhookSink.to(url).concurrency(1).build()) {
            assertThatThrownBy(() -> sink.deliver(List.of(event("a", 1), event("b", 1))))
                    .hasMessageContaining("429");
        }
        assertThat(received).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            429 | 120                           | 120
            503 | Thu, 01 Jan 1970 00:05:00 GMT | 300
            500 | 99999999999                   | 3600
            """)
    void noCallIsMadeBeforeTheTimeThatTheReceiverNamed(int status, String retryAfter, int seconds) throws Exception {
        AtomicLong now = new AtomicLong();
        List<OutgoingEvent> batch = List.of(event("a", 1), event("b", 1));
        receiver = (request, exchange) -> {
            exchange.getResponseHeaders().add("Retry-After", retryAfter);
            exchange.sendResponseHeaders(now.get() == 0 ? status : 200, -1);
        };
        try (WebhookSink sink = WebhookSink.to(url).concurrency(1).build(() -> Instant.ofEpochSecond(now.get()))) {
            for (long time : List.of(0, seconds - 1)) {
                now.set(time);
                assertThatThrownBy(() -> sink.deliver(batch))
                        .hasMessageContaining("until " + Instant.ofEpochSecond(seconds));
            }
            now.set(seconds);
            sink.deliver(batch);
        }

        assertThat(received).map(Received::id).containsExactly("a.1", "a.1", "b.1");
    }

    @Test
    void aRedirectIsNotFollowed() {
        receiver = (request, exchange) -> {
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            exchange.sendResponseHeaders(307, -1);
        };
        try (WebhookSink sink = WebhookSink.to(url).build()) {
            assertThatThrownBy(() -> sink.deliver(List.of(event("a", 1))))
                    .hasMessageContaining("redirects are not followed");
        }
        assertThat(received).hasSize(1);
    }

    @Test
    void anAnswerThatNeverEndsTimesOut() {
        receiver = (request, exchange) -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().flush();
            new CountDownLatch(1).await();
        };
        try (WebhookSink sink =
                WebhookSink.to(url).timeout(Duration.ofMillis(300)).build()) {
            assertThatThrownBy(() -> sink.deliver(List.of(event("a", 1)))).hasMessageContaining("did not answer");
        }
    }

    @Test
    void badSettingsAreRefusedWithoutBeingRepeated() {
        List<Runnable> mistakes = List.of(
                () -> WebhookSink.to("ftp://127.0.0.1/hidden"),
                () -> WebhookSink.to("http://127.0.0.1/hidden here"),
                () -> WebhookSink.to("http://user:hidden@127.0.0.1/"),
                () -> WebhookSink.to(url).secret("whsec_hidden!"),
                () -> WebhookSink.to(url).secret(""),
                () -> WebhookSink.to(url).header("Authorization", "hidden\n"));

        assertThat(mistakes)
                .allSatisfy(mistake -> assertThatThrownBy(mistake::run)
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasNoCause()
                        .hasMessageNotContaining("hidden"));
    }

    private static OutgoingEvent event(String instance, int number) {
        return new OutgoingEvent(
                instance + "." + number,
                "step.finished",
                Instant.EPOCH,
                "f",
                instance,
                "s",
                null,
                Map.of("n", number),
                null);
    }
}
