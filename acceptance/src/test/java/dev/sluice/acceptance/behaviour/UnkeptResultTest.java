package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.Recorded;
import dev.sluice.internal.history.StoredHistory;
import java.util.List;

/** What a handler returns to a step without a {@code result} is recorded, unseen, and can do no harm. */
class UnkeptResultTest {
    private static final String FLOW = """
            key: order
            start: work
            steps:
              work: { type: task, handler: work, next: done }
              done: { type: end }
            """;

    @OnEveryStore(except = {TestStore.POSTGRESQL, TestStore.MONGODB})
    void isRecordedAndNotShown(TestStore store) {
        assertThat(recordedOf(store, "unseen")).isEqualTo(Input.Data.unkept("\"unseen\""));
    }

    @OnEveryStore(except = {TestStore.POSTGRESQL, TestStore.MONGODB})
    void isLeftOutIfItCannotBeStored(TestStore store) {
        for (Object result :
                List.of(new Object(), "unseen".repeat(10_000), new RawValue("{unseen"), new RawValue("1e99999"))) {
            assertThat(recordedOf(store, result)).isNull();
        }
    }

    private static Input.Data recordedOf(TestStore store, Object result) {
        try (Rig rig = new Rig(store).handler("work", task -> result)) {
            rig.publish(FLOW);
            String id = rig.start("order");

            assertThat(rig.path(id)).containsExactly("work", "done");
            assertThat(rig.sluice().instances().history(id).toString()).doesNotContain("unseen", Input.PREFIX);
            return rig.node().store.findOutbox(id, 0, 10).stream()
                    .flatMap(row -> StoredHistory.read(row.body()).stream())
                    .map(Recorded::entry)
                    .filter(Input.Succeeded.class::isInstance)
                    .map(Input.Succeeded.class::cast)
                    .findFirst()
                    .orElseThrow()
                    .result();
        }
    }
}
