package dev.sluice.acceptance.simulation;

import dev.sluice.BusinessError;
import dev.sluice.Handler;
import dev.sluice.TaskContext;
import java.util.List;

/** A handler that is slow, fails or raises an error as the dice say, and signs each outcome with the number of its run. */
record ScriptedHandler(World world, Checker checker, String node, String name) implements Handler {
    static final String INLINE = "inline";

    /** It stalls in every storm, so that its step is often interrupted under it. */
    static final String SLOW = "charge";

    static final List<String> NAMES = List.of("pack", "ship", SLOW, INLINE);

    private static final int MOST_MOVES_OF_LINGERING = 400;

    @Override
    public Object handle(TaskContext task) {
        int run = checker.work.running(node, name.equals(INLINE), task);
        Ledger.Attempt attempt = checker.ledger.running(node, name.equals(INLINE), task);
        task.set(WorkCheck.RUN, run);
        // Under a time limit the engine runs a handler on a thread of its own, for which the baton's holder waits.
        if (world.baton.isHeldByThisThread()) {
            world.baton.pause();
            if (world.dice.chance(world.weather.handlerFaults() / 2)
                    || (name.equals(SLOW) && !world.weather.isCalm())) {
                world.baton.stall();
            }
            if (!world.weather.isCalm() && isLate(task) && world.dice.chance(0.5)) {
                lingerForAnUndo(task.instanceId());
            }
        }
        if (world.dice.chance(world.weather.handlerFaults())) {
            if (world.dice.chance(0.6)) {
                attempt.fail();
                throw new IllegalStateException("Out of order");
            }
            attempt.raise();
            throw new BusinessError(world.dice.oneOf("declined", "odd"));
        }
        attempt.succeed(run);
        return run;
    }

    private boolean isLate(TaskContext task) {
        return checker.live().stream()
                .filter(instance -> instance.id().equals(task.instanceId()))
                .flatMap(instance -> instance.stays().stream())
                .anyMatch(stay -> stay.isLate() && stay.step().equals(task.step()));
    }

    /** So its answer races with the end of another step's undo. */
    private void lingerForAnUndo(String instance) {
        int runs = checker.work.undoRuns(instance);
        long atMost = world.baton.moves() + MOST_MOVES_OF_LINGERING;
        world.baton.await(
                () -> checker.work.undoRuns(instance) > runs || world.baton.moves() > atMost || world.weather.isCalm());
    }
}
