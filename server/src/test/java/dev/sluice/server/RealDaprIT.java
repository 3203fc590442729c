package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The files of examples/dapr, with Dapr's own sidecar beside each of two nodes, on RabbitMQ and PostgreSQL. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
final class RealDaprIT {
    private static final Path EXAMPLE = Path.of("../examples/dapr");
    private static final String FLOW = "abandoned-conversation";
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String RAW_SOURCE =
            "sources:\n  raw: { pubsub: bus, topic: raw, rawPayload: true, type: = kind, key: = encounterId, id: = messageId }";

    private static final List<AutoCloseable> STARTED = new ArrayList<>();

    private static OwnServices services;
    private static BrokerClient broker;
    private static HttpClient http;
    private static Pod first;
    private static Pod second;

    /** A node and its sidecar. */
    private record Pod(ServerProcess node, DaprProgram sidecar, int port) {
        Api.Answer post(String path, String contentType, String body) {
            HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/v1.0" + path))
                    .header("dapr-api-token", DaprProgram.API_TOKEN)
                    .header("Content-Type", contentType)
                    .timeout(PATIENCE)
                    .POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
                    .build();
            return new Api.Answer(http.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                    .join());
        }

        void publish(String contentType, String message) {
            assertThat(post("/publish/bus/encounters", contentType, message)
                            .response()
                            .statusCode())
                    .isEqualTo(204);
        }

        void publish(String kind, String key, int number) {
            publish("application/json", "{'kind': '%s', 'encounterId': '%s', 'n': %d}".formatted(kind, key, number));
        }

        Api.Answer invoke(String flow, String method, String argument) {
            return post("/actors/FlowDefinitionManager/" + flow + "/method/" + method, "application/json", argument);
        }
    }

    @BeforeAll
    static void startEverything(@TempDir Path folder) throws Exception {
        DaprProgram.require("daprd", "placement");
        http = started(
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build());
        services = started(new OwnServices());
        broker = new BrokerClient(services.up("rabbitmq"));
        for (String topic : List.of("sluice-events", "flow-definition-updated", "encounters.dead")) {
            broker.use(channel -> {
                channel.exchangeDeclare(topic, "fanout", true);
                channel.queueDeclare(topic, true, false, false, Map.of());
                return channel.queueBind(topic, topic, "");
            });
        }
        Path resources = Files.createDirectory(folder.resolve("resources"));
        for (String file : List.of("pubsub.yaml", "resiliency.yaml")) {
            Files.writeString(
                    resources.resolve(file),
                    Files.readString(EXAMPLE.resolve(file)).replace("amqp://127.0.0.1:5672", broker.url()));
        }
        int placement = DaprProgram.freePort();
        started(DaprProgram.placement(placement));
        first = startPod(folder, placement);
        second = startPod(folder, placement);
    }

    @AfterAll
    static void stopEverything() throws Exception {
        for (AutoCloseable each : STARTED.reversed()) {
            each.close();
        }
    }

    @Test
    void theExampleRunsFromAMessageToItsOutcome() throws Exception {
        first.publish("encounter.created", "e-1", 0);
        second.publish("application/cloudevents+json", """
                {'specversion': '1.0', 'id': 'r-1', 'source': '/chat', 'type': 'encounter.replied', 'subject': 'e-1',
                 'datacontenttype': 'application/vnd.acme.reply+json', 'data': {'fee': 1.10}}""");

        JsonNode outcome =
                awaitOn("sluice-events", event -> event.path("subject").asText().equals("e-1"));
        assertThat(outcome.path("type").asText()).isEqualTo("instance.finished");
        assertThat(outcome.path("source").asText()).isEqualTo("/sluice/flows/" + FLOW);
        assertThat(first.node()
                        .api()
                        .completed(outcome.path("instanceid").asText())
                        .at("/variables/fee")
                        .decimalValue())
                .isEqualByComparingTo("1.1");
    }

