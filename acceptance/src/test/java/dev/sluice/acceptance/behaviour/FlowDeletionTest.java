package dev.sluice.acceptance.behaviour;

import static dev.sluice.SluiceException.Code.NOT_FOUND;
import static dev.sluice.SluiceException.Code.STALE;
import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BatchOperation;
import dev.sluice.Event;
import dev.sluice.FlowMetrics;
import dev.sluice.Flows;
import dev.sluice.InFlight;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.Wait;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskTable;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

class FlowDeletionTest {
    private static final String MISTAKE = """
        key: mistake
        index: [n]
        triggers: {opened: {event: open}, hourly: {every: 1h}}
        start: wait
        steps:
          wait: {type: receive, event: reply, next: done}
          done: {type: end}
        """;
    private static final String AFRESH = """
        key: mistake
        start: ask
        steps:
          ask: {type: external, next: done}
          done: {type: end}
        """;

    @OnEveryStore
    void itsKeyCanBePublishedAfreshAndEveryNodeKnows(TestStore store) {
        try (Rig rig = new Rig(store)) {
            Sluice other = rig.otherNode();
            Flows flows = rig.sluice().flows();
            rig.publish(MISTAKE);
            String old = other.instances().start("mistake", Map.of("n", 1)).id();
            rig.publish(MISTAKE + "name: Again", InFlight.MIGRATE);
            rig.send(Event.of("reply").key("nobody"));
            rig.sluice()
                    .batches()
                    .start(rig.sluice().instances().query().flow("mistake"), new BatchOperation.Cancel(false));
            rig.settle();

            assertRefused(STALE, "has instances", () -> flows.delete("mistake", false));
            flows.delete("mistake", true);
            rig.send(Event.of("open"));
            rig.advance("2h");

            assertThat(flows.list()).isEmpty();
            assertRefused(NOT_FOUND, "no instance", () -> rig.get(old));
            assertRefused(NOT_FOUND, "no flow", () -> other.instances().start("mistake", Map.of()));
            assertRefused(NOT_FOUND, "no flow", () -> flows.drafts().get("mistake"));
            assertThat(Stream.of(
                            Shelf.PROCESS_DEFINITIONS,
                            Shelf.DEFINITION_CHECKSUMS,
                            Shelf.EVENT_ROUTES,
                            Shelf.ROLLOUTS,
                            Shelf.INBOX,
                            Shelf.LATE_EVENTS,
                            Shelf.BATCHES,
                            Shelf.VARIABLE_INDEX))
                    .allSatisfy(shelf -> assertThat(rig.node().store.scanDocuments(shelf, "", null, 10))
                            .isEmpty());
            assertThat(rig.node().store.findQueueHeads(TaskTable.EXECUTABLE)).isEmpty();

            assertThat(rig.publish(AFRESH).version()).isEqualTo(1);
            assertThat(other.instances().get(rig.start("mistake")).waits())
                    .extracting(Wait::type)
                    .containsExactly("external");
            assertThat(other.instances().start("mistake", Map.of()).waits())
                    .extracting(Wait::step)
                    .containsExactly("ask");
            assertThat(flows.metrics("mistake"))
                    .extracting(FlowMetrics::active, FlowMetrics::cancelled)
                    .containsExactly(2L, 0L);
        }
    }

    @OnEveryStore
    void aStartThatRacesWithItIsEitherRefusedOrKeepsTheFlow(TestStore store) {
        try (Rig rig = new Rig(store)) {
            Sluice other = rig.otherNode();
            for (int round = 0; round < 10; round++) {
                rig.publish(AFRESH);
                AtomicBoolean started = new AtomicBoolean();
                AtomicBoolean deleted = new AtomicBoolean();

                Rig.race(
                        () -> started.set(succeeds(() -> other.instances().start("mistake", Map.of()))),
                        () -> deleted.set(succeeds(() -> rig.sluice().flows().delete("mistake", false))));

                assertThat(deleted.get()).isNotEqualTo(started.get());
                assertThat(rig.sluice().instances().query().count()).isEqualTo(started.get() ? 1 : 0);
                if (started.get()) {
                    rig.start("mistake");
                    rig.sluice().flows().delete("mistake", true);
                }
            }
        }
    }

    private static boolean succeeds(Runnable call) {
        try {
            call.run();
            return true;
        } catch (SluiceException e) {
            assertThat(e.code()).isIn(NOT_FOUND, STALE);
            return false;
        }
    }
}
