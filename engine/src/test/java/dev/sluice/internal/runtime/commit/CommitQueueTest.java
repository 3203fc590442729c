package dev.sluice.internal.runtime.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.runtime.commit.CommitQueue.Admission;
import dev.sluice.internal.runtime.commit.CommitQueue.Waiting;
import dev.sluice.internal.store.unit.InstanceChange;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class CommitQueueTest {
    private final CommitQueue queue = new CommitQueue();

    private Admission add(String instance) throws InterruptedException {
        return add(instance, 0);
    }

    private Admission add(String instance, int home) throws InterruptedException {
        UnitOfWork unit = UnitOfWork.builder("flow", 0)
                .instance(new InstanceChange.Erase(instance))
                .build();
        return queue.add(new Waiting(unit, home, new CompletableFuture<>()), Duration.ZERO);
    }

    @Test
    void anInstanceIsLeftToTheWriterThatHasIt() throws Exception {
        add("a");
        List<Waiting> first = queue.exchange(List.of());
        add("a");
        add("b");
        add("a");

        assertThat(queue.exchange(List.of())).extracting(Waiting::instanceId).containsExactly("b");
        queue.close();
        assertThat(queue.exchange(List.of())).isEmpty();
        assertThat(queue.exchange(first)).extracting(Waiting::instanceId).containsExactly("a", "a");
    }

    @Test
    @Timeout(30)
    void aGroupThatHangsHoldsBackNoOtherForLong() throws Exception {
        add("a");
        add("b");
        assertThat(queue.exchange(List.of())).hasSize(2);
        FutureTask<List<Waiting>> other = new FutureTask<>(() -> queue.exchange(List.of()));
        Thread.ofPlatform().daemon().start(other);

        add("c");

        assertThat(other.get()).extracting(Waiting::instanceId).containsExactly("c");
    }

    @Test
    void aFullQueueRefusesUntilAGroupIsTaken() throws Exception {
        for (int i = 0; i < 4_096; i++) {
            assertThat(add("i" + i)).isEqualTo(Admission.QUEUED);
        }
        assertThat(add("more")).isEqualTo(Admission.FULL);
        assertThat(queue.exchange(List.of())).hasSize(512);
        assertThat(add("more")).isEqualTo(Admission.QUEUED);
    }

    @Test
    void aGroupIsOfTheHomeThatHasWaitedLongest() throws Exception {
        add("a", 7);
        add("b", 0);
        add("c", 7);

        List<Waiting> first = queue.exchange(List.of());
        add("d", 7);
        add("e", 0);

        assertThat(first).extracting(Waiting::instanceId).containsExactly("a", "c");
        assertThat(queue.exchange(first)).extracting(Waiting::instanceId).containsExactly("b", "e");
    }
}
