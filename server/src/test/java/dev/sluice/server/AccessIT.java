package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class AccessIT {

    private static final Map<String, Set<String>> INCLUDED = Map.of(
            "viewer",
            Set.of("viewer"),
            "assignee",
            Set.of("assignee"),
            "worker",
            Set.of("assignee", "worker"),
            "editor",
            Set.of("viewer", "editor"),
            "operator",
            Set.of("viewer", "assignee", "worker", "operator"),
            "admin",
            Set.of("viewer", "assignee", "worker", "editor", "operator", "admin"));

    @TempDir
    static Path scratch;

    private static final Map<String, String> tokens = new HashMap<>();
    private static ServerProcess server;
    private static Api api;

    @BeforeAll
    static void start() throws IOException {
        server = new ServerProcess("--store", "sqlite:" + scratch.resolve("sluice.db"), "--log-level", "debug");
        api = server.api();
        api.publish("guarded", "type: external");
        assertThat(run("token", "create", "first", "--role", "viewer").failedWith(1))
                .contains("must have the role admin");
        tokens.put(
                "admin",
                run("token", "create", "admin", "--role", "admin").succeeded().strip());
        for (String role : List.of("viewer", "assignee", "worker", "editor", "operator")) {
            tokens.put(role, create(role, role));
        }
    }

    @AfterAll
    static void noTokenWasWrittenAnywhere() throws IOException {
        server.close();
        String stored = Files.readString(scratch.resolve("sluice.db"), StandardCharsets.ISO_8859_1)
                + Files.readString(scratch.resolve("sluice.db-wal"), StandardCharsets.ISO_8859_1);
        assertThat(stored).contains("bySha256");
        assertThat(List.of(stored, server.log()))
                .noneMatch(text -> tokens.values().stream().anyMatch(text::contains));
    }

    /** The addresses name nothing that exists, so a caller who is let in changes nothing. */
    @Test
    void everyRouteIsDeniedToAllButItsRoles() {
        List<String> walked = new ArrayList<>();
        api.contract()
                .document()
                .path("paths")
                .forEachEntry((template, methods) -> methods.forEachEntry((verb, operation) -> {
                    String path = template.replace("/api/v1", "").replaceAll("\\{\\w+}", "0");
                    String method = verb.toUpperCase(Locale.ROOT);
                    Set<String> allowed = Set.copyOf(operation.path("security").findValues("token").stream()
                            .map(scopes -> scopes.get(0).asText())
                            .toList());
                    if (path.equals("/session")) {
                        return;
                    }
                    assertThat(allowed).as("the roles of %s %s", method, path).isNotEmpty();
                    boolean changes = !method.equals("GET") && !path.startsWith("/search/");
                    assertThat(changes && allowed.contains("viewer"))
                            .as("a viewer may %s %s", method, path)
                            .isFalse();
                    api.send(method, path, "").isProblem(401, "unauthorized");
                    api.send(method, path, "", bearer("sluice_unknown")).isProblem(401, "unauthorized");
                    INCLUDED.forEach((role, included) -> assertThat(statusOf(method, path, role) == 403)
                            .as("%s is denied %s %s", role, method, path)
                            .isEqualTo(included.stream().noneMatch(allowed::contains)));
                    walked.add(path);
                }));
        assertThat(walked).contains("/flows/0/stream", "/tasks/fetch", "/tokens");
    }

    @Test
    void whatDoesMoreThanItsRouteNeedsTheRoleForThat() {
        String deleting = "{'instances': {'flow': 'guarded'}, 'do': 'delete'}";
        api.post("/batches?dryRun=true", deleting, bearer(tokens.get("operator")))
                .isProblem(403, "forbidden");
        api.post("/batches?dryRun=true", deleting, bearer(tokens.get("admin"))).is(200);
        api.post("/flows/guarded/instances", "{'at': 'z'}", bearer(tokens.get("worker")))
                .isProblem(403, "forbidden");
        api.post("/flows/guarded/instances", "{'at': 'z'}", bearer(tokens.get("operator")))
                .is(201);
    }

    @Test
    void whatIsNoRouteNeedsATokenTooUnlessItHoldsNoData() throws IOException {
        for (String path : List.of(
                "/q/metrics",
                "/q/openapi",
                "/api/v1/session",
                "/api/v1/unknown",
                "/assets/../api/v1/flows",
                "/q/health/../metrics",
                "//api/v1/flows")) {
            assertThat(anonymousGet(path)).as(path).startsWith("HTTP/1.1 401");
        }
        for (String path : List.of("/", "/q/health", "/q/health/ready")) {
            assertThat(anonymousGet(path)).as(path).startsWith("HTTP/1.1 200");
        }
        assertThat(statusOf("GET", "/q/metrics", "viewer")).isEqualTo(200);
        assertThat(statusOf("GET", "/q/metrics", "worker")).isEqualTo(403);
    }

    @Test
    void changesAreRecordedUnderTheTokensNameWhateverTheCallerClaims() {
        String[] operator = {"Authorization", "Bearer " + tokens.get("operator"), "Sluice-Author", "someone else"};
        assertThat(api.post("/flows/guarded/stop", "", operator)
                        .is(200)
                        .path("stoppedBy")
                        .asText())
                .isEqualTo("operator");
        api.post("/flows/guarded/start", "", operator).is(200);
        String id = api.post("/flows/guarded/instances", "", operator)
                .is(201)
                .path("id")
                .asText();
        api.post("/instances/" + id + "/cancel", "", operator).is(200);
        assertThat(api.send("GET", "/instances/" + id + "/history", "", operator)
                        .is(200)
                        .findValuesAsText("by"))
                .containsExactly("operator", "operator");
        api.post("/flows", Api.flow("signed", "type: external"), bearer(tokens.get("editor")))
                .is(201);
        assertThat(api.send("GET", "/flows/signed/versions/1", "", operator)
                        .is(200)
                        .path("publishedBy")
                        .asText())
                .isEqualTo("editor");
    }

    @Test
    void aRevokedTokenLosesItsStreamsAndLongPollsAndTheLastAdminStays() throws Exception {
        String token = create("leaving", "viewer,worker");
        CompletableFuture<JsonNode> poll = CompletableFuture.supplyAsync(
                () -> api.post("/tasks/fetch", "{'topics': ['none'], 'worker': 'w', 'wait': '5m'}", bearer(token))
                        .json());
        try (StreamClient stream =
                new StreamClient(api, api.request("/flows/guarded/stream").headers(bearer(token)))) {
            run("token", "revoke", "leaving", "--token", tokens.get("admin")).succeeded();
            api.send("GET", "/flows", "", bearer(token)).isProblem(401, "unauthorized");
            stream.awaitEnd();
        }
        assertThat(poll.get(1, TimeUnit.MINUTES).path("items")).isEmpty();
        assertThat(run("flow", "list", "--token", token).failedWith(1)).contains("does not know this token");
        assertThat(run("token", "revoke", "admin", "--token", tokens.get("admin"))
                        .failedWith(1))
                .contains("last token");
        assertThat(run("token", "list", "--token", tokens.get("admin")).succeeded())
                .contains("operator")
                .doesNotContain("leaving", "sluice_");
    }

    @Test
    void theCookieIsHiddenFromScriptsAndOfNoUseToOtherSites() {
        String setCookie = api.post("/session", "", bearer(tokens.get("operator")))
                .response()
                .headers()
                .firstValue("Set-Cookie")
                .orElseThrow();
        assertThat(setCookie).containsIgnoringCase("HttpOnly").contains("SameSite=Strict");
        String cookie = setCookie.substring(0, setCookie.indexOf(';'));
        api.send("GET", "/flows", "", "Cookie", cookie).is(200);
        api.post("/flows/guarded/start", "", "Cookie", cookie, "Origin", api.url())
                .is(200);
        api.post("/flows/guarded/start", "", "Cookie", cookie, "Origin", "http://example.org")
                .isProblem(403, "forbidden");
        api.post("/flows/guarded/start", "", "Cookie", cookie).isProblem(401, "unauthorized");
        api.post("/session", "", bearer("sluice_unknown")).isProblem(401, "unauthorized");
    }

    @Test
    void withTokensAProxyMayPassOnItsOwnHost() throws IOException {
        String request = "GET /api/v1/flows HTTP/1.1\r\nHost: sluice.example.org\r\nConnection: close\r\n";
        assertThat(api.raw(request + "\r\n")).startsWith("HTTP/1.1 401");
        assertThat(api.raw(request + "Authorization: Bearer " + tokens.get("viewer") + "\r\n\r\n"))
                .startsWith("HTTP/1.1 200");
    }

    private static int statusOf(String method, String path, String role) {
        return api.send(method, path, "", bearer(tokens.get(role))).response().statusCode();
    }

    private static String anonymousGet(String path) throws IOException {
        return api.raw("GET " + path + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
    }

    private static String[] bearer(String token) {
        return new String[] {"Authorization", "Bearer " + token};
    }

    private static String create(String name, String roles) {
        return run("token", "create", name, "--role", roles, "--token", tokens.get("admin"))
                .succeeded()
                .strip();
    }

    private static Outcome run(String... arguments) {
        List<String> all = new ArrayList<>(List.of(arguments));
        all.addAll(List.of("--url", api.url()));
        return Outcome.of(all.toArray(String[]::new));
    }
}
