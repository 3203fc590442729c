package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.server.wire.RequestJson;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Ways to press a server with what it must accept. Each makes a flow of its own, and checks that the work was done. */
final class HostileInputs {
    private static final int VARIABLE_BYTES = (1 << 20) - 64;

    private final HostileClient client;
    private final String host;
    private final int many;

    /** {@code host} answers every request with half a megabyte. */
    HostileInputs(HostileClient client, String host, int many) {
        this.client = client;
        this.host = host;
        this.many = many;
    }

    List<BiConsumer<String, Random>> all() {
        return List.of(
                this::timersThatFallDueTogether,
                this::workersTasks,
                this::largestInstance,
                this::children,
                this::versions,
                this::keptEvents,
                this::expressions,
                this::wideFork,
                this::mostKeysAndVariables,
                this::answersOfAHost);
    }

    /** JSON of at most so many bytes, in one of the shapes that cost the most to hold, parse or escape. */
    private static String value(Random random, int bytes) {
        return switch (random.nextInt(5)) {
            case 0 -> "\"" + "x".repeat(bytes - 2) + "\"";
            case 1 -> "\"€" + "x".repeat(bytes - 5) + "\"";
            case 2 -> "\"" + "\\\"".repeat(bytes / 2 - 1) + "\"";
            case 3 -> "[" + "{},".repeat(bytes / 3 - 2) + "{}]";
            default -> "[" + "1e989,".repeat(bytes / 1_000) + "0]";
        };
    }

    private static String variable(Random random) {
        return "{\"v\": " + value(random, VARIABLE_BYTES) + "}";
    }

    /** One request makes them all, as children, so that the time goes into the engine and not into uploading. */
    private void startMany(String flow, Random random) {
        client.publish(
                flow + "-parent",
                "a: { type: call, flow: " + flow
                        + ", forEach: = items, parallelism: 1000, input: { v: = v }, next: z }");
        client.start(flow + "-parent", "", "{\"items\": " + numbers(many) + ", \"v\": " + value(random, 900_000) + "}");
        client.awaitCount(flow, "active", many);
    }

    private static String numbers(int count) {
        return IntStream.range(0, count).boxed().toList().toString();
    }

    private void timersThatFallDueTogether(String flow, Random random) {
        client.publish(flow, "a: { type: timer, after: 1h, next: b }, b: { type: task, handler: log, next: z }");
        startMany(flow, random);
        HostileClient.atOnce(20, 20, i -> client.get("/instances?limit=1000&flow=" + flow));
        String now = HostileClient.flow(
                flow, "a: { type: timer, after: 1ms, next: b }, b: { type: task, handler: log, next: z }");
        assertThat(RequestJson.parse(client.post("/flows?inFlight=migrate&dryRun=true", now))
                        .at("/impact/dueNow")
                        .asInt())
                .isEqualTo(many);
        client.post("/flows/" + flow + "/stop", "");
        client.post("/flows?inFlight=migrate", now);
        client.post("/flows/" + flow + "/start", "");
        client.awaitCount(flow, "completed", many);
    }

    private void workersTasks(String flow, Random random) {
        client.publish(flow, "a: { type: external, topic: " + flow + ", input: = v, next: z }");
        startMany(flow, random);
        client.get("/tasks?limit=1000&flow=" + flow);
        HostileClient.atOnce(
                8,
                8,
                i -> client.post(
                        "/tasks/fetch",
                        "{\"worker\": \"w\", \"topics\": [\"" + flow + "\"], \"max\": 1000, \"lease\": \"1h\"}"));
        client.send("DELETE", "/instances/" + flow + "-parent", "", 200);
        assertThat(client.count("/instances?flow=" + flow)).isZero();
    }

    private void largestInstance(String flow, Random random) {
        client.publish(flow, "a: { type: external, next: z }");
        client.start(flow, "", "{}");
        for (int i = 0; i < 8; i++) {
            client.send(
                    "PATCH",
                    "/instances/" + flow + "/variables",
                    "{\"set\": {\"v" + i + "\": " + value(random, VARIABLE_BYTES) + "}}",
                    200);
        }
        client.send("PATCH", "/instances/" + flow + "/variables", "{\"set\": " + variable(random) + "}", 413);
        HostileClient.atOnce(
                many / 4, many / 4, i -> client.get("/instances/" + flow + (i % 2 == 0 ? "" : "/history?limit=1000")));
        client.post("/instances/" + flow + "/cancel", "");
        client.awaitCount(flow, "cancelled", 1);
    }

    private void children(String flow, Random random) {
        client.publish(flow + "-child", "a: { type: set, set: { n: 1 }, next: z }");
        client.publish(
                flow,
                "a: { type: call, flow: " + flow
                        + "-child, forEach: = items, parallelism: 1000, input: { v: = v }, output: = n, result: all, next: z }");
        client.start(flow, "", "{\"items\": " + numbers(many) + ", \"v\": " + value(random, 900_000) + "}");
        client.awaitCount(flow, "completed", 1);
    }

