package dev.sluice.internal.instance;

import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.flow.Action;

/** A step whose visit has paths running in it, or holds frames that do. */
public interface Nesting extends Waiting {
    /** The last path in one of its frames has ended. If this fails, the frame gets an incident. */
    void frameEnded(StepContext frame) throws ExpressionException;

    /** Of one that {@linkplain Action.Nest#collectsErrors collects errors}: nothing in the item has caught this one. */
    default void itemFailed(StepContext item, String error) {
        throw new IllegalStateException("Step " + item.id() + " has no items");
    }
}
