package dev.sluice.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.server.wire.RequestJson;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedServer.class)
final class ClientCommandsIT {
    private final Api api;

    @TempDir
    Path scratch;

    ClientCommandsIT(Api api) {
        this.api = api;
    }

    @Test
    void flowsArePublishedListedAndRolledBack() throws IOException {
        assertThat(ok("flow", "publish", file(Api.flow("cli-flows", "type: timer, after: 1h"))))
                .isEqualTo("Published cli-flows as version 1.\n");
        String id = api.start("cli-flows", "");
        String changed = file(Api.flow("cli-flows", "type: external"));

        assertThat(ok("flow", "publish", changed, "--in-flight", "migrate", "--dry-run"))
                .contains("- /steps/a/after: \"1h\"", id)
                .containsPattern("Instances blocked: +1");
        assertThat(ok("flow", "publish", changed, "--in-flight", "migrate", "--author", "Zoë"))
                .contains("Rollout done: 1/1 instances, 1 blocked.");
        assertThat(ok("flow", "blocked", "cli-flows", "-q")).isEqualTo(id + "\n");
        assertThat(ok("flow", "versions", "cli-flows")).containsPattern("\n2 +\\S+ +Zoë\n");
        assertThat(ok("flow", "diff", "cli-flows")).contains("~ /steps/a/type: \"timer\" -> \"external\"");
        assertThat(ok("flow", "rollback", "cli-flows", "1", "--if-version", "2"))
                .contains("version 3");
        assertThat(ok("flow", "stop", "cli-flows")).isEqualTo("cli-flows is stopped.\n");
        assertThat(ok("flow", "list")).startsWith("KEY").containsPattern("cli-flows +3 +stopped +migrate done");
        assertThat(ok("flow", "show", "cli-flows"))
                .containsPattern("State: +stopped")
                .contains("Instances:");
    }

    @Test
    void whatIsHeldKeptAndFailedIsShown() {
        api.publish(
                "cli-held", "type: external, retry: { attempts: 1 }, catch: { paid: { event: cli-paid, next: z } }");
        String failed = api.start("cli-held", "{}");
        String held = api.start("cli-held", "{}");
        ok("task", "fail", ok("task", "list", "--instance", failed, "-q").strip(), "--message", "crm answered 503");
        ok("flow", "stop", "cli-held");
        ok("task", "complete", ok("task", "list", "--instance", held, "-q").strip());

        assertThat(ok("instance", "list", "--flow", "cli-held", "--held"))
                .containsPattern(held + ".*active, held.* z")
                .doesNotContain(failed);
        assertThat(ok("flow", "held", "cli-held")).contains("Held instances: 1.", "at z  1");
        assertThat(ok("instance", "list", "--flow", "cli-held", "--has-incident", "-q"))
                .isEqualTo(failed + "\n");
        assertThat(ok("incident", "causes", "--flow", "cli-held")).contains("HTTP status 503");

        assertThat(ok("event", "send", "cli-paid", "--key", "7")).contains("it is kept");
        ok("event", "withdraw", ok("event", "kept", "--flow", "cli-held", "-q").strip());
        assertThat(ok("event", "kept", "--flow", "cli-held")).isEqualTo("No kept events.\n");
        assertThat(ok("event", "send", "cli-paid", "--broadcast")).contains("goes to all that wait");
    }

    @Test
    void aCommandCanWaitForTheEndOfAnInstance() {
        api.publish("cli-awaited", "type: timer, after: 100ms");
        assertThat(ok("instance", "start", "cli-awaited", "--wait", "1 minute")).contains("completed");
        assertThat(ok(
                        "instance",
                        "show",
                        api.post("/flows/cli-awaited/instances", "")
                                .is(201)
                                .path("id")
                                .asText(),
                        "--wait",
                        "1m"))
                .contains("completed");
    }

    @Test
    void anInstanceIsStartedRepairedAndFinishedByAPerson() {
        api.publish("cli-work", "type: external, retry: { attempts: 1 }, catch: { late: { after: 1h, next: z } }");
        String id = "cli/1 +é";
        assertThat(ok(
                        "instance",
                        "start",
                        "cli-work",
                        "--id",
                        id,
                        "--var",
                        "price=250.00",
                        "--var",
                        "zip=01234",
                        "--variables",
                        "{\"old\": [1]}"))
                .contains("price = 250.00", "zip = \"01234\"", "old = [1]");
        JsonNode wait = api.eventually(
                        "/instances?flow=cli-work",
                        list -> !list.at("/items/0/waits").isEmpty())
                .at("/items/0/waits/0");
        String task = wait.path("taskId").asText();

        assertThat(ok("instance", "set", id, "--var", "eq=a=b", "--unset", "old"))
                .contains("eq = \"a=b\"")
                .doesNotContain("old =");
        assertThat(ok("instance", "move-timer", id, wait.at("/timers/0/id").asText(), "2999-01-01"))
                .contains("timer late due 2999-01-01T00:00:00.000Z");
        assertThat(ok("instance", "pause", id)).contains("is paused");
        assertThat(ok("instance", "list", "--state", "paused", "--var", "price=250", "--flow", "cli-work", "-q"))
                .isEqualTo(id + "\n");
        assertThat(ok("instance", "resume", id)).contains("is active");
        ok("task", "claim", task, "--assignee", "a");
        assertThat(ok("task", "list", "--assignee", "a", "--flow", "cli-work")).contains(task);
        ok("task", "fail", task, "--message", "no stamp");
        assertThat(ok("incident", "list", "--instance", id, "--state", "open")).contains("no stamp");
        assertThat(ok("incident", "retry", "--flow", "cli-work")).contains("retried: 1");
        ok("task", "complete", ok("task", "list", "--flow", "cli-work", "-q").strip(), "--var", "approved=true");

        api.eventually(
                "/instances?flow=cli-work&state=completed",
                list -> !list.path("items").isEmpty());
        assertThat(ok("instance", "show", id, "--json")).contains("\"approved\":true", "\"price\":250.00");
        assertThat(ok("incident", "causes", "--flow", "cli-work")).isEqualTo("No open incidents.\n");
        assertThat(ok("instance", "history", id)).contains("instance.started", "incident.opened", "instance.finished");
        ok("instance", "delete", id);
        assertThat(sluice("instance", "show", id).failedWith(1)).contains("not-found");
    }

