package dev.sluice.internal.instance;

import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.flow.Action;

/** What a step does to an instance. */
public interface Behaviour extends Action {
    /** A path has come to the step. It computes what can fail before it changes anything, as a failure opens an incident. */
    void enter(StepContext step) throws ExpressionException;
}
