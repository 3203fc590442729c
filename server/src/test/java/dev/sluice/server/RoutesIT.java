package dev.sluice.server;

import static dev.sluice.server.Api.column;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.Socket;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedServer.class)
final class RoutesIT {
    private final Api api;

    RoutesIT(Api api) {
        this.api = api;
    }

    @Test
    void versionsArePublishedComparedAndRolledBack() {
        api.publish("versions", "type: timer, after: 1h");
        api.start("versions", "");
        String second = Api.flow("versions", "type: timer, after: 2h");

        JsonNode preview =
                api.post("/flows?inFlight=retime&dryRun=true", second).is(200);
        assertThat(preview.at("/changes/0/path").asText()).isEqualTo("/steps/a/after");
        assertThat(preview.at("/impact/later").asInt()).isOne();
        assertThat(api.get("/flows/versions").is(200).path("rollout").isNull()).isTrue();

        api.post("/flows?inFlight=retime", second, "Sluice-Author", "Zo%C3%AB+ops")
                .is(201);
        assertThat(api.post("/flows", second).is(200).path("version").asInt()).isEqualTo(2);
        api.eventually(
                "/flows/versions", flow -> flow.at("/rollout/state").asText().equals("done"));
        assertThat(api.get("/flows/versions/blocked").is(200).path("items")).isEmpty();
        assertThat(api.get("/flows/versions/versions/2")
                        .is(200)
                        .path("publishedBy")
                        .asText())
                .isEqualTo("Zoë+ops");
        assertThat(api.get("/flows/versions/difference").is(200).path("changes"))
                .isEqualTo(preview.path("changes"));

        assertThat(api.post("/flows/versions/rollback?dryRun=true", "{'version': 1}")
                        .is(200)
                        .at("/changes/0/after")
                        .asText())
                .isEqualTo("1h");
        for (String query : List.of("ifVersion=1", "ifVersion=1&dryRun=true")) {
            api.post("/flows/versions/rollback?" + query, "{'version': 1}").isProblem(409, "stale");
        }
        assertThat(api.post("/flows/versions/rollback?ifVersion=2", "{'version': 1}")
                        .is(201)
                        .path("version")
                        .asInt())
                .isEqualTo(3);
        assertThat(column(api.get("/flows/versions/versions").is(200), "version"))
                .containsExactly("1", "2", "3");
        api.eventually(
                "/flows/versions/metrics",
                metrics -> metrics.at("/steps/a/active").asInt() == 1);
    }

    @Test
    void aStoppedFlowRefusesStarts() {
        api.publish("stopping", "type: external");
        assertThat(api.post("/flows/stopping/stop", "").is(200).path("state").asText())
                .isEqualTo("stopped");
        api.post("/flows/stopping/instances", "{}").isProblem(409, "flow-stopped");
        assertThat(api.post("/flows/stopping/start", "").is(200).path("state").asText())
                .isEqualTo("running");
        api.post("/flows/stopping/instances", "{}").is(201);
    }

    @Test
    void numbersKeepTheirDigitsAndTimesTheirMilliseconds() {
        api.publish("digits", "type: timer, after: 1h");
        String id = api.start(
                "digits",
                "{'businessKey': 42.0, 'variables': {'big': 9223372036854775807123, 'price': 250.00, 'small': 0.00000001, 'none': null, 'list': [null]}}");
        api.send("PATCH", "/instances/" + id + "/variables", "{'set': {'other': 1.10}}")
                .is(200);
        JsonNode timer = api.get("/instances/" + id).is(200).at("/waits/0/timers/0");

        Api.Answer moved = api.send(
                "PATCH",
                "/instances/" + id + "/timers/" + timer.path("id").asText(),
                "{'dueAt': '2999-01-01T01:00:00+01:00'}");

        assertThat(moved.response().body())
                .contains(
                        "\"big\":9223372036854775807123",
                        "\"price\":250.00",
                        "\"small\":0.00000001",
                        "\"none\":null",
                        "\"list\":[null]",
                        "\"other\":1.10",
                        "\"businessKey\":\"42\"",
                        "\"endedAt\":null",
                        "\"catch\":null",
                        "\"dueAt\":\"2999-01-01T00:00:00.000Z\"");
        assertThat(column(
                        api.post(
                                        "/search/instances",
                                        "{'flow': 'digits', 'variables': {'price': 250}, 'startedFrom': '2020-01-01'}")
                                .is(200),
                        "id"))
                .containsExactly(id);
        assertThat(api.post("/search/instances/count", "{'flow': 'digits', 'variables': {'price': 251}}")
                        .is(200)
                        .path("count")
                        .asInt())
                .isZero();
    }

