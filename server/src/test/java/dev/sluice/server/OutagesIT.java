package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Messages from a real broker, while nodes, the broker and the database die. */
final class OutagesIT {
    /** The size of the long run: {@code -Dmessages=50000} for the full one. */
    private static final int MESSAGES = Integer.getInteger("messages", 2_000);

    private static final Duration PATIENCE = Duration.ofMinutes(2).plusMillis(10L * MESSAGES);

    private static OwnServices services;
    private static BrokerClient broker;

    private final List<ServerProcess> started = new ArrayList<>();
    private String store;

    @TempDir
    Path scratch;

    @BeforeAll
    static void needServers() throws IOException {
        BrokerClient.shared();
        services = new OwnServices();
    }

    @BeforeEach
    void freshDatabase() throws Exception {
        broker = new BrokerClient(services.up("rabbitmq"));
        URI server = URI.create(services.up("postgresql"));
        String[] login = server.getUserInfo().split(":", 2);
        String name = "test_" + UUID.randomUUID().toString().replace("-", "");
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:postgresql://127.0.0.1:" + server.getPort() + "/postgres", login[0], login[1]);
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE " + name);
        }
        store = server.resolve("/" + name).toString();
    }

    @AfterEach
    void killNodes() {
        started.forEach(ServerProcess::kill);
    }

    @AfterAll
    static void stopServers() throws IOException {
        if (services != null) {
            services.close();
        }
    }

    @Test
    void aKillBetweenCommitAndAcknowledgementAndABrokerRestartLoseAndRepeatNothing() throws Exception {
        writeFlow("{ type: timer, after: 1d, next: z }");
        try (MutingProxy proxy = new MutingProxy(broker.url())) {
            ServerProcess first = node(proxy.url(), "queue: day, prefetch: 1", "");
            proxy.muteClient();
            broker.send("day", messages(0, 10));
            awaitInstances(first.api(), "active", 1);
            first.kill();
        }
        await().atMost(PATIENCE).until(() -> broker.ready("day") == 10);

        ServerProcess second = node(broker.url(), "queue: day, prefetch: 1", "");
        Api api = second.api();
        awaitInstances(api, "active", 10);
        services.kill("rabbitmq");
        api.eventually("/q/health", health -> health.toString().contains("\"in\":\"DOWN: Cannot read its queue"));
        api.get("/q/health/ready").is(200);
        services.restart("rabbitmq");
        broker.send("day", messages(10, 11));
        awaitInstances(api, "active", 11);
        second.terminate();

        assertThat(broker.ready("day"))
                .as("what was unacknowledged would now be ready")
                .isZero();
        assertThat(second.log())
                .contains("cannot read its queue", "can read its queue again")
                .doesNotContain("sluice-test");
    }

    @Test
    void badMessagesAndADatabaseOutageEachEndInTheirOwnWay() throws Exception {
        writeFlow("{ type: choice, cases: [{ when: = n > 0, next: z }] }");
        // With this limit, the broker would drop a message rather than deliver it a second time.
        broker.use(channel -> channel.queueDeclare(
                "mixed", true, false, false, Map.of("x-queue-type", "quorum", "x-delivery-limit", 0)));
        ServerProcess node = node(broker.url(), "queue: mixed", "");
        Api api = node.api();

        broker.send("mixed", List.of("\u0001 confidential"));
        broker.send("mixed", messages(0, 2));
        awaitInstances(api, "completed", 1);
        awaitInstances(api, "openIncidents", 1);
        await().atMost(PATIENCE).until(() -> broker.ready("mixed.dead") == 1);

        services.kill("postgresql");
        broker.send("mixed", messages(2, 3));
        api.eventually(
                "/sources", sources -> sources.at("/items/0/detail").asText().startsWith("Cannot store events"));
        services.restart("postgresql");
        api.eventually("/sources", sources -> sources.at("/items/0/accepted").asInt() == 3);

        awaitInstances(api, "completed", 2);
        assertThat(count(api)).isEqualTo(3);
        assertThat(broker.ready("mixed.dead")).isEqualTo(1);
        assertThat(node.log()).doesNotContain("confidential", "sluice-test");
    }

    @Test
    void everyMessageStartsOneInstanceAndASinkSeesEachFinishThroughAStopKillsAndABrokerRestart() throws Exception {
        writeFlow("{ type: set, set: { seen: true }, next: z }");
        broker.bind("finished", "out");
        String sink =
                "sinks: { audit: { rabbitmq: '" + broker.url() + "', exchange: out, types: [instance.finished] } }";
        Callable<ServerProcess> newNode = () -> node(broker.url(), "queue: run, queueType: quorum", sink);
        // The broker delivers to the longest subscriber, so it is always the busy node that is killed.
        Deque<ServerProcess> nodes = new ArrayDeque<>(List.of(newNode.call(), newNode.call()));
        long began = System.nanoTime();

        sendFifth(0, nodes.getLast().api());
        nodes.getLast().api().post("/flows/f/stop", "").is(200);
        sendFifth(1, nodes.getLast().api());
        nodes.removeFirst().kill();
        nodes.add(newNode.call());
        nodes.getLast().api().post("/flows/f/start", "").is(200);
        sendFifth(2, nodes.getLast().api());
        nodes.removeFirst().kill();
        nodes.add(newNode.call());
        Api api = nodes.getLast().api();
        sendFifth(3, api);
        services.kill("rabbitmq");
        services.restart("rabbitmq");
        sendFifth(4, api);

        awaitInstances(api, "completed", MESSAGES);
        await().atMost(PATIENCE)
                .until(() -> api.get("/sinks").is(200).at("/items/0/pending").asInt() == 0 && broker.ready("run") == 0);
        assertThat(count(api)).isEqualTo(MESSAGES);
        assertThat(broker.ready("run.dead")).isZero();
        List<JsonNode> seen = broker.drain("finished");
        for (String attribute : List.of("subject", "instanceid", "id")) {
            assertThat(seen.stream()
                            .map(event -> event.path(attribute).asText())
                            .distinct()
                            .count())
                    .as(attribute)
                    .isEqualTo(MESSAGES);
        }
        System.out.printf(
                "%d messages gave as many instances in %d s; the sink got %d repeats%n",
                MESSAGES, TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began), seen.size() - MESSAGES);
    }

    /** Returns as soon as the nodes have begun on it, so that what follows meets messages under way. */
    private static void sendFifth(int number, Api api) throws Exception {
        int from = number * MESSAGES / 5;
        broker.send("run", messages(from, (number + 1) * MESSAGES / 5));
        await().pollDelay(Duration.ZERO).atMost(PATIENCE).until(() -> count(api) > from);
    }

    private static List<String> messages(int from, int before) {
        return IntStream.range(from, before).mapToObj(n -> "{'n': " + n + "}").toList();
    }

    private void writeFlow(String firstStep) throws IOException {
        Files.writeString(scratch.resolve("f.yaml"), """
                key: f
                triggers: { go: { event: go } }
                start: a
                steps:
                  a: %s
                  z: { type: end }
                """.formatted(firstStep));
    }

    private ServerProcess node(String brokerUrl, String ofSource, String more) throws IOException {
        Path config = Files.writeString(
                scratch.resolve("sluice.yaml"),
                "lease: 5s\nsources: { in: { rabbitmq: '%s', type: go, key: = n, id: = n, %s } }\n%s"
                        .formatted(brokerUrl, ofSource, more));
        ServerProcess node = new ServerProcess(
                "--store",
                store,
                "--config",
                config.toString(),
                "--flows",
                scratch.resolve("f.yaml").toString());
        started.add(node);
        node.api()
                .eventually(
                        "/sources", sources -> sources.at("/items/0/healthy").asBoolean());
        return node;
    }

    private static void awaitInstances(Api api, String metric, int expected) {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(
                                api.get("/flows/f/metrics").is(200).path(metric).asInt())
                        .as(metric)
                        .isEqualTo(expected));
    }

    private static int count(Api api) {
        return api.post("/search/instances/count", "{}").is(200).path("count").asInt();
    }
}
