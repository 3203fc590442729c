package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedServer.class)
final class RehearsalsIT {
    private final Api api;

    @TempDir
    Path scratch;

    RehearsalsIT(Api api) {
        this.api = api;
    }

    private String file(String key, int threshold) throws IOException {
        return Files.writeString(scratch.resolve(key + threshold + ".yaml"), """
            key: %s
            start: check
            steps:
              check: { type: choice, cases: [{ when: = amount > %d, next: review }], default: accept }
              review: { type: end }
              accept: { type: end }
            """.formatted(key, threshold))
                .toString();
    }

    private String run(String key, int amount) {
        return api.send("POST", "/flows/" + key + "/instances", "{'variables': {'amount': " + amount + "}}")
                .is(201)
                .path("id")
                .asText();
    }

    private Outcome flow(String... arguments) {
        return Outcome.of(Stream.of(List.of("flow"), List.of(arguments), List.of("--url", api.url()))
                .flatMap(List::stream)
                .toArray(String[]::new));
    }

    @Test
    void aFilePastTheDefaultLimitsIsLeftToTheServer() throws IOException {
        Path file = Files.writeString(
                scratch.resolve("long.yaml"),
                "key: long\nstart: s0\nsteps:\n"
                        + IntStream.range(0, 2_000)
                                .mapToObj(n -> "  s%d: { type: set, set: { n: 1 }, next: s%d }\n".formatted(n, n + 1))
                                .collect(Collectors.joining())
                        + "  s2000: { type: end }\n");
        Path settings = Files.writeString(scratch.resolve("settings.yaml"), "limits: { flowSteps: 3000 }");
        try (ServerProcess server = new ServerProcess("--store", "memory:", "--config", settings.toString())) {
            Outcome.of("flow", "publish", file.toString(), "--url", server.url())
                    .succeeded();

            assertThat(Outcome.of("flow", "rehearse", file.toString(), "--url", server.url())
                            .succeeded())
                    .contains("0 different");
        }
    }

    @Test
    void aDraftIsRehearsed() throws IOException {
        flow("publish", file("rehearsed", 100)).succeeded();
        run("rehearsed", 10);
        String id = run("rehearsed", 70);
        String rehearsals = "/flows/rehearsed/rehearsals";
        long base = api.get("/flows/rehearsed/draft").is(200).path("revision").asLong();
        long revision = api.send(
                        "PATCH",
                        "/flows/rehearsed/draft",
                        "{'baseRevision': " + base
                                + ", 'set': {'/steps/check/default': 'review', '/steps/check/cases/0/next': 'accept'}}")
                .is(200)
                .path("revision")
                .asLong();

        JsonNode begun = api.send(
                        "POST",
                        rehearsals,
                        "{'revision': " + revision + ", 'instances': {'variables': {'amount': 70}}}",
                        "Sluice-Author",
                        "editor")
                .is(200);
        JsonNode paths = api.get(rehearsals + "/" + begun.path("id").asText() + "/instances/" + id)
                .is(200);

        assertThat(api.get(rehearsals + "/" + begun.path("id").asText())
                        .is(200)
                        .path("total")
                        .asInt())
                .isOne();
        assertThat(begun.path("startedBy").asText()).isEqualTo("editor");
        assertThat(paths.at("/difference/was").asText() + " "
                        + paths.at("/difference/now").asText())
                .isEqualTo("accept review");
        api.send("POST", rehearsals, "{'revision': " + base + "}").isProblem(409, "draft-conflict");
        api.send("POST", rehearsals, "{}").isProblem(400, "bad-request");
        api.send("POST", rehearsals, "{'flow': {'key': 'rehearsed'}}").isProblem(422, "invalid-flow");
        api.send("POST", rehearsals, "{'flow': {'key': 'other', 'start': 'z', 'steps': {'z': {'type': 'end'}}}}")
                .isProblem(400, "bad-request");
        api.get(rehearsals + "/none").isProblem(404, "not-found");
        api.get(rehearsals + "/" + begun.path("id").asText() + "/instances/none")
                .isProblem(404, "not-found");
    }

    @Test
    void aPipelineCanExpectTheSame() throws IOException {
        flow("publish", file("piped", 100)).succeeded();
        run("piped", 10);
        String id = run("piped", 70);

        assertThat(flow("rehearse", file("piped", 80), "--expect-same").succeeded())
                .contains("Of the last 2 instances, none would have gone differently.");
        Outcome differs = flow("rehearse", file("piped", 50), "--expect-same", "--show", id);
        assertThat(differs.exitCode()).isOne();
        assertThat(differs.out())
                .contains("1 that ended at accept would have ended at review", "accept -> review")
                .containsPattern("\\* \\S+ accept +\\* \\S+ review");
        assertThat(flow("rehearse", file("piped", 50), "--instances", "{\"variables\": {\"amount\": 10}}")
                        .succeeded())
                .contains("1 same, 0 different");
    }
}
