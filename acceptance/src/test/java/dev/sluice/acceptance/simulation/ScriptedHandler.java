package dev.sluice.acceptance.simulation;

import dev.sluice.BusinessError;
import dev.sluice.Handler;
import dev.sluice.TaskContext;
import java.util.List;

/** A handler that is slow, fails or raises an error as the dice say, and signs each outcome with the number of its run. */
record ScriptedHandler(World world, WorkCheck work, String node, String name) implements Handler {
    static final String INLINE = "inline";
    static final List<String> NAMES = List.of("pack", "ship", INLINE);

    @Override
    public Object handle(TaskContext task) {
        task.set(WorkCheck.RUN, work.running(node, name.equals(INLINE), task));
        // Under a time limit the engine runs a handler on a thread of its own, for which the baton's holder waits.
        if (world.baton.isHeldByThisThread()) {
            world.baton.pause();
            if (world.dice.chance(world.weather.handlerFaults() / 2)) {
                world.baton.stall();
            }
        }
        if (world.dice.chance(world.weather.handlerFaults())) {
            throw world.dice.chance(0.6)
                    ? new IllegalStateException("Out of order")
                    : new BusinessError(world.dice.oneOf("declined", "odd"));
        }
        return task.attempt();
    }
}
