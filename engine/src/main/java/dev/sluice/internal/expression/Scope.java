package dev.sluice.internal.expression;

import dev.sluice.internal.expression.feel.Inputs;

/** What an expression can see. */
public interface Scope extends Inputs {}
