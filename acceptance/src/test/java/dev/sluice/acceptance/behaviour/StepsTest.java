package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.HistoryEvent;
import dev.sluice.Instance;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

class StepsTest {
    @OnEveryStore
    void aChainRunsEachHandlerOnceAndItsHistoryOutlivesIt(TestStore store) {
        List<String> keys = new CopyOnWriteArrayList<>();
        try (Rig rig = new Rig(store).handler("double", task -> {
            keys.add(task.idempotencyKey());
            task.unset("scratch");
            return task.input(BigDecimal.class).multiply(BigDecimal.TWO);
        })) {
            rig.publish("""
                    key: chain
                    start: a
                    steps:
                      a: { type: task, handler: double, input: = price, result: price, next: b }
                      b: { type: task, handler: double, input: = price, result: price, next: pick }
                      pick: { type: choice, cases: [{ when: = price > 1000, next: dear }], default: cheap }
                      dear: { type: end }
                      cheap: { type: end }
                    """);

            String id = rig.start("chain", Map.of("price", new BigDecimal("250.10"), "scratch", 1));
            rig.restart();

            assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
            assertThat(rig.get(id).variables()).isEqualTo(Map.of("price", new BigDecimal("1000.40")));
            assertThat(rig.path(id)).containsExactly("a", "b", "pick", "dear");
            assertThat(keys).hasSize(2).doesNotHaveDuplicates();
            assertThat(rig.sluice().instances().history(id))
                    .extracting(HistoryEvent::type)
                    .startsWith("instance.started")
                    .endsWith("instance.finished")
                    .contains("choice.resolved", "variables.changed");
        }
    }
}
