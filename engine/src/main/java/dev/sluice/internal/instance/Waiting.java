package dev.sluice.internal.instance;

import dev.sluice.Wait;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.task.TaskKind;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A step at which a path stays. The engine sees to its timers, events and catches. */
public interface Waiting extends Behaviour, Action.Sequential {
    /** Who ends the wait. */
    TaskKind kind();

    @Override
    default void enter(StepContext step) throws ExpressionException {
        step.await(step.prepareWait());
    }

    /** Of a visit that has {@linkplain Visit#state state}: its instance is resumed, or its incident retried. */
    default void resume(StepContext step) {}

    /** It may be able to go on: its incident is retried, or what it asked to have done later is due. */
    default void proceed(StepContext step) throws ExpressionException {}

    /** Of a stored visit that is interrupted: whether it has set off work besides its attempts, which its undo must take back. */
    default boolean mayHaveActed(StepContext step) {
        return false;
    }

    /** Of a visit of the kinds {@code SCOPE} and {@code STEP}: why it waits, as a sentence. */
    default String describe(Visit visit) {
        return "Waiting for its turn.";
    }

    default Wait.@Nullable Progress progressOf(Visit visit) {
        return null;
    }

    /**
     * All that the visit asks of whoever ends it from outside, as a plain value. It is null if nobody does. A recorded outcome
     * stands only for a visit that asks the same.
     */
    default @Nullable Object request(StepContext step) throws ExpressionException {
        return null;
    }

    /** Of a visit that has state: it has ended, in whatever way. */
    default void release(StepContext step) {}

    /** Why the visit cannot become one of {@code successor}, which is of the same type. It follows the step's id in a sentence. */
    default Optional<String> obstacleToMigration(Visit visit, Waiting successor) {
        return Optional.empty();
    }
}
