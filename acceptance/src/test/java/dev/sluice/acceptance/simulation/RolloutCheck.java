package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.ROLLOUTS;

import dev.sluice.BlockedInstance;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Shelf;
import java.util.List;
import java.util.stream.IntStream;

/** When a rollout says that it is done, each instance has been through it, and has moved or is listed. */
final class RolloutCheck {
    private RolloutCheck() {}

    static void check(World world, Checker checker, Changes changes) {
        for (Document document : changes.rows().putDocuments()) {
            if (document.key().shelf() == Shelf.ROLLOUTS) {
                PublishedFlow flow =
                        checker.flow(document.id().substring(0, document.id().indexOf('/')));
                IntStream.rangeClosed(1, flow.rollouts.size())
                        .filter(number -> Names.rolloutDone(flow.key, number).equals(document.key()))
                        .forEach(number -> checkDone(world, checker, flow, number));
            }
        }
    }

    private static void checkDone(World world, Checker checker, PublishedFlow flow, int number) {
        world.totals.count("rollouts done");
        PublishedFlow.Order order = flow.rollouts.get(number - 1);
        List<String> listed =
                world
                        .store
                        .scanDocuments(
                                Shelf.ROLLOUTS, Names.blocked(flow.key, number).id(), null, 1_000)
                        .stream()
                        .map(document -> Json.read(document.body(), BlockedInstance.class)
                                .instanceId())
                        .toList();
        world.totals.add("instances that a rollout listed", listed.size());
        for (Snapshot instance : checker.live()) {
            if (instance.flow().equals(flow.key)) {
                ROLLOUTS.require(
                        instance.row().head().rollout() >= number,
                        "rollout %s is done, and has not reached %s",
                        number,
                        instance.id());
                ROLLOUTS.require(
                        !order.migrates()
                                || number < flow.rollouts.size()
                                || instance.version() >= order.version()
                                || listed.contains(instance.id()),
                        "rollout %s is done, and has neither moved nor listed %s",
                        number,
                        instance.id());
            }
        }
    }
}
