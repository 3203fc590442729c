package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.server.wire.RequestJson;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class TracesIT {
    private static final String TRACE_ID = "0af7651916cd43dd8448eb211c80319c";
    private static final String CALLER_SPAN = "b7ad6b7169203331";
    private static final String[] FROM_CALLER = {
        "traceparent", "00-" + TRACE_ID + "-" + CALLER_SPAN + "-01", "tracestate", "acme=7,b=c d"
    };

    @TempDir
    Path scratch;

    @Test
    void zipkinHasOneTraceFromTheCallerThroughARestartAndARetiming() throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        String url = "http://127.0.0.1:" + port;
        String[] options = options("tracing: { zipkin: '" + url + "' }");
        Process zipkin = startZipkin(port);
        try {
            String id;
            try (ServerProcess first = new ServerProcess(options)) {
                await().atMost(Duration.ofMinutes(3))
                        .ignoreExceptions()
                        .until(() -> read(url + "/health").has("status"));
                publish(first.api(), "1d", "keep");
                id = first.api()
                        .post("/flows/traced/instances", "{'variables': {'card': 'confidential'}}", FROM_CALLER)
                        .is(201)
                        .path("id")
                        .asText();
                first.api()
                        .eventually(
                                "/instances/" + id,
                                instance ->
                                        instance.at("/waits/0/step").asText().equals("wait"));
                first.terminate();
            }
            try (ServerProcess second = new ServerProcess(options)) {
                publish(second.api(), "1ms", "retime");
                second.api().completed(id);
                second.terminate();
            }

            await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(() -> {
                JsonNode spans = read(url + "/api/v2/trace/" + TRACE_ID);
                assertThat(spans)
                        .map(span -> span.path("name").asText())
                        .contains(
                                "start traced",
                                "step before",
                                "timer.retimed",
                                "step wait",
                                "step after",
                                "instance.finished");
                assertThat(spans)
                        .allSatisfy(span -> assertThat(
                                        span.at("/tags/sluice.instance").asText())
                                .isEqualTo(id));
                assertThat(spans.findValuesAsText("parentId")).containsOnlyOnce(CALLER_SPAN);
                assertThat(spans.toString()).doesNotContain("confidential");
            });
        } finally {
            zipkin.destroyForcibly().onExit().join();
        }
    }

    @Test
    void anEventsTraceReachesAnOtlpCollectorAndAWebhookAndItsIdsTheLog() throws Exception {
        try (Receiver collector = new Receiver();
                Receiver hook = new Receiver();
                ServerProcess server = new ServerProcess(options("""
                        tracing: { otlp: "%s", headers: { X-Team: confidential }, service: billing }
                        sinks:
                          crm: { webhook: "%s", secret: confidential, types: [instance.started] }
                        """.formatted(collector.url(), hook.url())))) {
            publish(server.api(), "1d", "keep");

            server.api().post("/events", "{'type': 'go'}", FROM_CALLER).is(202);
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> !collector.received.isEmpty() && !hook.received.isEmpty());
            server.api().post("/flows/traced/instances", "{'id': 'two words'}").is(201);

            Receiver.Received export = collector.received.getFirst();
            assertThat(export.path()).isEqualTo("/v1/traces");
            assertThat(export.headers().getFirst("X-Team")).isEqualTo("confidential");
            assertThat(export.body()).contains("billing", "start traced");
            assertThat(hook.received.getFirst().headers().getFirst("traceparent"))
                    .contains(TRACE_ID);
            assertThat(hook.received.getFirst().headers().getFirst("tracestate"))
                    .isEqualTo("acme=7,b=c d");
            assertThat(hook.received.getFirst().body()).contains("\"tracestate\":\"acme=7,b=c d\"");
            assertThat(hook.received.getFirst().headers().getFirst("webhook-signature"))
                    .startsWith("v1,");
            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(server.log()).contains("] flow=traced instance=\"two words\" "));
            assertThat(server.log())
                    .contains(
                            "Using the SQLite store " + scratch.resolve("sluice.db") + " (from --store)",
                            "does not begin with whsec_")
                    .doesNotContain("confidential");
        }
    }

    private String[] options(String settings) throws IOException {
        Path config = Files.writeString(scratch.resolve("sluice.yaml"), settings);
        return new String[] {"--store", "sqlite:" + scratch.resolve("sluice.db"), "--config", config.toString()};
    }

    private static void publish(Api api, String wait, String inFlight) {
        String flow = """
                key: traced
                triggers: { go: { event: go } }
                start: before
                steps:
                  before: { type: task, handler: log, next: wait }
                  wait: { type: timer, after: %s, next: after }
                  after: { type: task, handler: log, next: end }
                  end: { type: end }
                """.formatted(wait);
        api.post("/flows?inFlight=" + inFlight, flow, "Content-Type", "application/yaml")
                .is(201);
    }

    private static Process startZipkin(int port) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:TieredStopAtLevel=1",
                        "-jar",
                        "target/dependency/zipkin-server-exec.jar",
                        "--armeria.ports[0].ip=127.0.0.1",
                        "--armeria.ports[0].port=" + port,
                        "--armeria.ports[0].protocols[0]=http")
                .redirectErrorStream(true)
                .redirectOutput(Path.of("target/zipkin.log").toFile())
                .start();
    }

    private static JsonNode read(String url) throws IOException {
        try (InputStream body = URI.create(url).toURL().openStream()) {
            return RequestJson.parse(body.readAllBytes());
        }
    }
}