    @Test
    void anInstanceOfAnyIdIsStartedOncePausedCancelledAndErased() {
        api.publish("ids", "type: external");
        api.publish("other-ids", "type: external");
        String start = "{'id': 'a/b c+d;é?%41'}";
        String path = "/instances/a%2Fb%20c+d%3B%C3%A9%3F%2541";
        api.post("/flows/ids/instances", start, "Content-Type", "application/x-www-form-urlencoded")
                .is(201);
        api.post("/flows/ids/instances", start).is(200);
        api.post("/flows/other-ids/instances", start).isProblem(409, "id-in-use");

        assertThat(api.post(path + "/pause", "").is(200).path("state").asText()).isEqualTo("paused");
        assertThat(api.get("/instances?flow=ids&state=paused&step=&version=")
                        .is(200)
                        .path("items"))
                .hasSize(1);
        assertThat(api.post(path + "/resume", "").is(200).path("state").asText())
                .isEqualTo("active");
        assertThat(api.post(path + "/cancel", "").is(200).path("state").asText())
                .isEqualTo("cancelled");
        api.send("DELETE", path, "").is(200);
        api.get(path + "/history").isProblem(404, "not-found");
    }

    @Test
    void listsArePagedWithoutGapsOrRepeats() {
        api.publish("paged", "type: external");
        api.publish("paged-too", "type: external");
        IntStream.range(0, 5).forEach(n -> api.start("paged", ""));
        for (String list : List.of("/instances?flow=paged&limit=", "/tasks?flow=paged&limit=", "/flows?limit=")) {
            List<JsonNode> items = new ArrayList<>();
            String cursor = "";
            while (cursor != null) {
                JsonNode page = api.get(list + "1&cursor=" + URLEncoder.encode(cursor, UTF_8))
                        .is(200);
                page.path("items").forEach(items::add);
                cursor = page.path("next").textValue();
            }
            assertThat(items)
                    .hasSizeGreaterThan(1)
                    .containsExactlyElementsOf(api.get(list + "1000").is(200).path("items"));
        }
    }

    @Test
    void eventsComeInThreeFormsAndToOneInstance() {
        api.publish("events", "type: receive, event: paid");
        List<String> ids = IntStream.range(0, 4)
                .mapToObj(n -> api.start("events", "{'businessKey': '" + n + "'}"))
                .toList();
        String plain = "{'type': 'paid', 'key': 0, 'id': 'p-1', 'ttl': '2 days', 'data': {'n': 0}}";

        assertThat(api.post("/events", plain).is(202).path("duplicate").asBoolean())
                .isFalse();
        assertThat(api.post("/events", plain).is(202).path("duplicate").asBoolean())
                .isTrue();
        api.post(
                        "/events",
                        "{'specversion': '1.0', 'type': 'paid', 'source': '/shop', 'id': 'p-1', 'subject': '1', 'anyextension': 1, 'data': {'n': 1}}",
                        "Content-Type",
                        "application/cloudevents+json")
                .is(202);
        api.post(
                        "/events",
                        "{'n': 2}",
                        "ce-specversion",
                        "1.0",
                        "ce-type",
                        "paid",
                        "ce-source",
                        "/till",
                        "ce-id",
                        "p-1",
                        "ce-subject",
                        "2")
                .is(202);
        api.post("/instances/" + ids.get(3) + "/events", "{'type': 'paid', 'data': {'n': 3}}")
                .is(202);

        assertThat(ids.stream().map(id -> api.completed(id).at("/variables/n").asInt(-1)))
                .containsExactly(0, 1, 2, 3);
    }

