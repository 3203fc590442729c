package dev.sluice.acceptance.behaviour;

import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Instance;
import dev.sluice.Instances;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class AwaitTest {
    private static final Duration FOR_EVER = ChronoUnit.FOREVER.getDuration();
    private static final String ASK = """
            key: ask
            start: ask
            steps:
              ask: { type: external, next: done }
              done: { type: end }
            """;

    @OnEveryStore
    void itAnswersWhenThisNodeOrAnotherEndsTheInstance(TestStore store) {
        try (Rig rig = new Rig(store)) {
            List<Sluice> nodes = List.of(rig.sluice(), rig.otherNode());
            rig.publish(ASK);
            String completed = rig.start("ask");
            String cancelled = rig.start("ask");
            List<CompletableFuture<Instance>> results =
                    nodes.stream().map(node -> awaiting(node, completed)).toList();
            List<CompletableFuture<Instance>> ends =
                    nodes.stream().map(node -> awaiting(node, cancelled)).toList();

            assertThat(rig.sluice()
                            .instances()
                            .await(completed, Duration.ofMillis(30))
                            .waits())
                    .hasSize(1);
            assertThat(results).noneMatch(CompletableFuture::isDone);
            rig.complete(completed, "ask", Map.of("answer", 42));
            rig.sluice().instances().cancel(cancelled);

            assertThat(results)
                    .allSatisfy(result -> assertThat(result.join().variables()).containsEntry("answer", 42));
            assertThat(ends).allSatisfy(end -> assertThat(end.join().state()).isEqualTo(Instance.State.CANCELLED));
            assertThat(rig.sluice().instances().await(completed, FOR_EVER).state())
                    .isEqualTo(Instance.State.COMPLETED);
        }
    }

    @Test
    void whatCannotBeWaitedForIsRefused() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            rig.publish(ASK);
            String id = rig.start("ask");
            Instances instances = rig.sluice().instances();

            assertRefused(SluiceException.Code.NOT_FOUND, "none", () -> instances.await("none", FOR_EVER));
            assertRefused(
                    SluiceException.Code.BAD_REQUEST, "negative", () -> instances.await(id, Duration.ofSeconds(-1)));
            Thread.currentThread().interrupt();
            assertRefused(SluiceException.Code.UNAVAILABLE, "interrupted", () -> instances.await(id, FOR_EVER));
            assertThat(Thread.interrupted()).isTrue();

            CompletableFuture<Instance> left = awaiting(rig.sluice(), id);
            rig.restart();
            assertThatThrownBy(left::join).hasMessageContaining("closed");
        }
    }

    private static CompletableFuture<Instance> awaiting(Sluice node, String id) {
        return CompletableFuture.supplyAsync(() -> node.instances().await(id, FOR_EVER), Thread::startVirtualThread)
                .orTimeout(2, TimeUnit.MINUTES);
    }
}
