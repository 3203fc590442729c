package dev.sluice.acceptance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.FlowFile;
import dev.sluice.Handler;
import dev.sluice.Instance;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestDatabase;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.operation.Deaths;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.testkit.ManualClock;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** An instance that ends every process that runs it. */
class PoisonTest {
    private static final int KILLED = 9;

    @Test
    void itIsSetAsideAndTheOthersFinish() throws IOException, InterruptedException {
        try (TestDatabase database = TestStore.SQLITE.create()) {
            int deaths = 0;
            while (deaths < 20 && run(database.url(), deaths) == KILLED) {
                deaths++;
            }

            try (Sluice sluice = Sluice.builder().store(database.url()).build()) {
                assertThat(deaths).isEqualTo(Deaths.TOO_MANY);
                assertThat(sluice.incidents().query().list()).singleElement().satisfies(incident -> {
                    assertThat(incident.instanceId()).isEqualTo("poison");
                    assertThat(incident.message()).contains("5 times when its node died");
                });
                assertThat(sluice.flows().metrics("order").completed()).isEqualTo(10);
                assertThat(sluice.instances().cancel("poison").state()).isEqualTo(Instance.State.CANCELLED);
            }
        }
    }

    private static int run(String url, int life) throws IOException, InterruptedException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        PoisonTest.class.getName(),
                        url,
                        Integer.toString(life))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        Path.of("target", "poison.log").toFile()))
                .start()
                .waitFor();
    }

    /** One life of a node. */
    public static void main(String[] arguments) {
        ManualClock clock = new ManualClock();
        // With a clock that went back, short pauses would all end together, at the timer's own time.
        clock.advance(Duration.ofMinutes(Long.parseLong(arguments[1])));
        Handler charge = task -> {
            if (task.instanceId().equals("poison")) {
                Runtime.getRuntime().halt(KILLED);
            }
            return null;
        };
        try (Sluice sluice = Sluice.builder()
                .store(arguments[0])
                .clock(clock)
                .handler("charge", charge)
                .pollInterval(Duration.ofMillis(10))
                .build()) {
            sluice.flows().load(List.of(FlowFile.of("""
                    key: order
                    start: wait
                    steps:
                      wait: { type: timer, after: 1s, next: charge }
                      charge: { type: task, handler: charge, inline: true, next: done }
                      done: { type: end }
                    """)));
            IntStream.rangeClosed(0, 10)
                    .forEach(i ->
                            sluice.instances().start(NewInstance.of("order").id(i == 0 ? "poison" : "good" + i)));
            sluice.start();
            Node node = Internals.of(sluice).node();
            Rig.await("all to end or have an incident", () -> {
                if (node.isQuiet()) {
                    node.store.findQueueHeads(TaskTable.EXECUTABLE).stream()
                            .map(head -> Instant.ofEpochMilli(head.dueAt()))
                            .min(Comparator.naturalOrder())
                            .filter(clock.instant()::isBefore)
                            .ifPresent(clock::set);
                }
                return sluice.instances().query().live(true).hasIncident(false).count() == 0;
            });
        }
    }
}