    @Test
    void aStartAndAGetCanWaitForTheEnd() {
        api.publish("awaited", "type: timer, after: = delay");
        String starts = "/flows/awaited/instances?wait=";
        assertThat(api.post(starts + "5m", "{'variables': {'delay': '50ms'}}")
                        .is(201)
                        .path("state")
                        .asText())
                .isEqualTo("completed");

        String slow = "{'id': 'slow', 'variables': {'delay': '1h'}}";
        assertThat(api.post(starts + "20ms", slow).is(201).path("state").asText())
                .isEqualTo("active");
        assertThat(api.get("/instances/slow?wait=20ms").is(200).path("state").asText())
                .isEqualTo("active");
        CompletableFuture<Api.Answer> again = CompletableFuture.supplyAsync(() -> api.post(starts + "5m", slow));
        api.post("/instances/slow/cancel", "").is(200);
        assertThat(again.join().is(200).path("state").asText()).isEqualTo("cancelled");

        assertThat(api.post(starts + "6m", "{'id': 'never'}").isProblem(400, "bad-request"))
                .contains("5 minutes");
        api.get("/instances/never?wait=5m").isProblem(404, "not-found");
        api.get("/instances/slow?wait=soon").isProblem(400, "bad-request");
    }

    @Test
    void aBroadcastComesInEitherForm() {
        api.publish("broadcasts", "type: receive, event: recalled");
        List<String> first = List.of(api.start("broadcasts", ""), api.start("broadcasts", "{'businessKey': 'k'}"));
        assertThat(api.post("/events", "{'type': 'recalled', 'broadcast': true}")
                        .is(202)
                        .path("outcome")
                        .asText())
                .isEqualTo("broadcast");
        first.forEach(api::completed);

        String second = api.start("broadcasts", "");
        String cloudEvent = "{'specversion': '1.0', 'type': 'recalled', 'source': '/shop', 'id': '1', 'broadcast': %s}";
        assertThat(api.post("/events", cloudEvent.formatted("'yes'")).isProblem(400, "bad-request"))
                .contains("true or false");
        api.post("/instances/" + second + "/events", cloudEvent.formatted(true)).isProblem(400, "bad-request");
        api.post("/events", cloudEvent.formatted(true)).is(202);
        api.completed(second);
    }

    @Test
    void aWorkerWaitsFailsAndCompletesAfterARetry() {
        api.publish("working", "type: external, topic: work, retry: { attempts: 1 }");
        String fetch = "{'topics': ['work'], 'worker': 'w', 'max': 5, 'lease': '1 minute', 'wait': '1m'}";
        CompletableFuture<Api.Answer> waiting = CompletableFuture.supplyAsync(() -> api.post("/tasks/fetch", fetch));
        String id = api.start("working", "");
        JsonNode task = waiting.join().is(200).at("/items/0");
        api.post(pathOf(task, "extend"), withToken(task, "'lease': '2m'")).is(200);
        api.post(pathOf(task, "complete"), "{'token': 'another'}").isProblem(409, "lease-lost");
        api.post(pathOf(task, "fail"), withToken(task, "'message': 'out of paper'"))
                .is(200);

        String incident = column(api.get("/incidents?flow=working&state=open").is(200), "id")
                .getFirst();
        assertThat(api.get("/incidents/" + incident).is(200).path("message").asText())
                .contains("out of paper");
        assertThat(api.post("/incidents/" + incident + "/retry", "")
                        .is(200)
                        .path("state")
                        .asText())
                .isEqualTo("resolved");
        task = api.post("/tasks/fetch", fetch).is(200).at("/items/0");
        api.post(pathOf(task, "fail"), withToken(task, "'error': 'declined'")).is(200);
        assertThat(column(
                        api.post("/search/incidents", "{'flow': 'working', 'state': 'open'}")
                                .is(200),
                        "error"))
                .containsExactly("declined");
        assertThat(api.post("/incidents/retry?flow=working", "{'step': 'z'}")
                        .is(200)
                        .path("retried")
                        .asInt())
                .isZero();
        assertThat(api.post("/incidents/retry", "{'flow': 'working'}")
                        .is(200)
                        .path("retried")
                        .asInt())
                .isOne();
        assertThat(api.post("/search/incidents/count", "{'flow': 'working'}")
                        .is(200)
                        .path("count")
                        .asInt())
                .isEqualTo(2);

        task = api.post("/tasks/fetch", fetch).is(200).at("/items/0");
        api.post(pathOf(task, "complete"), withToken(task, "'variables': {'done': true}"))
                .is(200);
        api.post(pathOf(task, "complete"), withToken(task, "'variables': {'done': true}"))
                .is(200);
        assertThat(api.completed(id).at("/variables/done").asBoolean()).isTrue();
        assertThat(api.post("/tasks/fetch", fetch.replace("'1m'", "'10ms'"))
                        .is(200)
                        .path("items"))
                .isEmpty();
    }

