package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.acceptance.WatchedStore;
import dev.sluice.internal.store.row.Batch;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** However many large instances a job concerns, the store never hands over more than a batch of them at once. */
class LargeReadsTest {
    private static final String LARGE = "x".repeat(1_000_000);
    private static final int MANY = (int) (3 * Batch.MOST_BYTES / LARGE.length());
    private static final String WORK = """
            key: work
            start: ask
            steps:
              ask: { type: external, topic: pack, next: done, catch: { late: { after: 1h, next: done } } }
              done: { type: end }
            """;
    private static final String LATER = WORK.replace("1h", "2h");

    private final Map<String, Integer> largestAnswers = new ConcurrentHashMap<>();
    private final Rig rig = new Rig(TestStore.MEMORY);

    @BeforeEach
    void startMany() {
        rig.configure(builder -> builder.keepHistory(Duration.ofDays(1))
                .store(WatchedStore.of(
                        rig.database,
                        (method, arguments) -> {},
                        (method, answer) -> largestAnswers.merge(
                                method, String.valueOf(answer).length(), Math::max))));
        rig.publish(WORK);
        for (int i = 0; i < MANY; i++) {
            rig.start("work", Map.of("text", LARGE));
        }
        largestAnswers.clear();
    }

    @AfterEach
    void noAnswerHeldThemAll() {
        rig.close();
        assertThat(largestAnswers)
                .isNotEmpty()
                .allSatisfy((method, size) -> assertThat((long) size).as(method).isLessThan(2 * Batch.MOST_BYTES));
    }

    @Test
    void timersThatFallDueTogether() {
        rig.advance("1h");

        assertThat(rig.sluice().flows().metrics("work").completed()).isEqualTo(MANY);
    }

    @Test
    void retention() {
        rig.advance("1h");
        largestAnswers.clear();

        rig.advance("2d");

        Rig.await(
                "the erasure",
                () -> !rig.node().eraseOldInstances()
                        && rig.sluice().instances().query().count() == 0);
    }

    @Test
    void aRollout() {
        rig.publish(LATER, InFlight.MIGRATE);
        rig.settle();

        assertThat(rig.sluice().flows().get("work").rollout().done()).isEqualTo(MANY);
    }

    @Test
    void aPreview() {
        assertThat(rig.sluice()
                        .flows()
                        .preview(FlowFile.of(LATER), InFlight.RETIME)
                        .impact()
                        .later())
                .isEqualTo(MANY);
    }

    @Test
    void aList() {
        assertThat(rig.sluice().instances().query().page(MANY, null).items()).isNotEmpty();
    }

    @Test
    void aFetch() {
        assertThat(rig.fetch("pack")).isNotEmpty();
    }
}
