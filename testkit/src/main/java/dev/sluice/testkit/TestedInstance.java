package dev.sluice.testkit;

import dev.sluice.Event;
import dev.sluice.Events;
import dev.sluice.Instance;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One instance, to drive and to check. A check that fails says where the instance is, why, and how it got there. */
public interface TestedInstance {

    /** As it is now. */
    Instance get();

    /** The steps that it has finished, in order. */
    List<String> path();

    /** The steps that it has taken back, in the order in which that was done. A step comes once for each visit. */
    List<String> undone();

    /** The instances that its {@code call} steps have started, oldest first. */
    List<? extends TestedInstance> children();

    /** The events that were sent to it, and that no wait has taken. */
    List<Events.Kept> keptEvents();

    /** Sends an event to this instance alone. */
    TestedInstance send(Event event);

    /** Completes its task at an {@code external} step, as the person or the worker. */
    TestedInstance complete(String step, Map<String, ? extends @Nullable Object> variables);

    /** Ends its wait at {@code from} and enters {@code to}, as an operator would. */
    TestedInstance move(String from, String to);

    /** Skips the step, as an operator would. The variables may hold its result. */
    TestedInstance skip(String step, Map<String, ? extends @Nullable Object> variables);

    /** Gives the instance that takes the place of this one, which has ended: from the start or, with {@code at}, from that step. */
    TestedInstance restart(@Nullable String at);

    TestedInstance cancel();

    /** Takes back all that it can, and then ends it as cancelled. */
    TestedInstance cancelAndUndo();

    /** It waits at these steps, in any order, and at no other. */
    TestedInstance assertWaitingAt(String... steps);

    /** A stop or a pause keeps back its work at these steps, in any order, and at no other. */
    TestedInstance assertHeldAt(String... steps);

    /** It has finished these steps in this order, perhaps with others between them. */
    TestedInstance assertPassed(String... steps);

    TestedInstance assertNotPassed(String step);

    /** It has taken back these steps, in this order, and no other. With none given, it has taken back nothing. */
    TestedInstance assertUndone(String... steps);

    TestedInstance assertCancelled();

    TestedInstance assertCompleted();

    /** It has come to an {@code end} with this error code. */
    TestedInstance assertFailed(String error);

    /** The two are compared as JSON, and numbers by their value. */
    TestedInstance assertVariable(String name, @Nullable Object expected);

    /** It has an open incident at the step, whose message contains the text. */
    TestedInstance assertIncident(String step, String text);
}
