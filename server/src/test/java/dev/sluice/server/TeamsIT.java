package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Sluice;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Callers who are confined to billing's flows, with each role, try everything on the payroll team's things. */
final class TeamsIT {
    private static final List<String> ROLES = List.of("assignee", "viewer", "worker", "editor", "operator", "admin");
    private static final String SCHEMA = "teams_" + UUID.randomUUID().toString().replace("-", "");
    private static final Pattern THING = Pattern.compile("<(\\w+)>");

    private static final Map<String, String> tokens = new HashMap<>();
    private static String store;
    private static Receiver receiver;
    private static ServerProcess server;
    private static Api api;
    private static PayrollTeam payroll;

    private record Probe(String kind, String query, String body) {}

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException, SQLException {
        store = TestStores.urlOf("POSTGRESQL", SCHEMA);
        receiver = new Receiver();
        // The source is only to exist, so it is pointed at something that is no broker.
        Path settings = Files.writeString(
                folder.resolve("sluice.yaml"), """
                    sources: { payroll-source: { rabbitmq: "%s", queue: payroll } }
                    sinks: { payroll-sink: { webhook: "%s", secret: not-a-secret } }
                    """.formatted(receiver.url().replace("http:", "amqp:"), receiver.url()));
        server = new ServerProcess("--store", store, "--config", settings.toString());
        api = server.api();
        try (Sluice application = Sluice.builder().store(store).build();
                Connection connection = TestStores.connect(store)) {
            payroll = new PayrollTeam(api, application, connection);
        }
        tokens.put(
                "root",
                api.post("/tokens", "{'name': 'root', 'roles': ['admin']}")
                        .is(201)
                        .path("token")
                        .asText());
        createToken("{'name': 'payroll-robot', 'roles': ['worker'], 'flows': ['payroll-*']}");
        ROLES.forEach(role -> tokens.put(
                role,
                createToken("{'name': '%s', 'roles': ['%s'], 'groups': ['managers'], 'flows': ['billing-*']}"
                        .formatted(role, role))));
        send("editor", "POST", "/flows", Api.flow("billing-own", "type: receive, event: own"))
                .is(201);
    }

    @AfterAll
    static void stop() throws SQLException {
        server.close();
        receiver.close();
        try (Connection connection = TestStores.connect(store)) {
            connection.createStatement().execute("DROP SCHEMA " + SCHEMA + " CASCADE");
        }
    }

    @Test
    void noOperationShowsOrChangesAnythingOfAnotherTeam() throws IOException {
        Map<String, Probe> probes = probes();
        String before = allOfPayroll();
        List<String> walked = new ArrayList<>();
        SoftAssertions.assertSoftly(softly -> api.contract()
                .document()
                .path("paths")
                .forEachEntry((template, methods) -> methods.forEachEntry((verb, operation) -> {
                    String id = operation.path("operationId").asText();
                    walked.add(id);
                    if (probes.containsKey(id)) {
                        String path = PayrollTeam.aim(template) + probes.get(id).query();
                        ROLES.forEach(role ->
                                softly.check(() -> probe(role, verb.toUpperCase(Locale.ROOT), path, probes.get(id))));
                    }
                })));

        assertThat(walked).as("every operation has its line in confinement.txt").hasSameElementsAs(probes.keySet());
        assertThat(allOfPayroll()).isEqualTo(before);
    }

    private static void probe(String role, String method, String path, Probe probe) {
        Api.Answer answer = aimed(role, method, path, probe.body(), thing -> thing);
        int status = answer.response().statusCode();
        String text = withoutWhatWasAsked(answer, path + probe.body(), thing -> thing);
        String what = "%s: %s %s".formatted(role, method, path);
        assertThat(text).as(what).doesNotContainPattern(PayrollTeam.SECRET_WORDS);
        switch (probe.kind()) {
            case "hidden" -> {
                Api.Answer forNothing = aimed(role, method, path, probe.body(), TeamsIT::nonexistent);
                assertThat(status).as(what + " is well formed: " + text).isNotIn(400, 415, 422, 500);
                assertThat(status + text)
                        .as(what)
                        .isEqualTo(forNothing.response().statusCode()
                                + withoutWhatWasAsked(forNothing, path + probe.body(), TeamsIT::nonexistent));
            }
            case "filtered" -> {
                JsonNode all = aimed("root", method, path, probe.body(), thing -> thing)
                        .is(200);
                assertThat(all.toString()).as(what).containsPattern(PayrollTeam.SECRET_WORDS + "|count\":[1-9]");
                assertThat(text).as(what).doesNotContainPattern("\"(count|total)\":[1-9]");
            }
            case "refused" -> assertThat(status).as(what).isEqualTo(403);
            default -> assertThat(probe.kind()).isEqualTo("neutral");
        }
    }

    @Test
    void metricsAndStreamsAreOfTheirOwnFlowsAlone() throws Exception {
        assertThat(send("root", "GET", "/q/metrics", "").response().body()).contains("payroll-run");
        for (String role : ROLES) {
            assertThat(send(role, "GET", "/q/metrics", "").response().body())
                    .doesNotContainPattern(PayrollTeam.SECRET_WORDS);
        }
        assertThat(send("viewer", "GET", "/q/metrics", "").response().body()).contains("billing-own");
        try (StreamClient own = new StreamClient(
                api,
                api.request("/flows/billing-own/stream").header("Authorization", "Bearer " + tokens.get("viewer")))) {
            assertThat(own.until("state", flow -> flow.has("key")).toString())
                    .contains("billing-own")
                    .doesNotContainPattern(PayrollTeam.SECRET_WORDS);
        }
    }

