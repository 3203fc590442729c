package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.Event;
import dev.sluice.Events;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Sluice;
import dev.sluice.client.SluiceClient;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator needs besides tokens: TLS, limits and backups. */
final class ProductionIT {

    private static final String STARTS = "/flows/kept/instances";

    @TempDir
    Path scratch;

    @Test
    void theServerWillNotListenBeyondLoopbackWithoutAToken() throws Exception {
        // No machine has this address, so even a broken check would open no port.
        ProcessBuilder serve = new ProcessBuilder(
                Outcome.LAUNCHER.toString(), "serve", "--store", "memory:", "--host", "192.0.2.1", "--port", "0");
        assertThat(Outcome.of(serve, scratch).failedWith(1)).contains("sluice token create NAME --role admin");
    }

    @Test
    void aFirstTokenIsWrittenToTheStoreAndUsedOverTls() throws Exception {
        String store = "sqlite:" + scratch.resolve("sluice.db");
        String token = Outcome.of("token", "create", "root", "--role", "admin", "--store", store)
                .succeeded()
                .strip();
        Path certificate = scratch.resolve("certificate.pem");
        Path key = scratch.resolve("key.pem");
        writeKeyPair(certificate, key);
        Path config = Files.writeString(scratch.resolve("sluice.yaml"), "tls: { key: '" + key + "' }");
        assertThat(Outcome.of("serve", "--config", config.toString()).failedWith(1))
                .contains("needs both");

        Files.writeString(config, "tls: { key: '" + key + "', certificate: '" + certificate + "' }");
        try (ServerProcess server = new ServerProcess("--store", store, "--config", config.toString())) {
            assertThat(server.url()).startsWith("https://");
            assertThat(Outcome.of(
                                    "flow",
                                    "list",
                                    "--url",
                                    server.url(),
                                    "--token",
                                    token,
                                    "--ca",
                                    certificate.toString())
                            .succeeded())
                    .contains("No flows");
            assertThat(Outcome.of("flow", "list", "--url", server.url(), "--token", token)
                            .failedWith(3))
                    .contains("--ca");

            SluiceClient.Builder client =
                    SluiceClient.builder().url(server.url()).token(token).timeout(Duration.ofSeconds(2));
            try (SluiceClient distrustful = client.build();
                    SluiceClient trusting = client.ca(certificate)
                            .timeout(Duration.ofMinutes(1))
                            .build();
                    SluiceClient unknown = client.token("unknown").build()) {
                assertThat(trusting.send(Event.of("any")).outcome()).isEqualTo(Events.Outcome.UNWANTED);
                assertThatThrownBy(() -> distrustful.send(Event.of("any")))
                        .hasMessageContaining("SSLHandshakeException");
                assertThatThrownBy(() -> unknown.send(Event.of("any"))).hasMessageContaining("unauthorized");
            }
        }
    }

    @Test
    void aBackupTakenUnderLoadHasAllThatWasAcknowledgedBeforeIt() throws Exception {
        String store = "sqlite:" + scratch.resolve("live/sluice.db");
        String backup = scratch.resolve("backups/a b?.db").toString();
        int acknowledged;
        try (ServerProcess server = new ServerProcess("--store", store)) {
            server.api().publish("kept", "type: receive, event: go");
            AtomicInteger started = new AtomicInteger();
            AtomicBoolean goOn = new AtomicBoolean(true);
            CompletableFuture<Void> load = CompletableFuture.runAsync(() -> {
                while (goOn.get()) {
                    server.api().post(STARTS, "{'id': " + started.get() + "}").is(201);
                    started.incrementAndGet();
                }
            });
            acknowledged = await().atMost(Duration.ofMinutes(1)).until(started::get, count -> count >= 50);
            Outcome.of("backup", backup, "--store", store).succeeded();
            goOn.set(false);
            load.join();
        }
        assertThat(Outcome.of("backup", backup, "--store", store).failedWith(1)).contains("never overwritten");
        assertThat(Outcome.of("restore", backup, "--store", store).failedWith(1))
                .contains("never overwritten");
        Files.delete(scratch.resolve("live/sluice.db"));
        assertThat(Outcome.of("restore", backup, "--store", store).failedWith(1))
                .contains("sluice.db-wal exists");
        Files.delete(scratch.resolve("live/sluice.db-wal"));
        Outcome.of("restore", backup, "--store", store).succeeded();

        try (ServerProcess restored = new ServerProcess("--store", store)) {
            Api api = restored.api();
            assertThat(api.get("/flows/kept/metrics").is(200).path("active").asInt())
                    .isGreaterThanOrEqualTo(acknowledged)
                    .isEqualTo(api.post("/search/instances/count", "")
                            .is(200)
                            .path("count")
                            .asInt());
            api.post("/instances/" + (acknowledged - 1) + "/events", "{'type': 'go'}")
                    .is(202);
            api.completed(String.valueOf(acknowledged - 1));
        }
    }

