package dev.sluice.internal.instance;

import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.flow.Action;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A step that a handler, a worker or a person does. The engine sees to its leases, outcomes and retries. */
public interface Attempting extends Waiting, Action.Attempted {
    /**
     * What is to be done.
     *
     * @param channel the handler or topic
     * @param input JSON text
     */
    record Work(
            @Nullable String channel,
            @Nullable String input,
            @Nullable Long timeLimitMillis) {}

    Work work(Scope scope, Bounds bounds) throws ExpressionException;

    /** What {@link #work} evaluates. A migration computes the work again only if this has changed. */
    List<Object> workSource();

    default @Nullable String assignee(Scope scope) throws ExpressionException {
        return null;
    }

    /** Whether an attempt is to be told that an earlier one may still be running. */
    default boolean remembersDoubt() {
        return false;
    }

    @Override
    default void enter(StepContext step) throws ExpressionException {
        step.attempt(this);
    }

    @Override
    default Object request(StepContext step) {
        return step.work();
    }

    static @Nullable String inputOf(@Nullable Value input, Scope scope, Bounds bounds) throws ExpressionException {
        return input == null ? null : bounds.value("step's input", input.evaluate(scope));
    }

    static @Nullable Long millisOf(@Nullable Value duration, Scope scope) throws ExpressionException {
        return duration == null ? null : Timers.millisOf(duration, scope);
    }

    static List<String> textsOf(@Nullable Value... values) {
        return Stream.of(values).map(value -> value == null ? "" : value.text()).toList();
    }
}