    private void versions(String flow, Random random) {
        String steps = IntStream.range(0, 1_900)
                .mapToObj(i -> "s" + i + ": { type: set, set: { n: '= n + " + i + "', text: " + "t".repeat(350)
                        + " }, next: " + (i == 1_899 ? "z" : "s" + (i + 1)) + " }")
                .collect(Collectors.joining(", "));
        for (int version = 0; version < many / 8; version++) {
            client.publish(
                    flow,
                    "a: { type: timer, after: " + (1 + random.nextInt(9) + 10 * version) + "h, next: s0 }, " + steps);
        }
        assertThat(client.count("/flows/" + flow + "/versions")).isEqualTo(many / 8);
    }

    private void keptEvents(String flow, Random random) {
        client.publish(
                flow,
                "a: { type: receive, event: " + flow + ", key: last, since: any, next: z,"
                        + " catch: { noted: { event: " + flow
                        + ", key: k, since: any, interrupt: false, result: note, next: z } } }");
        client.send(
                "POST", "/events", "{\"type\": \"" + flow + "\", \"data\": [" + "1e989,".repeat(400_000) + "0]}", 413);
        String data = value(random, VARIABLE_BYTES);
        HostileClient.atOnce(
                8,
                many / 2,
                i -> client.post(
                        "/events",
                        "{\"type\": \"" + flow + "\", \"id\": \"" + i + "\", \"key\": \"k\", \"data\": " + data + "}"));
        client.start(flow, "", "{}");
        client.post("/events", "{\"type\": \"" + flow + "\", \"key\": \"last\"}");
        client.awaitCount(flow, "completed", 1);
        assertThat(client.json("/flows/" + flow + "/metrics")
                        .at("/steps/z/finished")
                        .asInt())
                .isEqualTo(many / 2 + 1);
    }

    private void expressions(String flow, Random random) {
        String costly = random.nextBoolean()
                ? "count(split(text + text + text, \"\"))"
                : "count(for a in 1..999, b in 1..999 return text + string(a))";
        client.publish(
                flow,
                "a: { type: timer, after: 1ms, next: b }, b: { type: set, set: { n: '= " + costly + "' }, next: z }");
        HostileClient.atOnce(
                4, many / 8, i -> client.start(flow, "-" + i, "{\"text\": \"" + "a".repeat(VARIABLE_BYTES) + "\"}"));
        client.awaitCount(flow, "openIncidents", many / 8);
    }

    private void wideFork(String flow, Random random) {
        List<String> branches = IntStream.range(0, many).mapToObj(i -> "b" + i).toList();
        client.publish(
                flow,
                "a: { type: fork, join: j, branches: " + branches + " }, j: { type: join, next: z }, "
                        + branches.stream()
                                .map(id -> id + ": { type: external, input: = v, next: j }")
                                .collect(Collectors.joining(", ")));
        client.start(flow, "", variable(random));
        await().atMost(Duration.ofMinutes(20))
                .until(() -> client.json("/flows/" + flow + "/metrics")
                                .path("steps")
                                .valueStream()
                                .mapToInt(step -> step.path("active").asInt())
                                .sum()
                        == many + 1);
        client.post("/instances/" + flow + "/cancel", "");
        client.awaitCount(flow, "cancelled", 1);
    }

    private void mostKeysAndVariables(String flow, Random random) {
        client.publish(flow, "a: { type: receive, event: " + flow + ", key: = keys, next: z }");
        int keys = Math.min(10_000, many * 34);
        client.start(
                flow,
                "",
                IntStream.range(1, 100_000)
                        .mapToObj(i -> "\"" + Integer.toString(i, 36) + "_\":0")
                        .collect(Collectors.joining(",", "{\"keys\": " + numbers(keys) + ",", "}")));
        client.send("PATCH", "/instances/" + flow + "/variables", "{\"set\": {\"one more\": 0}}", 413);
        HostileClient.atOnce(8, 8, i -> client.get("/instances/" + flow));
        client.post("/events", "{\"type\": \"" + flow + "\", \"key\": " + random.nextInt(keys) + "}");
        assertThat(client.json("/instances/" + flow).at("/waits/0/events").size())
                .isEqualTo(keys - 1);
        client.post("/instances/" + flow + "/cancel", "");
    }

    private void answersOfAHost(String flow, Random random) {
        client.publish(
                flow,
                "a: { type: timer, after: 1h, next: b }, b: { type: http, method: GET, url: '" + host
                        + "/large', timeLimit: 10m, result: answer, next: z }");
        HostileClient.atOnce(4, many, i -> client.start(flow, "-" + i, "{}"));
        client.post(
                "/flows?inFlight=retime",
                HostileClient.flow(flow, "a: { type: timer, after: " + (1 + random.nextInt(9)) + "ms, next: z }"));
        client.awaitCount(flow, "completed", many);
    }
}
