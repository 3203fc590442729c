package dev.sluice.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the README's own commands against the packaged program. */
final class ReadmeIT {
    private static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();

    @TempDir
    Path scratch;

    @Test
    void aConversationIsRetimedStoppedKilledAndFinishedOnce() throws Exception {
        List<List<String>> blocks = commandBlocks();
        assertThat(blocks).hasSize(2);
        String[] options = {
            "--store",
            "sqlite:" + scratch.resolve("data/sluice.db"),
            "--flows",
            "../examples/flows",
            "--past",
            "../examples/past.yaml"
        };

        String id;
        try (ServerProcess server = new ServerProcess(options)) {
            String printed = run(blocks.getFirst(), server);
            JsonNode instance =
                    server.api().get("/instances?businessKey=e-1").is(200).at("/items/0");
            id = instance.path("id").asText();
            Instant began = Instant.parse(server.api()
                    .get("/instances/" + id + "/history")
                    .is(200)
                    .at("/items/0/time")
                    .asText());
            assertThat(printed)
                    .contains(
                            "\"24h\" -> \"5d\"",
                            "Published abandoned-conversation as version 2.",
                            "Of the last 1,000 conversations, 312 that were closed would have been answered.",
                            "Rollout done: 19/19 instances.",
                            "abandoned-conversation is stopped.");
            assertThat(Duration.between(
                            timeAfter("At await-reply since ", printed), timeAfter("timer abandoned due ", printed)))
                    .isEqualTo(Duration.ofDays(5));
            assertThat(timeAfter("At await-reply since ", printed)).isAfterOrEqualTo(began);
            assertThat(instance.path("state").asText()).isEqualTo("active");
            server.kill();
        }

        try (ServerProcess server = new ServerProcess(options)) {
            Api api = server.api();
            JsonNode flow = api.get("/flows/abandoned-conversation").is(200);
            assertThat(flow.path("state").asText()).isEqualTo("stopped");
            assertThat(flow.path("version").asInt()).isEqualTo(2);
            assertThat(api.get("/instances/" + id).is(200).path("state").asText())
                    .isEqualTo("active");

            assertThat(run(blocks.getLast(), server)).contains("abandoned-conversation is running.", "timer.retimed");

            api.completed(id);
            JsonNode history = api.get("/instances/" + id + "/history").is(200);
            assertThat(Api.column(history, "type"))
                    .containsOnlyOnce("instance.started", "timer.retimed", "instance.finished")
                    .startsWith("instance.started")
                    .endsWith("instance.finished");
            assertThat(Api.column(history, "step")).containsOnlyOnce("answered").doesNotContain("close");
            assertShutsDownGracefully(server);
        }
    }

    private static void assertShutsDownGracefully(ServerProcess server) throws Exception {
        try (Socket worker = server.api().connect();
                StreamClient stream =
                        new StreamClient(server.api(), server.api().request("/flows/onboarding/stream"))) {
            String body = "{\"topics\": [\"none\"], \"worker\": \"w\", \"wait\": \"5m\"}";
            worker.getOutputStream()
                    .write(("POST /api/v1/tasks/fetch HTTP/1.1\r\n"
                                    + "Host: localhost\r\n"
                                    + "Expect: 100-continue\r\n"
                                    + "Content-Length: "
                                    + body.length() + "\r\n\r\n")
                            .getBytes(UTF_8));
            BufferedReader answer = new BufferedReader(new java.io.InputStreamReader(worker.getInputStream(), UTF_8));
            assertThat(answer.readLine()).contains("100");
            worker.getOutputStream().write(body.getBytes(UTF_8));

            server.terminate();

            stream.awaitEnd();
            assertThat(answer.lines().collect(Collectors.joining("\n"))).contains("200 OK", "\"items\":[]");
        }
        assertThat(server.log()).contains("Shutting down").doesNotContain("WARNING", "ERROR", "\tat ", "cut off");
    }

    /** The lines that call {@code sluice}, for each block of shell that has any. */
    private static List<List<String>> commandBlocks() throws IOException {
        return Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(CHECKOUT.resolve("README.md")))
                .results()
                .map(block -> block.group(1)
                        .lines()
                        .filter(line -> line.startsWith("sluice "))
                        .toList())
                .filter(lines -> !lines.isEmpty())
                .toList();
    }

    private String run(List<String> lines, ServerProcess server) throws Exception {
        ProcessBuilder shell = new ProcessBuilder("sh", "-ec", String.join("\n", lines)).directory(CHECKOUT.toFile());
        shell.environment().put("PATH", Outcome.LAUNCHER.getParent() + ":" + System.getenv("PATH"));
        shell.environment().put("SLUICE_URL", server.api().url());
        shell.environment().remove("JAVA_HOME");
        Outcome outcome = Outcome.of(shell, scratch);
        assertThat(outcome.err()).doesNotContain("WARNING");
        return outcome.succeeded();
    }

    private static Instant timeAfter(String words, String text) {
        Matcher time = Pattern.compile(Pattern.quote(words) + "(\\S+Z)").matcher(text);
        assertThat(time.find()).as(text).isTrue();
        return Instant.parse(time.group(1));
    }
}