    @Test
    void anUnsetShellVariableDoesNotWidenACommand() {
        api.publish("cli-unset", "type: external, retry: { attempts: 1 }");
        String id = api.start("cli-unset", "{}");
        ok("task", "fail", ok("task", "list", "--instance", id, "-q").strip(), "--message", "no stamp");

        assertThat(sluice("incident", "retry", "").failedWith(1)).contains("cannot be empty");
        assertThat(sluice("incident", "retry", ".").failedWith(1)).contains("cannot be empty");
        assertThat(sluice("sink", "discard", "crm", "..").failedWith(1)).contains("cannot be empty");
        for (String filter : List.of("--flow", "--instance", "--step", "--cause")) {
            assertThat(sluice("incident", "retry", filter, "").exitCode()).isEqualTo(2);
        }

        assertThat(ok("incident", "list", "--instance", id, "--state", "open")).contains("no stamp");
        ok("instance", "delete", id);
    }

    @Test
    void aListSaysWhenThereIsMore() {
        api.publish("cli-many", "type: external");
        IntStream.range(0, 3).forEach(n -> api.start("cli-many", ""));

        Outcome first = sluice("instance", "list", "--flow", "cli-many", "-q", "--limit", "2");
        String rest = ok(
                "instance",
                "list",
                "--flow",
                "cli-many",
                "-q",
                first.err().substring(first.err().indexOf("--cursor")).strip());

        assertThat(first.out() + rest)
                .hasLineCount(3)
                .isEqualTo(ok("instance", "list", "--flow", "cli-many", "-q", "--all"));
    }

    @Test
    void usersTextCannotControlTheTerminal() {
        api.publish("cli-escapes", "type: external, retry: { attempts: 1 }");
        String hostile = "\\u001b[2J\\u009b31m\\u202e\\r\\nforged";
        String id = api.start("cli-escapes", "{'variables': {'" + hostile + "': '" + hostile + "'}}");
        api.post(
                        "/tasks/" + ok("task", "list", "--instance", id, "-q").strip() + "/fail",
                        "{'message': '" + hostile + "'}")
                .is(200);

        String json = ok("instance", "show", id, "--json");
        for (String printed : List.of(
                json,
                ok("instance", "show", id),
                ok("instance", "history", id),
                ok("incident", "list", "--instance", id))) {
            assertThat(printed)
                    .contains("forged")
                    .doesNotContain("\033", "\233", Character.toString(0x202e), "\r", "\nforged");
        }
        assertThat(RequestJson.parse(json.getBytes(UTF_8)))
                .isEqualTo(api.get("/instances/" + id).is(200));
    }

    @Test
    void failuresHaveOneMessageAndTheirOwnExitCode() throws IOException {
        String broken = file(Api.flow("cli-broken", "type: timer, after: 30"));
        assertThat(sluice("flow", "publish", broken).failedWith(1)).startsWith(broken + ":4: ");
        assertThat(sluice("flow", "publish", "missing.yaml").failedWith(1))
                .isEqualTo("missing.yaml: there is no such file");
        assertThat(sluice("event", "send", "t", "--data", "{oops").failedWith(1))
                .startsWith("--data: The JSON is malformed");
        assertThat(sluice("flow", "show", "none", "--json").out()).contains("\"code\":\"not-found\"");
        assertThat(sluice("incident", "retry").exitCode()).isEqualTo(2);
        assertThat(Outcome.of("flow", "lis").err()).contains("flow list");
        assertThat(Outcome.of("flow", "list", "--url", "not a url").failedWith(1))
                .contains("is not a URL");
        try (Socket notListening = new Socket()) {
            notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            assertThat(Outcome.of("flow", "list", "--url", "http://127.0.0.1:" + notListening.getLocalPort())
                            .failedWith(3))
                    .contains("No server answers");
        }
    }

    private String file(String content) throws IOException {
        return Files.writeString(Files.createTempFile(scratch, "flow", ".yaml"), content)
                .toString();
    }

    private String ok(String... arguments) {
        return sluice(arguments).succeeded();
    }

    private Outcome sluice(String... arguments) {
        return Outcome.of(Stream.concat(Stream.of(arguments), Stream.of("--url", api.url()))
                .toArray(String[]::new));
    }
}
