package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.Fetch;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.row.Shelf;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

class RetentionTest {
    private static final int INSTANCES_PER_ROUND = 100;

    private static Rig rig(TestStore store) {
        Rig rig = new Rig(store).configure(builder -> builder.keepHistory(Duration.ofHours(1)));
        rig.publish("""
                key: order
                triggers: { placed: { event: placed } }
                start: ask
                steps:
                  ask: { type: external, topic: pack, next: done, catch: { off: { event: withdrawn, next: done } } }
                  done: { type: end }
                """);
        return rig;
    }

    /** Runs instances to their end, then lets all that they left grow old. */
    private static void round(Rig rig, int round, String payload) {
        Sluice sluice = rig.sluice();
        Rig.race(IntStream.range(0, INSTANCES_PER_ROUND)
                .<Runnable>mapToObj(i -> () -> {
                    sluice.events()
                            .send(Event.of("placed")
                                    .id(round + "-" + i)
                                    .key("k" + i)
                                    .data(Map.of("payload", payload)));
                    sluice.events().send(Event.of("withdrawn").key("nobody's"));
                })
                .toList());
        Rig.race(sluice.tasks().fetch(Fetch.of("worker", "pack").max(INSTANCES_PER_ROUND)).stream()
                .<Runnable>map(task -> () -> sluice.tasks().complete(task.id(), task.token(), Map.of()))
                .toList());
        rig.advance("8d");
        Node node = Internals.of(sluice).node();
        Rig.await("the cleanup", () -> {
            node.deleteExpiredDocuments();
            return !node.eraseOldInstances() && sluice.instances().query().count() == 0;
        });
    }

    @OnEveryStore
    void nothingOfAnInstanceOutlastsItsHistoryButTheCounts(TestStore store) {
        try (Rig rig = rig(store)) {
            rig.sluice().instances().cancel(rig.start(NewInstance.of("order").id("chosen")));

            round(rig, 0, "");

            Node node = Internals.of(rig.sluice()).node();
            assertThat(node.store.findOutbox("chosen", 0, 1)).isEmpty();
            for (Shelf shelf : List.of(Shelf.INBOX, Shelf.RECEIPTS, Shelf.UNIQUE_KEYS)) {
                Rig.await(
                        shelf + " to be empty",
                        () -> node.store.scanDocuments(shelf, "", null, 1).isEmpty());
            }
            assertThat(rig.sluice().flows().metrics("order").completed()).isEqualTo(INSTANCES_PER_ROUND);
        }
    }

    @OnEveryStore(except = {TestStore.MEMORY, TestStore.POSTGRESQL, TestStore.MONGODB})
    void theFilesOfSqliteLevelOff(TestStore store) {
        try (Rig rig = rig(store)) {
            String file = rig.database.url().substring("sqlite:".length());
            List<Long> sizes = new ArrayList<>();

            for (int round = 0; round < 10; round++) {
                round(rig, round, "x".repeat(60_000));
                sizes.add(Path.of(file).toFile().length()
                        + Path.of(file + "-wal").toFile().length());
            }

            // The rounds write 180 MB in all, and 18 MB of it are live at a time.
            assertThat(sizes.subList(5, 10)).allSatisfy(size -> assertThat(size).isBetween(10_000_000L, 110_000_000L));
        }
    }

    @OnEveryStore
    void aFlowsOwnEventsAreKeptNoLongerThanHistory(TestStore store) {
        try (Rig rig = rig(store)) {
            rig.sluice().flows().stop("order");
            rig.advance("2h");
            rig.sluice().flows().start("order");

            Rig.await("the cleanup", () -> !rig.node().eraseOldInstances());

            assertThat(rig.node().store.findOutbox(Names.flowStream("order"), 0, 10))
                    .singleElement()
                    .matches(row -> row.body().contains("flow.started"));
        }
    }
}
