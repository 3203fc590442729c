package dev.sluice.server.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.server.LastRelease;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The last release's commands, options and settings are all still there. */
class SurfaceTest {
    private static List<String> released;

    @BeforeAll
    static void askTheLastRelease(@TempDir Path scratch) throws IOException, InterruptedException {
        released = LastRelease.run(scratch, Surface.class).lines().toList();
    }

    @Test
    void nothingIsBroken() {
        assertThat(Surface.breaks(released, Surface.lines())).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sluice flow stop",
                "sluice serve --poll-interval VALUE",
                "sluice serve --http-allow splits at ,",
                "setting history.keep as SLUICE_HISTORY_KEEP",
                "setting sinks.name.webhook as SLUICE_SINKS_NAME_WEBHOOK",
                "limit VARIABLE_BYTES is 1048576"
            })
    void aLossIsFound(String lost) {
        List<String> without =
                Surface.lines().stream().filter(line -> !line.equals(lost)).toList();

        assertThat(Surface.breaks(released, without)).containsExactly(lost);
    }

    @Test
    void aNewDemandIsFoundUnlessItsCommandIsNew() {
        List<String> demanding = Stream.concat(
                        Surface.lines().stream(),
                        Stream.of("sluice serve demands --store", "sluice fly", "sluice fly demands --to"))
                .toList();

        assertThat(Surface.breaks(released, demanding)).containsExactly("sluice serve demands --store");
    }
}
