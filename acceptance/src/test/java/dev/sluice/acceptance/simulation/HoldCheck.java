package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.HELD;

import dev.sluice.internal.state.QueueName;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.task.TaskRow;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Stops, pauses and cancellations. They count from their commit, which is no later than their return. */
final class HoldCheck {
    /** The commits between which a flow or an instance was last held. */
    private record Hold(long from, long until) {}

    private static final Hold NEVER = new Hold(-1, -1);
    private static final Set<String> WINDING_UP = Set.of("step.interrupted", "incident.resolved", "instance.finished");

    private final Checker checker;
    private final Map<String, Hold> holds = new HashMap<>();

    HoldCheck(Checker checker) {
        this.checker = checker;
    }

    void apply(String holder, Transition.Entry event) {
        switch (event.type()) {
            case "flow.stopped", "instance.paused" -> holds.put(holder, new Hold(checker.commits(), Long.MAX_VALUE));
            case "flow.started", "instance.resumed", "instance.cancelled", "instance.finished" ->
                holds.computeIfPresent(
                        holder, (key, hold) -> new Hold(hold.from(), Math.min(hold.until(), checker.commits())));
            default -> {}
        }
    }

    boolean wasHeldSince(long commit, String holder) {
        return holds.getOrDefault(holder, NEVER).until() > commit;
    }

    boolean wasHeldEverSince(long commit, String flow, String instance) {
        return Stream.of(flow, instance)
                .map(holder -> holds.getOrDefault(holder, NEVER))
                .anyMatch(hold -> hold.from() <= commit && hold.until() == Long.MAX_VALUE);
    }

    void leased(TaskRow task) {
        HELD.require(
                !checker.flow(task.flow()).isStopped()
                        || QueueName.parse(task.content().queue()).taker() == QueueName.Taker.SYSTEM,
                "a stopped flow's task is leased: %s",
                task);
    }

    void check(Transition transition) {
        transition.history().forEach(entry -> apply(transition.id(), entry));
        Snapshot before = transition.before();
        if (before.is(InstanceStatus.CANCELLING)) {
            HELD.require(
                    transition.after().is(InstanceStatus.CANCELLED)
                            && transition.history().stream().allMatch(entry -> WINDING_UP.contains(entry.type())),
                    "%s was cancelled, and goes on with %s",
                    transition.id(),
                    transition.history());
        } else if (transition.flow().isStopped()
                || (before.is(InstanceStatus.PAUSED) && !transition.has("instance.cancelled"))) {
            checkHeld(transition, transition.flow().isStopped() ? "stopped" : "paused");
        }
    }

    /** A wait may end, and a scope with it, but no timer fires and no step is entered. */
    private static void checkHeld(Transition transition, String why) {
        for (Transition.Entry entry : transition.recorded()) {
            HELD.require(
                    !entry.is("timer.fired") && !entry.is("input.entered"),
                    "%s is %s, and records %s",
                    transition.id(),
                    why,
                    entry);
        }
    }
}
