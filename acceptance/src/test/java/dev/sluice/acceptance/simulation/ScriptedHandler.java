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
}
