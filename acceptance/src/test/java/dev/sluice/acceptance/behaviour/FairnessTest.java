package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Instance;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.acceptance.WatchedStore;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

class FairnessTest {
    private static String flow(String key, String step) {
        return "key: " + key + "\nstart: a\nsteps: { a: { " + step + ", next: z }, z: { type: end } }";
    }

    @OnEveryStore(except = {TestStore.SQLITE, TestStore.POSTGRESQL, TestStore.MONGODB})
    void aFlowGetsThroughBesideManyThatHang(TestStore store) {
        CompletableFuture<Void> released = new CompletableFuture<>();
        try (Rig rig = new Rig(store).handler("hang", task -> released.join())) {
            try {
                for (int flow = 0; flow < 40; flow++) {
                    rig.publish(flow("hangs" + flow, "type: task, handler: hang"));
                    for (int i = flow < 2 ? 300 : 10; i > 0; i--) {
                        rig.sluice().instances().start("hangs" + flow, Map.of());
                    }
                }
                rig.publish(flow("healthy", "type: task, handler: log"));
                String id = rig.sluice().instances().start("healthy", Map.of()).id();

                Rig.await("the healthy flow", () -> rig.get(id).state() == Instance.State.COMPLETED);
                assertThat(rig.sluice().flows().metrics("hangs39").completed()).isZero();
            } finally {
                released.complete(null);
            }
        }
    }

    @OnEveryStore
    void aPollDoesNotVisitTheFlowsWhoseTimersAreFarOff(TestStore store) {
        AtomicInteger visitsOfAll = new AtomicInteger();
        try (Rig rig = new Rig(store)) {
            rig.configure(builder -> builder.store(WatchedStore.of(
                    rig.database,
                    (method, arguments) -> visitsOfAll.addAndGet(method.equals("findQueueHeads") ? 1 : 0))));
            for (int flow = 1; flow <= 40; flow++) {
                rig.publish(flow("waits" + flow, "type: timer, after: " + flow + "h"));
                rig.sluice().instances().start("waits" + flow, Map.of());
            }
            rig.settle();
            visitsOfAll.set(0);

            rig.advance("2h");
            assertThat(rig.sluice().instances().query().live(false).count()).isEqualTo(2);
            assertThat(visitsOfAll.get()).isZero();

            rig.advance("2d");
            assertThat(rig.sluice().instances().query().live(true).count()).isZero();
        }
    }
}
