package dev.sluice.acceptance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.FlowFile;
import dev.sluice.HistoryLevel;
import dev.sluice.InFlight;
import dev.sluice.Sluice;
import dev.sluice.acceptance.Jvm;
import dev.sluice.acceptance.Rig;
import dev.sluice.internal.json.Json;
import dev.sluice.testkit.ManualClock;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a node may keep is a share of its heap, so these jobs get a process whose heap is smaller than their data. */
class SmallHeapTest {
    private static final int HEAP_MEGABYTES = 40;
    private static final int MANY = HEAP_MEGABYTES + 8;
    private static final String LARGE = "x".repeat(950_000);

    enum Job {
        TIMERS,
        VERSIONS
    }

    @ParameterizedTest
    @EnumSource
    void theNodeLasts(Job job, @TempDir Path scratch) throws IOException, InterruptedException {
        ProcessBuilder java = Jvm.THIS_RELEASE.running(
                scratch, SmallHeapTest.class, job.name(), "sqlite:" + scratch.resolve("sluice.db"));
        java.command().replaceAll(word -> word.startsWith("-Xmx") ? "-Xmx" + HEAP_MEGABYTES + "m" : word);
        java.command().add(1, "-XX:+ExitOnOutOfMemoryError");
        Process node = java.redirectErrorStream(true).start();

        String output = new String(node.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

        assertThat(node.waitFor()).as(output).isZero();
    }

    public static void main(String[] arguments) {
        ManualClock clock = new ManualClock();
        try (Sluice sluice = Sluice.builder()
                .store(arguments[1])
                .clock(clock)
                .historyLevel(HistoryLevel.OUTCOME)
                .start()) {
            switch (Job.valueOf(arguments[0])) {
                case TIMERS -> {
                    publish(sluice, Map.of("type", "timer", "after", "1h", "next", "z"));
                    IntStream.range(0, MANY).forEach(i -> sluice.instances().start("large", Map.of("text", LARGE)));
                    System.out.println("The timers fall due");
                    clock.advance(Duration.ofHours(1));
                    Rig.await(
                            "the timers", () -> sluice.flows().metrics("large").completed() == MANY);
                }
                case VERSIONS -> {
                    // A version in memory has its text twice, so these would fill the heap.
                    String text = LARGE.substring(0, LARGE.length() / 4);
                    for (int i = 0; i < 2 * MANY; i++) {
                        publish(sluice, Map.of("type", "external", "input", text + i, "next", "z"));
                    }
                }
            }
        }
    }

    private static void publish(Sluice sluice, Map<String, String> step) {
        String flow = Json.write(
                Map.of("key", "large", "start", "a", "steps", Map.of("a", step, "z", Map.of("type", "end"))));
        sluice.flows().publish(FlowFile.of(flow), InFlight.KEEP);
    }
}
