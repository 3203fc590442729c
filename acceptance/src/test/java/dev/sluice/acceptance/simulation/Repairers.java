package dev.sluice.acceptance.simulation;

import dev.sluice.Instance;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Operators who move, skip and restart instances. They choose steps blindly, so the engine must refuse what cannot be. */
final class Repairers {
    private final World world;
    private final Dice dice;
    private final Checker checker;
    private final Applications applications;
    private final List<String> flows;
    private int notes;

    Repairers(World world, Checker checker, Applications applications, List<String> flows) {
        this.applications = applications;
        this.world = world;
        this.dice = world.dice;
        this.checker = checker;
        this.flows = flows;
    }

    void move(Sluice api) {
        checker.someInstance(dice).ifPresent(instance -> {
            PublishedVersion version = checker.flow(instance.flow()).at(instance.version());
            Snapshot.Stay from = dice.pick(instance.stays());
            List<String> beside = version.ids().stream()
                    .filter(id -> Objects.equals(version.scopeOf(id), version.scopeOf(from.step())))
                    .toList();
            String to = dice.pick(dice.chance(0.5) ? beside : version.ids());
            signed(variables -> api.instances().move(instance.id(), nameOf(from), to, variables));
        });
    }

    void skip(Sluice api) {
        checker.someInstance(dice)
                .ifPresent(instance -> signed(variables ->
                        api.instances().skip(instance.id(), nameOf(dice.pick(instance.stays())), variables)));
    }

    void restart(Sluice api) {
        dice.pickIfAny(world.store.searchInstances(InstanceTable.FINISHED, new InstanceFilter(), null, 5))
                .ifPresent(old -> unlessRefused(() -> {
                    Instance restarted =
                            api.instances().restart(old.id(), dice.chance(0.5) ? null : someStep(old.flow()));
                    Promise.ACKNOWLEDGED.require(
                            checker.starts.hasStarted(restarted.id())
                                    && old.id().equals(restarted.restartOf()),
                            "the restart of %s is not stored",
                            old.id());
                }));
    }

    void startAt(Sluice api) {
        String flow = dice.pick(flows);
        NewInstance wanted = NewInstance.of(flow)
                .variables(applications.variables(WorkCheck.NO_CAUSE))
                .at(someStep(flow))
                .since(world.clock.instant().minusSeconds(dice.between(0, 20)));
        unlessRefused(() -> {
            String id = api.instances().start(wanted).instance().id();
            Promise.ACKNOWLEDGED.require(checker.starts.hasStarted(id), "%s is not stored", id);
            world.totals.count("started at a step by an operator");
        });
    }

    private String someStep(String flow) {
        return dice.pick(checker.flow(flow).at(checker.flow(flow).version()).ids());
    }

    private String nameOf(Snapshot.Stay stay) {
        return dice.oneOf(stay.step(), stay.id(), stay.id(), null);
    }

    private void signed(Consumer<Map<String, Object>> repair) {
        String note = "repair-" + notes++;
        unlessRefused(() -> {
            repair.accept(Map.of(WorkCheck.NOTE, note));
            Promise.ACKNOWLEDGED.require(checker.work.hasNote(note), "%s is not stored", note);
        });
    }

    private void unlessRefused(Runnable repair) {
        checker.work.mayHaveDetours = true;
        try {
            repair.run();
        } catch (SluiceException e) {
            if (e.code() != SluiceException.Code.BAD_REQUEST && e.code() != SluiceException.Code.STALE) {
                throw e;
            }
            world.note("refused: " + e.getMessage());
            world.totals.add("repairs refused for a join", e.getMessage().contains("join") ? 1 : 0);
        }
    }
}
