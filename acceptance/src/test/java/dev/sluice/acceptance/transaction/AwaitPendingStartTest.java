package dev.sluice.acceptance.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Instance;
import dev.sluice.NewInstance;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

class AwaitPendingStartTest extends ShopTest {
    @OnSharedStores
    void anInstanceThatATransactionHasOnlyJustAskedForIsWaitedFor(TestStore store) {
        open(store);
        rig.publish("{key: ask, start: ask, steps: {ask: {type: external, next: z}, z: {type: end}}}");
        rig.node().setAccepting(false);
        commit(sluice -> sluice.start(NewInstance.of("ask").id("a")));
        CompletableFuture<Instance> result = CompletableFuture.supplyAsync(
                () -> rig.sluice().instances().await("a", Duration.ofMinutes(2)), Thread::startVirtualThread);

        Rig.await("the start", () -> rig.sluice().instances().query().count() == 1);
        assertThat(rig.sluice().instances().await("a", Duration.ofMillis(50)).endedAt())
                .isNull();
        rig.sluice().instances().cancel("a");

        assertThat(result.join().state()).isEqualTo(Instance.State.CANCELLED);
    }
}
