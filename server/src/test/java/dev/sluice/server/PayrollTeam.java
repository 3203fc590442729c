package dev.sluice.server;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A team that has one of everything. All of it has the word "payroll" or "confidential" in it. */
final class PayrollTeam {
    static final String SECRET_WORDS = "(?i)payroll|confidential";

    private static final String FLOW = """
        key: payroll-run
        name: Confidential VERSION
        uniqueBusinessKey: true
        triggers: { due: { event: payroll.due } }
        start: split
        steps:
          split: { type: fork, branches: [confidential, one, other, broken, wait], join: meet }
          confidential: { type: external, candidates: [managers], input: = salary, next: meet }
          one: { type: external, topic: payroll-work, throttle: payroll-bank, next: meet }
          other: { type: external, topic: payroll-work, next: meet }
          broken: { type: choice, cases: [{ when: = salary, next: meet }], default: meet }
          wait: { type: receive, event: paid, next: meet, catch: { late: { after: 9d, next: meet } } }
          meet: { type: join, next: later }
          later: { type: receive, event: archived, next: z }
          z: { type: end }
        """;

    private final Map<String, String> things = new HashMap<>(Map.of(
            "flow", "payroll-run",
            "instance", "payroll-1",
            "event", "payroll.due",
            "topic", "payroll-work",
            "throttle", "payroll-bank",
            "sink", "payroll-sink",
            "source", "payroll-source",
            "token", "payroll-robot",
            "grant", "payroll-key"));

    /** The server has no tokens yet. The application is on its store, and the connection is to the same database. */
    PayrollTeam(Api api, Sluice application, Connection connection) throws SQLException {
        api.send("PUT", "/throttles/payroll-bank", "{'concurrent': 5}").is(200);
        api.send("PUT", "/grants/secret/payroll-key", "{'flows': ['payroll-*']}")
                .is(200);
        for (int version : List.of(1, 2)) {
            api.post("/flows", FLOW.replace("VERSION", "" + version), "Content-Type", "application/yaml")
                    .is(201);
        }
        api.send("PATCH", "/flows/payroll-run/draft", "{'baseRevision': 2, 'set': {'/name': 'Confidential draft'}}")
                .is(200);
        connection.setAutoCommit(false);
        application
                .within(connection)
                .start(NewInstance.of("payroll-run").id("payroll-2").businessKey("k"));
        api.start("payroll-run", "{'id': 'payroll-1', 'businessKey': 'k', 'variables': {'salary': 'confidential'}}");
        connection.commit();
        api.post("/events", "{'type': 'archived', 'key': 'early'}").is(202);

        Map.of(
                        "request", "/failed-requests",
                        "task", "/tasks?forPeople=true",
                        "incident", "/incidents",
                        "cause", "/incident-causes",
                        "kept", "/kept-events?flow=payroll-run")
                .forEach((thing, list) -> things.put(
                        thing,
                        api.eventually(list, page -> page.findValue("id") != null)
                                .findValue("id")
                                .asText()));
        things.put(
                "batch",
                api.post("/batches", "{'instances': {'flow': 'payroll-run'}, 'do': 'resume'}")
                        .is(201)
                        .path("id")
                        .asText());
        things.put(
                "rehearsal",
                api.post("/flows/payroll-run/rehearsals", "{'revision': 3}")
                        .json()
                        .path("id")
                        .asText());
        JsonNode leased = api.post(
                        "/tasks/fetch",
                        "{'topics': ['payroll-work'], 'worker': 'w', 'max': 1, 'lease': '1h', 'wait': '1m'}")
                .is(200)
                .at("/items/0");
        things.put("leased", leased.path("id").asText());
        things.put("lease", leased.path("token").asText());
        things.put(
                "timer",
                api.get("/instances/payroll-1").is(200).findValues("timers").stream()
                        .flatMap(JsonNode::valueStream)
                        .findFirst()
                        .orElseThrow()
                        .path("id")
                        .asText());
    }

    /** By the words that stand for them in {@code confinement.txt}. */
    Map<String, String> things() {
        return things;
    }

    /** A path of the OpenAPI document, with a word in angle brackets for each of its parameters. */
    static String aim(String template) {
        return template.replace("/api/v1", "")
                .replace("/flows/{key}", "/flows/<flow>")
                .replace("/instances/{id}", "/instances/<instance>")
                .replace("/tasks/{id}/extend", "/tasks/<leased>/extend")
                .replace("/tasks/{id}", "/tasks/<task>")
                .replace("/incidents/{id}", "/incidents/<incident>")
                .replace("/incident-causes/{id}", "/incident-causes/<cause>")
                .replace("/kept-events/{id}", "/kept-events/<kept>")
                .replace("/failed-requests/{id}", "/failed-requests/<request>")
                .replace("/throttles/{name}", "/throttles/<throttle>")
                .replace("/sinks/{name}", "/sinks/<sink>")
                .replace("/sources/{name}", "/sources/<source>")
                .replace("/tokens/{name}", "/tokens/<token>")
                .replace("/grants/{kind}/{name}", "/grants/secret/<grant>")
                .replace("/batches/{id}", "/batches/<batch>")
                .replace("/rehearsals/{id}", "/rehearsals/<rehearsal>")
                .replace("{instanceId}", "<instance>")
                .replace("/previews/{id}", "/previews/1")
                .replace("/parked/{id}", "/parked/1")
                .replace("{timerId}", "<timer>")
                .replace("{version}", "1");
    }
}