    @Test
    void aWorkerThatHasHungUpIsLeasedNothing() throws IOException {
        api.publish("hanging-up", "type: external, topic: gone");
        String fetch = "{\"topics\": [\"gone\"], \"worker\": \"w\", \"lease\": \"1h\", \"wait\": \"30s\"}";
        try (Socket worker = api.connect()) {
            worker.getOutputStream()
                    .write(("POST /api/v1/tasks/fetch HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + fetch.length()
                                    + "\r\n\r\n" + fetch)
                            .getBytes(UTF_8));
            api.post("/tasks/fetch", fetch.replace("30s", "200ms")).is(200);
            worker.shutdownOutput();
            assertThat(worker.getInputStream().read()).isEqualTo(-1);
        }
        api.start("hanging-up", "");

        assertThat(column(api.post("/tasks/fetch", fetch).is(200), "attempt")).containsExactly("1");
    }

    @Test
    void aPersonClaimsAndCompletes() {
        api.publish("approving", "type: external");
        String id = api.start("approving", "{'variables': {'amount': 7}}");
        JsonNode task = api.post(
                        "/search/tasks", "{'flow': 'approving', 'forPeople': true, 'variables': {'amount': 7}}")
                .is(200)
                .at("/items/0");

        api.post(pathOf(task, "claim"), "{'assignee': 'a'}").is(200);
        api.post(pathOf(task, "claim"), "{'assignee': 'b'}").isProblem(409, "already-claimed");
        assertThat(api.post("/search/tasks/count", "{'flow': 'approving', 'assignee': 'a'}")
                        .is(200)
                        .path("count")
                        .asInt())
                .isOne();
        api.post(pathOf(task, "unclaim"), "").is(200);
        assertThat(api.get("/tasks/" + task.path("id").asText())
                        .is(200)
                        .path("assignee")
                        .isNull())
                .isTrue();
        api.post(pathOf(task, "complete"), "").is(200);
        api.completed(id);
    }

    @Test
    void theServerDescribesItselfAndItsHealth() {
        JsonNode document = api.contract().document();
        assertThat(document.findValuesAsText("$ref"))
                .isNotEmpty()
                .allMatch(ref -> document.at(ref.substring(1)).isObject());
        assertThat(document.at("/components/schemas/FetchTasks/required").toString())
                .isEqualTo("[\"topics\",\"worker\"]");
        assertThat(document.at("/components/schemas/FetchTasks/properties").has("wait"))
                .isTrue();
        assertThat(api.get("/q/health/ready").is(200).findValuesAsText("name")).contains("store");
    }

    private static String pathOf(JsonNode task, String action) {
        return "/tasks/" + task.path("id").asText() + "/" + action;
    }

    private static String withToken(JsonNode task, String fields) {
        return "{'token': '" + task.path("token").asText() + "', " + fields + "}";
    }
}
