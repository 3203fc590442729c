package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.server.cli.SluiceCommand;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The commands that need no running server, and a server that must not start. */
final class LocalCommandsIT {
    @TempDir
    Path scratch;

    @Test
    void validateReportsEachFile() throws IOException {
        Path broken = Files.writeString(scratch.resolve("broken.yaml"), Api.flow("broken", "type: timer, after: 30"));

        Outcome outcome = Outcome.of("validate", broken.toString(), "../examples/flows");

        assertThat(outcome.failedWith(1)).startsWith(broken + ":4: ");
        assertThat(outcome.out()).contains("onboarding is valid", "abandoned-conversation is valid");
        assertThat(Outcome.of("validate", "../examples/five-days.yaml", "--limit", "flowSteps=2")
                        .failedWith(1))
                .contains("at most 2 steps");
    }

    @Test
    void importPrintsAFlowThatValidates() throws IOException {
        String process = """
            {"key": "p", "defaultStartPoint": "s", "flowNodes": {
              "s": {"id": "s", "type": "DEFAULT_START_EVENT", "outgoing": [{"id": "f", "targetNodeId": "t"}]},
              "t": {"id": "t", "type": "EXTERNAL_TASK", "name": "Sign \\u001b[2J\\u009b"}}}
            """;
        Outcome imported = Outcome.of(
                "import", Files.writeString(scratch.resolve("p.kikwi"), process).toString());

        assertThat(imported.succeeded()).contains("Sign").doesNotContain("\033", "\233");
        assertThat(imported.err()).startsWith("Note: ");
        assertThat(Outcome.of(
                                "validate",
                                Files.writeString(scratch.resolve("p.yaml"), imported.out())
                                        .toString())
                        .succeeded())
                .contains("p is valid");
        Outcome refused = Outcome.of(
                "import",
                Files.writeString(scratch.resolve("p.kikwi"), process.replace("\"t\"}", "\"none\"}"))
                        .toString());
        assertThat(refused.failedWith(1)).contains("p.kikwi:2: ");
        assertThat(refused.out()).isEmpty();
    }

    @Test
    void modelsAreImportedSinglyOrByTheFolder() throws IOException {
        String model = """
            <definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:c="http://camunda.org/schema/1.0/bpmn">
              <process id="order" isExecutable="true"><serviceTask id="charge" c:class="com.acme.Charge"/></process>
            </definitions>
            """;
        Path models = Files.createDirectories(scratch.resolve("models/shop")).getParent();
        Path order = Files.writeString(models.resolve("shop/order.bpmn"), model);
        Files.writeString(
                models.resolve("sketch.bpmn"), model.replace("order", "sketch").replace("com.acme.Charge", ""));
        Path flows = scratch.resolve("imported");

        Outcome one = Outcome.of("import", order.toString());
        assertThat(one.succeeded()).contains("handler: com.acme.Charge");
        assertThat(one.err()).startsWith("Note: Write the handler com.acme.Charge: line 2, charge: ");
        assertThat(Outcome.of("import", models.toString()).failedWith(1)).contains("--out");
        assertThat(Outcome.of("import", models.toString(), "--out", flows.toString())
                        .succeeded())
                .contains("Flows ready to publish: 1. Drafts to finish: 1.");
        assertThat(flows.resolve("shop/order.yaml")).hasContent(one.out());
        assertThat(flows.resolve("sketch.yaml.draft")).exists();
        assertThat(flows.resolve("import-report.md")).content().contains("com.acme.Charge, for order");
        assertThat(Outcome.of("import", models.toString(), "--out", flows.toString())
                        .failedWith(1))
                .contains("--overwrite");
    }

    @Test
    void aServerThatCannotStartLeavesTheStoreAlone() throws IOException {
        Path flows = Files.createDirectory(scratch.resolve("flows"));
        Files.writeString(flows.resolve("broken.yml"), Api.flow("broken", "type: timer, after: 30"));
        Path config = Files.writeString(scratch.resolve("sluice.yaml"), "port: 0\nleese: 30s\n");

        assertThat(serve("--flows", flows.toString())).contains("broken.yml:4: ");
        assertThat(serve("--flows", "nowhere")).contains("nowhere: there is no such file");
        assertThat(serve("--config", config.toString())).contains("sluice.yaml:2: ", "did you mean \"lease\"");
        assertThat(serve("--lease", "30")).startsWith("--lease: ");
        assertThat(serve("--history-keep", "forever", "--history-level", "some", "--port", "0"))
                .contains("full, outcome");
        assertThat(serve("--port", "70000")).startsWith("--port: ");
        assertThat(serve("--limit", "steps=1")).contains("flowSteps");
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(serve("--port", String.valueOf(taken.getLocalPort())))
                    .contains("port " + taken.getLocalPort(), "in use");
        }
        assertThat(scratch.resolve("data")).doesNotExist();
    }

    @Test
    void aStoreThatCannotBeOpenedGetsOneLineFromThePackagedProgram() throws Exception {
        Path notes = Files.writeString(scratch.resolve("notes.txt"), "These are notes, not a database. ".repeat(100));
        Path link = Files.createSymbolicLink(scratch.resolve("linked"), Outcome.LAUNCHER);

        Outcome outcome = Outcome.of(
                new ProcessBuilder(link.toString(), "serve", "--port", "0", "--store", "sqlite:" + notes), scratch);

        assertThat(outcome.exitCode()).isNotZero();
        assertThat(outcome.err()).hasLineCount(1).contains(notes.toString());
        assertThat(notes).content().isEqualTo("These are notes, not a database. ".repeat(100));
    }

    @Test
    void aTemporaryFolderThatCannotBeUsedIsNamed() throws Exception {
        Path unusable = Files.createFile(scratch.resolve("no-folder"));
        ProcessBuilder serve = new ProcessBuilder(
                Outcome.LAUNCHER.toString(),
                "serve",
                "--port",
                "0",
                "--store",
                "sqlite:" + scratch.resolve("sluice.db"));
        serve.environment().put("SLUICE_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Dorg.sqlite.tmpdir=" + unusable);

        assertThat(Outcome.of(serve, scratch).failedWith(3)).contains("unpacked into " + unusable, "noexec");

        serve.environment().put("SLUICE_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + unusable);
        assertThat(Outcome.of(serve, scratch).err())
                .contains("cannot write to " + unusable)
                .doesNotContain("Exception");
    }

    @Test
    void everyCommandHasHelpAndIsInTheManual() throws IOException {
        String manual = Files.readString(Path.of("../docs/command-line.md"));
        List<CommandLine> commands = new ArrayList<>(List.of(new CommandLine(new SluiceCommand())));
        for (int i = 0; i < commands.size(); i++) {
            CommandSpec command = commands.get(i).getCommandSpec();
            commands.addAll(command.subcommands().values());
            String[] words = (command.qualifiedName() + " --help").split(" ", -1);
            assertThat(Outcome.of(Arrays.copyOfRange(words, 1, words.length)).succeeded())
                    .contains("Usage: " + command.qualifiedName());
            assertThat(manual).contains(command.qualifiedName());
            command.options().forEach(option -> assertThat(manual).contains(option.longestName()));
        }
    }

    private String serve(String... options) {
        Stream<String> common = Stream.of("serve", "--store", "sqlite:" + scratch.resolve("data/sluice.db"));
        return Outcome.of(Stream.concat(common, Stream.of(options)).toArray(String[]::new))
                .failedWith(1);
    }
}