    /** The step that is due calls its own server, once. */
    @Test
    void aRestartedServerAnswersBeforeItWorksOnItsBacklog() throws Exception {
        String store = "sqlite:" + scratch.resolve("sluice.db");
        URI address;
        try (ServerProcess server = new ServerProcess("--store", store)) {
            address = URI.create(server.url());
        }
        try (Sluice idle = Sluice.builder().store(store).build()) {
            String step = "type: http, method: GET, url: '" + address + "/q/health/live', retry: { attempts: 1 }";
            idle.flows().publish(FlowFile.of(Api.flow("due", step)), InFlight.KEEP);
            idle.instances().start("due", Map.of());
        }

        try (ServerProcess server =
                new ServerProcess(address.getPort(), "--store", store, "--http-allow", address.getAuthority())) {
            server.api()
                    .eventually(
                            "/flows/due/metrics",
                            flow -> flow.path("completed").asInt()
                                            + flow.path("openIncidents").asInt()
                                    > 0);
            assertThat(server.api().get("/incidents").is(200).path("items")).isEmpty();
        }
    }

    @Test
    void whatIsPastALimitIsRefusedInASmallHeapAndTheServerGoesOn() throws Exception {
        try (ServerProcess server = new ServerProcess("--store", "memory:");
                ExecutorService senders = Executors.newFixedThreadPool(8)) {
            Api api = server.api();
            api.publish("kept", "type: external");
            Map<String, String> bodies = Map.of(
                    "many values", "{\"variables\": {\"v\": [" + "{},".repeat(5_000_000) + "{}]}}",
                    "nearly too many", "{\"variables\": {\"v\": [" + "{},".repeat(490_000) + "{}]}}",
                    "long text", "{\"variables\": {\"v\": \"" + "x".repeat(15_000_000) + "\"}}",
                    "deep", "{\"variables\": {\"v\": " + "[".repeat(1_000_000));
            List<Future<?>> refusals = new ArrayList<>();
            bodies.forEach((name, body) -> IntStream.range(0, 2)
                    .forEach(copy -> refusals.add(senders.submit(() -> assertThat(
                                    api.send(api.request(STARTS).POST(BodyPublishers.ofString(body)))
                                            .response()
                                            .statusCode())
                            .as(name)
                            .isIn(413, 503)))));
            for (Future<?> refusal : refusals) {
                refusal.get();
            }
            String aliases = "a: &a [" + "{},".repeat(2_000) + "]\nb: [" + "*a,".repeat(2_000) + "]";
            for (String file :
                    List.of("a: [" + "{},".repeat(2_700_000) + "]", "{\"a\": [" + "{},".repeat(2_700_000) + "0]}")) {
                api.post("/import", file).isProblem(413, "too-large");
            }
            api.post("/import", aliases).isProblem(422, "invalid-flow");
            assertThat(api.get("/instances").is(200).path("items")).isEmpty();
        }
    }

    private void writeKeyPair(Path certificate, Path key) throws Exception {
        Path keys = scratch.resolve("keys.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Outcome.of(
                        new ProcessBuilder(
                                keytool,
                                "-genkeypair",
                                "-keyalg",
                                "EC",
                                "-alias",
                                "a",
                                "-dname",
                                "CN=test",
                                "-ext",
                                "san=ip:127.0.0.1",
                                "-storepass",
                                "password",
                                "-keystore",
                                keys.toString()),
                        scratch)
                .succeeded();
        KeyStore store = KeyStore.getInstance(keys.toFile(), "password".toCharArray());
        Files.writeString(
                certificate, pem("CERTIFICATE", store.getCertificate("a").getEncoded()));
        Files.writeString(
                key,
                pem("PRIVATE KEY", store.getKey("a", "password".toCharArray()).getEncoded()));
    }

    private static String pem(String type, byte[] content) {
        return "-----BEGIN " + type + "-----\n" + Base64.getMimeEncoder().encodeToString(content) + "\n-----END " + type
                + "-----\n";
    }
}