    @Test
    void aRawMessageThatComesTwiceCountsOnce() throws Exception {
        String listener = listenFor("raw");
        broker.use(channel -> {
            for (int id : List.of(1, 1, 2)) {
                String body = """
                        {"kind": "raw", "encounterId": "raw", "messageId": %d, "n": %<d}""".formatted(id);
                channel.basicPublish("raw", "", null, body.getBytes(StandardCharsets.UTF_8));
            }
            return null;
        });

        assertThat(awaitHeard(listener, 2)).containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void jsonIsReadWhateverTypeItWasPublishedWithOrIfItWentAroundDapr() throws Exception {
        String listener = listenFor("typed");
        String message = "{\"kind\": \"typed\", \"encounterId\": \"typed\", \"n\": %d}";
        first.publish("application/vnd.acme.encounter+json", message.formatted(1));
        first.publish("text/plain", message.formatted(2));
        broker.use(channel -> {
            channel.basicPublish("encounters", "", null, message.formatted(3).getBytes(StandardCharsets.UTF_8));
            return null;
        });

        assertThat(awaitHeard(listener, 3)).containsExactly("1", "2", "3");
    }

    @Test
    void whatCannotBeReadGoesToTheDeadLetterTopic() {
        first.publish("text/plain", "not JSON");

        assertThat(awaitOn("encounters.dead", event -> true).path("data").asText())
                .isEqualTo("not JSON");
    }

    @Test
    void messagesOfOneKeyKeepTheirOrderAlsoThroughAnOutageOfTheStore() throws IOException {
        String listener = listenFor("tick");
        IntStream.range(0, 50).forEach(n -> first.publish("tick", "tick", n));
        services.kill("postgresql");
        IntStream.range(50, 100).forEach(n -> second.publish("tick", "tick", n));
        await().atMost(PATIENCE)
                .until(() ->
                        first.node().api().get("/q/health/ready").response().statusCode() == 503);
        services.restart("postgresql");

        assertThat(awaitHeard(listener, 100))
                .isEqualTo(IntStream.range(0, 100).mapToObj(String::valueOf).toList());
    }

    @Test
    void twoEditorsOnTwoNodesMergeOrClashAndThenPublish() {
        long seen = awaitActor(first, FLOW).path("revision").asLong();
        String edit = "{'baseRevision': " + seen + ", 'set': {'%s': '%s'}}";
        List<CompletableFuture<Api.Answer>> together = List.of(
                CompletableFuture.supplyAsync(
                        () -> first.invoke(FLOW, "updateFlowDefinition", edit.formatted("/name", "Ação"))),
                CompletableFuture.supplyAsync(() -> second.invoke(
                        FLOW,
                        "updateFlowDefinition",
                        edit.formatted("/steps/await-reply/catch/abandoned/after", "5d"))));
        together.forEach(answer -> answer.join().is(200));

        assertThat(second.invoke(FLOW, "updateFlowDefinition", edit.formatted("/name", "Stale"))
                        .is(500)
                        .path("message")
                        .asText())
                .contains("draft-conflict", "Stale", "Ação");
        assertThat(first.invoke(FLOW, "explode", "").is(500).toString()).contains("actor method not found");
        JsonNode draft = second.invoke(FLOW, "getFlowDefinition", "").is(200);
        assertThat(draft.path("flow").toString()).contains("Ação", "5d");
        assertThat(first.invoke(FLOW, "publish", "{'revision': " + draft.path("revision") + ", 'inFlight': 'retime'}")
                        .is(200)
                        .path("version")
                        .asInt())
                .isEqualTo(2);
        awaitOn("flow-definition-updated", event -> event.at("/data/version").asInt() == 2);
        first.invoke(FLOW, "stop", "").is(200);
        assertThat(second.invoke(FLOW, "isActive", "").is(200).asBoolean()).isFalse();
        assertThat(second.invoke(FLOW, "start", "").is(200).asBoolean()).isTrue();
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void theOtherNodeTakesOverTheActorsAndTheSubscription() {
        // So many that each node hosts some.
        List<String> flows = IntStream.range(0, 12).mapToObj(n -> "moved-" + n).toList();
        for (String flow : flows) {
            first.node().api().publish(flow, "type: timer, after: 1h");
            awaitActor(second, flow);
        }
        String listener = listenFor("after");

        first.sidecar().close();
        first.node().kill();
        second.publish("after", "after", 1);

        assertThat(flows)
                .allSatisfy(flow -> assertThat(
                                awaitActor(second, flow).at("/flow/key").asText())
                        .isEqualTo(flow));
        assertThat(awaitHeard(listener, 1)).containsExactly("1");
    }

    private static Pod startPod(Path folder, int placement) throws IOException {
        int port = DaprProgram.freePort();
        int appPort = DaprProgram.freePort();
        Path settings = Files.writeString(
                folder.resolve(port + ".yaml"),
                Files.readString(EXAMPLE.resolve("sluice.yaml"))
                        .replace("examples/", "../examples/")
                        .replace("8081", String.valueOf(appPort))
                        .replace(":3500", ":" + port)
                        .replace("${APP_API_TOKEN}", DaprProgram.APP_TOKEN)
                        .replace("${DAPR_API_TOKEN}", DaprProgram.API_TOKEN)
                        .replace("sources:", RAW_SOURCE));
        ServerProcess node =
                started(new ServerProcess("--config", settings.toString(), "--store", services.up("postgresql")));
        return new Pod(node, started(DaprProgram.sidecar(folder, port, appPort, placement)), port);
    }

    private static <T extends AutoCloseable> T started(T thing) {
        STARTED.add(thing);
        return thing;
    }

    /** Starts an instance that notes the field n of each event with this type and key. */
    private static String listenFor(String name) {
        Api api = second.node().api();
        api.post("/flows", """
                key: %s
                start: hear
                steps:
                  hear: { type: receive, event: %<s, next: note }
                  note: { type: set, set: { heard: "= append(heard, n)" }, next: hear }
                """.formatted(name), "Content-Type", "application/yaml")
                .is(201);
        return api.start(name, "{'businessKey': '" + name + "', 'variables': {'heard': []}}");
    }

    private static List<String> awaitHeard(String instance, int count) {
        return await().atMost(PATIENCE)
                .until(
                        () -> second.node()
                                .api()
                                .get("/instances/" + instance)
                                .json()
                                .at("/variables/heard"),
                        heard -> heard.size() >= count)
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    private static JsonNode awaitActor(Pod pod, String flow) {
        return await().pollDelay(Duration.ZERO)
                .atMost(PATIENCE)
                .until(
                        () -> pod.invoke(flow, "getFlowDefinition", ""),
                        answer -> answer.response().statusCode() == 200)
                .json();
    }

    private static JsonNode awaitOn(String topic, Predicate<JsonNode> wanted) {
        return await().atMost(PATIENCE)
                .until(() -> broker.drain(topic).stream().filter(wanted).toList(), found -> !found.isEmpty())
                .getFirst();
    }
}