    @Test
    void aCandidateWhoMayOnlyLookHasNothingToDo() {
        tokens.put("looker", createToken("{'name': 'looker', 'roles': ['viewer'], 'groups': ['managers']}"));
        assertThat(send("looker", "GET", "/tasks?forPeople=true&flow=payroll-run", "")
                        .is(200)
                        .path("items"))
                .hasSize(1);
        assertThat(send("looker", "GET", "/tasks?answerable=true", "").is(200).path("items"))
                .isEmpty();
    }

    @Test
    void anIdThatIsTakenNamesNoFlow() {
        assertThat(send("worker", "POST", "/flows/billing-own/instances", "{'id': 'payroll-1'}")
                        .isProblem(409, "id-in-use")
                        .replace("payroll-1", ""))
                .doesNotContainPattern(PayrollTeam.SECRET_WORDS);
    }

    @Test
    void aConfinedAdminMakesOnlyTokensAsNarrowAsItsOwn() {
        send("admin", "POST", "/tokens", "{'name': 'narrow', 'roles': ['viewer'], 'flows': ['billing-eu-*']}")
                .is(201);
        for (String flows : List.of("", ", 'flows': ['b*']", ", 'flows': ['billing-*', 'payroll-run']")) {
            send("admin", "POST", "/tokens", "{'name': 'wide', 'roles': ['viewer']" + flows + "}")
                    .isProblem(403, "forbidden");
        }
    }

    @Test
    void aTeamWorksFromTheCommandLine() {
        String form = "form: {required: [ok], properties: {ok: {type: boolean}}}";
        send(
                        "editor",
                        "POST",
                        "/flows",
                        Api.flow("billing-ask", "type: external, candidates: [managers], " + form) + form)
                .is(201);
        assertThat(run("worker", "instance start billing-ask --by-hand").failedWith(1))
                .contains("/ok");
        run("worker", "instance start billing-ask --by-hand --var ok=true").succeeded();
        String task = run("assignee", "task list --answerable --unclaimed -q")
                .succeeded()
                .strip();
        run("worker", "task claim " + task).succeeded();
        assertThat(run("assignee", "task claim " + task).failedWith(1)).contains("already-claimed", "worker");
        run("operator", "task reassign " + task + " assignee").succeeded();
        assertThat(run("assignee", "task complete " + task + " --var ok=yes").failedWith(1))
                .contains("true or false");
        run("assignee", "task complete " + task + " --var ok=false").succeeded();

        run("root", "grant set topic billing.* --flow billing-*").succeeded();
        assertThat(run("admin", "grant list").succeeded()).containsPattern("topic +billing.\\* +billing-\\*");
        run("root", "grant remove topic billing.*").succeeded();
        String token = run("admin", "token create clerk --role assignee --group clerks --flow billing-ask")
                .succeeded();
        assertThat(api.send("GET", "/session", "", "Authorization", "Bearer " + token.strip())
                        .is(200)
                        .toString())
                .contains("[\"clerks\"]", "[\"billing-ask\"]");
    }

    private static Outcome run(String role, String command) {
        return Outcome.of((command + " --url " + api.url() + " --token " + tokens.get(role)).split(" ", -1));
    }

    private static String allOfPayroll() {
        return List.of(
                        "/instances?flow=payroll-run",
                        "/instances/payroll-1/history",
                        "/flows/payroll-run",
                        "/flows/payroll-run/draft",
                        "/tasks?flow=payroll-run",
                        "/incidents?flow=payroll-run",
                        "/kept-events?flow=payroll-run",
                        "/failed-requests",
                        "/throttles",
                        "/grants")
                .stream()
                .map(path -> send("root", "GET", path, "").is(200).toPrettyString())
                .collect(Collectors.joining("\n"));
    }

    /** Of the same form, so that only its existence differs. */
    private static String nonexistent(String thing) {
        return thing.substring(0, thing.length() - 1) + (thing.endsWith("7") ? "8" : "7");
    }

    private static Api.Answer aimed(String role, String method, String path, String body, UnaryOperator<String> as) {
        return send(
                role,
                method,
                filled(path, thing -> URLEncoder.encode(as.apply(thing), StandardCharsets.UTF_8)),
                filled(body, as));
    }

    private static String filled(String text, UnaryOperator<String> as) {
        return THING.matcher(text)
                .replaceAll(word ->
                        Matcher.quoteReplacement(as.apply(payroll.things().get(word.group(1)))));
    }

    /** An answer may repeat what its caller has said. */
    private static String withoutWhatWasAsked(Api.Answer answer, String request, UnaryOperator<String> as) {
        return THING.matcher(request)
                .results()
                .map(word -> as.apply(payroll.things().get(word.group(1))))
                .reduce(answer.response().body(), (text, thing) -> text.replace(thing, "…"));
    }

    private static Map<String, Probe> probes() throws IOException {
        return Pattern.compile("(?m)^(\\w+) (\\w+) ?(\\?\\S+)? ?(.*)$")
                .matcher(Files.readString(Path.of("src/test/resources/confinement.txt")))
                .results()
                .collect(Collectors.toMap(
                        line -> line.group(1),
                        line -> new Probe(line.group(2), line.group(3) == null ? "" : line.group(3), line.group(4))));
    }

    private static String createToken(String body) {
        return send("root", "POST", "/tokens", body).is(201).path("token").asText();
    }

    private static Api.Answer send(String role, String method, String path, String body) {
        return api.send(method, path, body, "Authorization", "Bearer " + tokens.get(role));
    }
}
