package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Input at the limits, several kinds at once, against a server with a heap of 256 MB that ends when it runs out. The
 * properties {@code hostile.seed}, {@code hostile.many} and {@code hostile.kinds} set what comes and how much.
 */
final class HostileInputIT {
    private static final long SEED = Long.getLong("hostile.seed", 1);
    private static final int MANY = Integer.getInteger("hostile.many", 24);
    private static final int KINDS = Integer.getInteger("hostile.kinds", 4);

    @ParameterizedTest
    @ValueSource(strings = {"SQLITE", "POSTGRESQL", "MONGODB"})
    void theServerLastsAndAHealthyFlowKeepsFinishing(String store, @TempDir Path folder) throws IOException {
        assumeTrue(System.getProperty("stores", store).toUpperCase(Locale.ROOT).contains(store));
        String run = "r" + UUID.randomUUID().toString().substring(0, 8);
        HttpServer host = answeringHalfAMegabyte();
        String address = "127.0.0.1:" + host.getAddress().getPort();
        Path settings = Files.writeString(
                folder.resolve("sluice.yaml"),
                "sinks: { all: { webhook: 'http://" + address
                        + "/sink', types: [instance.started, variables.changed] } }");
        String url = store.equals("SQLITE")
                ? "sqlite:" + folder.resolve("sluice.db")
                : TestStores.urlOf(store, "sluice_hostile_" + run);
        try (ServerProcess server = new ServerProcess(
                "--store", url, "--config", settings.toString(), "--http-allow", address, "--history-keep", "20s")) {
            HostileClient client = new HostileClient(server.url());
            client.publish(
                    "healthy", "a: { type: task, handler: log, next: b }, b: { type: timer, after: 1ms, next: z }");
            finishOne(client, 0);
            List<BiConsumer<String, Random>> kinds =
                    new ArrayList<>(new HostileInputs(client, "http://" + address, MANY).all());
            // One seed gives the stores different kinds, so that a short run has them all.
            Collections.shuffle(kinds, new Random(SEED));
            Collections.rotate(
                    kinds, KINDS * List.of("SQLITE", "POSTGRESQL", "MONGODB").indexOf(store));

            CompletableFuture<Void> pressure = CompletableFuture.runAsync(
                    () -> HostileClient.atOnce(
                            3,
                            KINDS,
                            i -> kinds.get(i % kinds.size()).accept("kind" + i + "-", new Random(SEED * 1_000 + i))),
                    Thread::startVirtualThread);
            List<Long> millis = new ArrayList<>();
            try {
                while (!pressure.isDone()) {
                    millis.add(finishOne(client, millis.size() + 1));
                }
                pressure.join();
                await().atMost(Duration.ofMinutes(10))
                        .until(() ->
                                client.json("/sinks").at("/items/0/pending").asInt() == 0);
            } finally {
                assertThat(server.log()).doesNotContain("OutOfMemoryError", " ERROR ");
            }

            Collections.sort(millis);
            System.out.printf(
                    "%s, seed %d: %d healthy instances took %d ms at the median, %d at the 99th percentile and %d at most%n",
                    store,
                    SEED,
                    millis.size(),
                    millis.get(millis.size() / 2),
                    millis.get(millis.size() * 99 / 100),
                    millis.getLast());
        } finally {
            host.stop(0);
        }
    }

    /** Gives how long it took, from asking to seeing it done. */
    private static long finishOne(HostileClient client, int number) {
        long began = System.nanoTime();
        client.start("healthy", "-" + number, "{}");
        await().pollDelay(Duration.ofMillis(20))
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofMinutes(2))
                .until(() -> client.json("/instances/healthy-" + number)
                        .path("state")
                        .asText()
                        .equals("completed"));
        return Duration.ofNanos(System.nanoTime() - began).toMillis();
    }

    private static HttpServer answeringHalfAMegabyte() throws IOException {
        byte[] large = ("[" + "{},".repeat(170_000) + "{}]").getBytes(StandardCharsets.UTF_8);
        HttpServer host = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1_000);
        host.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        host.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
                boolean isSink = exchange.getRequestURI().getPath().equals("/sink");
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                exchange.sendResponseHeaders(200, isSink ? -1 : large.length);
                if (!isSink) {
                    exchange.getResponseBody().write(large);
                }
            }
        });
        host.start();
        return host;
    }
}
