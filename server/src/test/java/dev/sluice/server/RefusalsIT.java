package dev.sluice.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SharedServer.class)
final class RefusalsIT {
    private final Api api;

    RefusalsIT(Api api) {
        this.api = api;
    }

    @BeforeAll
    static void publish(Api api) {
        api.publish("refusing", "type: external");
    }

    @AfterEach
    void nothingWasCreated() {
        assertThat(api.post("/search/instances/count", "{'flow': 'refusing'}")
                        .is(200)
                        .path("count")
                        .asInt())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /flows/refusing/instances | {'id': | ends too early
            /flows/refusing/instances | {id: 1} | line 1, column 2
            /flows/refusing/instances | {} {} | more after its end
            /flows/refusing/instances | [] | must be a JSON object
            /flows/refusing/instances | null | must be a JSON object
            /flows/refusing/instances | {'variabels': {}} | Unknown field 'variabels'
            /flows/refusing/instances | {'id': 'a', 'id': 'b'} | Duplicate field 'id'
            /flows/refusing/instances | {'variables': {'a': 1, 'a': 2}} | Duplicate field 'a'
            /flows/refusing/instances | {'variables': []} | 'variables' is wrong: expected an object
            /flows/refusing/instances | {'variables': ''} | 'variables' is wrong: expected an object
            /flows/refusing/instances | {'variables': {'a': NaN}} | malformed
            /flows/refusing/instances | {'businessKey': true} | 'businessKey' is wrong
            /flows/refusing/instances | {'businessKey': 1e999999999} | 'businessKey' is wrong
            /flows/refusing/instances?id=1 | {} | Unknown parameter 'id'
            /flows?dryrun=true | {} | Unknown parameter 'dryrun'
            /flows?dryRun=yes | {} | expected true or false
            /flows?dryRun=true&dryRun=false | {} | more than once
            /flows?inFlight=move | {} | keep, retime, migrate
            /events | {} | 'type' is required
            /events | {'type': 7} | 'type' is wrong: expected text
            /events | {'type': 't', 'ttl': 30} | 'ttl' is wrong
            /events | {'specversion': '1.0', 'type': 't', 'id': '1'} | source
            /tasks/fetch | {'topics': 't', 'worker': 'w'} | 'topics' is wrong: expected a list
            /tasks/fetch | {'topics': [null], 'worker': 'w'} | must not contain null
            /tasks/fetch | {'topics': ['t'], 'worker': 'w', 'max': 1.5} | expected a whole number
            /tasks/fetch | {'topics': ['t'], 'worker': 'w', 'max': '1'} | expected a whole number
            /tasks/fetch | {'topics': ['t'], 'worker': 'w', 'wait': '1h'} | up to 5 minutes
            /search/instances | {'state': 'asleep'} | active, paused
            /search/instances | {'startedFrom': 'yesterday'} | not a date
            /search/instances | {'limit': 1001} | from 1 to 1000
            /search/instances | {'cursor': '?'} | cursor
            /incidents/retry | {'limit': 1} | leave out 'limit'
            /flows?inFlight=&dryRun=&ifVersion= | {} | 'ifVersion' is empty
            """)
    void aWrongRequestIsToldWhy(String path, String body, String reason) {
        assertThat(api.post(path, body).isProblem(400, "bad-request"))
                .contains(reason)
                .doesNotContain("jackson", "java.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/nothing",
                "/flows/none",
                "/flows/none/metrics",
                "/flows/refusing/versions/9",
                "/instances/none",
                "/instances/none/history",
                "/tasks/none",
                "/incidents/none"
            })
    void whatDoesNotExistIsNotFound(String path) {
        api.get(path).isProblem(404, "not-found");
    }

    @Test
    void wrongMethodsTypesAndAddressesGetProblemsToo() throws IOException {
        api.send("PUT", "/flows", "{}").isProblem(405, "method-not-allowed");
        api.send("GET", "/flows", "", "Accept", "text/html").isProblem(406, "not-acceptable");
        api.get("/flows/refusing/versions/one").isProblem(400, "bad-request");
        api.get("/instances?limit=many").isProblem(400, "bad-request");
        assertThat(api.raw("GET /api/v1/instances/%zz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"))
                .startsWith("HTTP/1.1 400")
                .contains("bad-request");
        assertThat(api.raw("GET /api/v1/instances?flow=%zz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"))
                .startsWith("HTTP/1.1 400")
                .contains("bad-request");
    }

    @Test
    void anEmptyIdOrFilterDoesNotWidenAChange() {
        api.publish("unretried", "type: external, topic: unretried, retry: { attempts: 1 }");
        String id = api.start("unretried", "");
        JsonNode task = api.post("/tasks/fetch", "{'topics': ['unretried'], 'worker': 'w'}")
                .is(200)
                .at("/items/0");
        api.post(
                        "/tasks/" + task.path("id").asText() + "/fail",
                        "{'token': " + task.path("token") + ", 'message': 'no'}")
                .is(200);

        for (String missing : List.of("", ".", "%2e", "x/..")) {
            assertThat(api.post("/incidents/" + missing + "/retry", "").isProblem(400, "bad-request"))
                    .contains("cannot be empty");
        }
        api.send("DELETE", "/sinks/crm/parked/..", "").isProblem(400, "bad-request");
        for (String filter : List.of("flow=", "flow", "instance=", "step=", "state=", "cause=")) {
            assertThat(api.post("/incidents/retry?" + filter, "").isProblem(400, "bad-request"))
                    .contains("is empty");
        }
        // In the body, an empty filter is refused or matches nothing.
        for (String filter : List.of("flow", "instance", "step", "cause")) {
            api.post("/incidents/retry", "{'" + filter + "': ''}");
        }

        assertThat(api.get("/incidents?flow=&state=open&instance=" + id).is(200).path("items"))
                .hasSize(1);
        api.send("DELETE", "/instances/" + id, "").is(200);
    }

    @Test
    void aBodyPastTheLimitIsRefusedWhetherOrNotItsLengthIsDeclared() {
        byte[] body = ("{}" + " ".repeat(10 * SharedServer.REQUEST_BYTES)).getBytes(UTF_8);
        for (var publisher : List.of(
                BodyPublishers.ofByteArray(body), BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)))) {
            assertThat(api.send(api.request("/flows/refusing/instances").POST(publisher))
                            .isProblem(413, "too-large"))
                    .contains("requestBytes");
        }
    }

    @Test
    void valuesPastTheirLimitsAreRefused() {
        for (String value : List.of(
                "'" + "x".repeat(60_000) + "'",
                "[".repeat(100) + "]".repeat(100),
                "[".repeat(5_000) + "]".repeat(5_000))) {
            api.post("/flows/refusing/instances", "{'variables': {'v': " + value + "}}")
                    .isProblem(413, "too-large");
        }
        assertThat(api.post("/flows/refusing/instances", "{'variables': {'v': 1e999999999}}")
                        .response()
                        .statusCode())
                .isIn(400, 413);
    }

    @Test
    void anInvalidFlowIsAnsweredWithAllItsProblems() {
        Api.Answer answer =
                api.post("/flows", "key: broken\nstart: a\nsteps:\n  a: { type: timer, aftr: 1h, next: b }\n");
        answer.isProblem(422, "invalid-flow");
        assertThat(answer.json().path("problems").findValuesAsText("path")).contains("/steps/a/aftr", "/steps/a/next");
        api.get("/flows/broken").isProblem(404, "not-found");
    }

    @Test
    void onlyThisMachinesNamesAndTheServersOwnPagesAreAnswered() throws IOException {
        for (String origin : List.of("http://example.org", "null", "http://127.0.0.1:1", api.url() + ".example.org")) {
            api.post("/flows/refusing/instances", "{}", "Origin", origin).isProblem(403, "forbidden");
        }
        api.send("GET", "/flows", "", "Origin", api.url()).is(200);
        for (String path : List.of("/api/v1/flows", "/q/openapi", "/q/health")) {
            assertThat(getAs("example.org", path)).startsWith("HTTP/1.1 403").contains("forbidden");
        }
        assertThat(getAs("127.0.0.1.example.org", "/api/v1/flows")).startsWith("HTTP/1.1 403");
        for (String host : List.of("localhost", "LOCALHOST:9000", "127.0.0.1", "[::1]:8080")) {
            assertThat(getAs(host, "/api/v1/flows")).as(host).startsWith("HTTP/1.1 200");
        }
    }

    private String getAs(String host, String path) throws IOException {
        return api.raw("GET " + path + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n");
    }
}
