package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.ACKNOWLEDGED;

import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Incident;
import dev.sluice.Publication;
import dev.sluice.Sluice;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.task.TaskKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Clients that change flows and repair instances. */
final class Operators {
    private final World world;
    private final Dice dice;
    private final Checker checker;
    private final List<FlowGenerator> flows;
    private int notes;

    Operators(World world, Checker checker, List<FlowGenerator> flows) {
        this.world = world;
        this.dice = world.dice;
        this.checker = checker;
        this.flows = flows;
    }

    void publish(Sluice api) {
        FlowGenerator flow = someFlow();
        InFlight inFlight =
                dice.oneOf(InFlight.KEEP, InFlight.RETIME, InFlight.RETIME, InFlight.MIGRATE, InFlight.MIGRATE);
        PublishedFlow published = checker.flow(flow.key);
        Publication publication = dice.chance(0.2)
                ? api.flows().rollBack(flow.key, dice.between(1, published.version()), inFlight)
                : api.flows().publish(FlowFile.of(flow.nextVersion(dice)), inFlight);
        ACKNOWLEDGED.require(published.version() >= publication.version(), "%s is not stored", publication);
    }

    /** Starts more than it stops, so that flows mostly run. */
    void stopOrStart(Sluice api) {
        long asked = checker.commits();
        Optional<String> stopped = dice.pickIfAny(flows.stream()
                .map(flow -> flow.key)
                .filter(key -> checker.flow(key).isStopped())
                .toList());
        if (stopped.isPresent() && dice.chance(0.8)) {
            api.flows().start(stopped.get());
            ACKNOWLEDGED.require(
                    !checker.holds.wasHeldEverSince(asked, stopped.get(), ""),
                    "flow %s was not started",
                    stopped.get());
        } else {
            String key = someFlow().key;
            api.flows().stop(key);
            ACKNOWLEDGED.require(checker.holds.wasHeldSince(asked, key), "flow %s was not stopped", key);
        }
    }

    void pauseOrResume(Sluice api) {
        long asked = checker.commits();
        Optional<Snapshot> paused = dice.pickIfAny(checker.live().stream()
                .filter(instance -> instance.is(InstanceStatus.PAUSED))
                .toList());
        if (paused.isPresent() && dice.chance(0.7)) {
            String id = paused.get().id();
            api.instances().resume(id);
            ACKNOWLEDGED.require(!checker.holds.wasHeldEverSince(asked, "", id), "%s was not resumed", id);
            return;
        }
        checker.someInstance(dice).map(Snapshot::id).ifPresent(id -> {
            api.instances().pause(id);
            ACKNOWLEDGED.require(
                    checker.holds.wasHeldSince(asked, id) || !checker.isActive(id), "%s was not paused", id);
        });
    }

    void cancel(Sluice api) {
        checker.someInstance(dice).ifPresent(instance -> cancel(api, instance.id()));
    }

    void cancel(Sluice api, String id) {
        api.instances().cancel(id);
        ACKNOWLEDGED.require(
                world.store.findInstance(InstanceTable.LIVE, id).isEmpty(), "%s outlives its cancellation", id);
    }

    /** Favours an instance that has children, or an attempt that is out or about to be. */
    void cancelAndUndo(Sluice api) {
        List<Snapshot> busy = checker.live().stream()
                .filter(instance -> instance.stays().stream()
                        .anyMatch(stay -> stay.task().kind().isLeasedForAttempts() || stay.is(TaskKind.CALL)))
                .toList();
        dice.pickIfAny(busy)
                .filter(instance -> dice.chance(0.7))
                .or(() -> checker.someInstance(dice))
                .map(Snapshot::id)
                .ifPresent(id -> {
                    api.instances().cancelAndUndo(id);
                    ACKNOWLEDGED.require(checker.courses.isWithdrawnOrOver(id), "%s outlives its cancellation", id);
                });
    }

    /** Leaves out the ids that applications chose: a repeated start would rightly use one again. */
    void delete(Sluice api) {
        dice.pickIfAny(checker.starts.latest())
                .filter(id -> !id.startsWith(Applications.CHOSEN_ID))
                .ifPresent(id -> {
                    checker.erasures.willBeDeleted(id);
                    api.instances().delete(id);
                    ACKNOWLEDGED.require(Snapshot.read(world.store, id).row() == null, "%s outlives its deletion", id);
                });
    }

    void retry(Sluice api) {
        dice.pickIfAny(api.incidents().query().state(Incident.State.OPEN).list())
                .ifPresent(incident -> {
                    if (dice.chance(0.7)) {
                        api.instances()
                                .changeVariables(
                                        incident.instanceId(), Map.of("patience", "7s", "urgent", true), List.of());
                    }
                    Incident retried = api.incidents().retry(incident.id());
                    ACKNOWLEDGED.require(
                            retried.state() == Incident.State.RESOLVED,
                            "incident %s is open after its retry",
                            incident.id());
                });
    }

    void moveTimer(Sluice api) {
        checker.someInstance(dice)
                .map(Snapshot::id)
                .ifPresent(id -> dice.pickIfAny(api.instances().get(id).waits().stream()
                                .flatMap(wait -> wait.timers().stream())
                                .toList())
                        .ifPresent(timer -> api.instances()
                                .moveTimer(id, timer.id(), world.clock.instant().plusSeconds(dice.between(-5, 30)))));
    }

    void changeVariables(Sluice api) {
        checker.someInstance(dice).ifPresent(instance -> {
            String note = "note-" + notes++;
            api.instances()
                    .changeVariables(
                            instance.id(),
                            Map.of(WorkCheck.NOTE, note),
                            dice.chance(0.3) ? List.of("patience") : List.of());
            ACKNOWLEDGED.require(checker.work.hasNote(note), "%s of %s is not stored", note, instance.id());
        });
    }

    /** Reads what is changing meanwhile, which must not fail. */
    void changeThrottle(Sluice api) {
        checker.throttles.change(api);
    }

    void look(Sluice api) {
        FlowGenerator flow = someFlow();
        if (dice.chance(0.3)) {
            api.flows().preview(FlowFile.of(flow.nextVersion(dice)), dice.oneOf(InFlight.RETIME, InFlight.MIGRATE));
        } else {
            api.instances().query().flow(flow.key).page(5, null);
        }
    }

    private FlowGenerator someFlow() {
        return dice.chance(0.5) ? flows.getFirst() : dice.pick(flows);
    }
}
