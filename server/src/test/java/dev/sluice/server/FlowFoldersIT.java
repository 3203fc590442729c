package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.server.wire.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The commands that keep a server and a folder in step. */
@ExtendWith(SharedServer.class)
class FlowFoldersIT {
    @TempDir
    private Path folder;

    private Api api;

    @BeforeEach
    void connect(Api server) {
        api = server;
    }

    private Outcome flow(String command, String... rest) {
        return Outcome.of(Stream.concat(
                        Stream.of("flow", command, "--url", api.url(), "--author", "ci", folder.toString()),
                        Stream.of(rest))
                .toArray(String[]::new));
    }

    private Path write(String key, String step) throws IOException {
        return Files.writeString(folder.resolve(key + ".yaml"), "# Kept by hand.\n" + Api.flow(key, step));
    }

    @Test
    void whatAFlowReliesOnIsPublishedBeforeIt() throws IOException {
        write("o-a", "type: call, flow: o-b");
        write("o-b", "type: emit, event: o.packed");
        write("o-c", "type: receive, event: o.packed");

        Outcome tried = flow("publish", "--dry-run");
        assertThat(tried.succeeded()).contains("o-a would be new.", "dry run");
        assertThat(tried.err()).doesNotContain("no flow");
        api.get("/flows/o-c").is(404);

        assertThat(flow("publish").succeeded().lines())
                .containsExactly(
                        "Published o-c as version 1.", "Published o-b as version 1.", "Published o-a as version 1.");
        assertThat(flow("publish").succeeded().lines()).hasSize(3).allMatch(line -> line.contains("unchanged"));
    }

    @Test
    void oneBadFileKeepsAllBackAndEachIsNamed() throws IOException {
        write("bad-a", "type: external");
        Path mistyped = write("bad-b", "type: extrenal");
        Path copy = Files.copy(folder.resolve("bad-a.yaml"), folder.resolve("copy.yml"));

        Outcome refused = flow("publish");
        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.err())
                .contains(mistyped + ":5", copy + ": ", "has the key bad-a too", "2 of 3. Nothing was published.");

        Files.delete(copy);
        write("bad-b", "type: external, input: " + "x".repeat(SharedServer.REQUEST_BYTES));
        refused = flow("publish");
        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.err()).contains(mistyped + ": ", "requestBytes", "Nothing was published.");
        api.get("/flows/bad-a").is(404);
    }

    @Test
    void aFolderWithoutFlowsIsNoSuccess() {
        assertThat(flow("publish").failedWith(1)).contains("no .yaml");
        assertThat(flow("check").failedWith(1)).contains("no .yaml");
        assertThat(flow("publish", "--if-version", "1").failedWith(1)).contains("for one file");
    }

    @Test
    void onlyAFlowWithSomethingToMoveGetsARollout() throws IOException {
        write("roll-a", "type: timer, after: 1d");
        write("roll-b", "type: timer, after: 1d");
        flow("publish").succeeded();
        write("roll-b", "type: timer, after: 2d");
        flow("publish").succeeded();
        String id = api.start("roll-a", "{}");
        write("roll-a", "type: timer, after: 2d");

        assertThat(flow("publish", "--in-flight", "migrate").succeeded()).contains("Rollout done: 1/1");
        assertThat(api.get("/instances/" + id).is(200).path("version").asInt()).isEqualTo(2);
        assertThat(api.get("/flows/roll-b").is(200).path("rollout").isNull()).isTrue();
    }

    @Test
    void aCheckSaysWhereTheServerDiffers() throws IOException {
        write("drift-a", "type: timer, after: 1d");
        flow("publish").succeeded();
        api.publish("drift-other", "type: external");
        assertThat(flow("check").succeeded()).contains("drift-other has no file", "has what the files say");
        assertThat(flow("check", "--strict").exitCode()).isEqualTo(4);

        api.post("/flows", Api.flow("drift-a", "type: timer, after: 3d"), "Sluice-Author", "support")
                .is(201);
        write("drift-b", "type: external");
        Outcome drifted = flow("check");
        assertThat(drifted.exitCode()).isEqualTo(4);
        assertThat(drifted.out())
                .contains(
                        "drift-a is at version 2, published by support",
                        "~ /steps/a/after: \"3d\" -> \"1d\"",
                        "drift-b.yaml, and not on the server",
                        "Flows that differ: 2.");
        assertThat(Wire.MAPPER
                        .readTree(flow("check", "--json").out())
                        .path("differing")
                        .asInt())
                .isEqualTo(2);
    }

    @Test
    void anExportPassesTheCheckAndReplacesAFileOnlyIfToldTo() throws IOException {
        api.publish("out-a", "type: set, set: { total: 250.00, zip: \"01234\", answer: \"no\" }");
        api.publish("Out-A", "type: external");
        Path kept = write("out-b", "type: timer, after: 1d");
        flow("publish").succeeded();
        String[] keys = {"out-a", "Out-A", "out-b"};

        assertThat(flow("export", keys).succeeded()).contains("Out-A.yaml", "out-a-2.yaml", "unchanged");
        assertThat(kept).content().startsWith("# Kept by hand.");
        assertThat(folder.resolve("out-a-2.yaml")).content().contains("250.00");
        flow("check").succeeded();

        api.publish("out-b", "type: timer, after: 3d");
        api.publish("out-c", "type: external");
        assertThat(flow("export", "out-b", "out-c").err()).contains("--overwrite", "Nothing was written.");
        assertThat(folder.resolve("out-c.yaml")).doesNotExist();
        flow("export", "out-b", "--overwrite").succeeded();
        assertThat(kept).content().contains("3d");
        assertThat(flow("export", "out-none").err()).contains("no flow \"out-none\"");
    }
}
