package dev.sluice.internal.expression;

import org.jspecify.annotations.Nullable;

/** A field of a flow: a literal, a FEEL expression, or a list or map with expressions inside. */
public interface Value {
    /** Gives a plain JSON value (see {@code Json}), in which dates and durations have become ISO text. */
    @Nullable
    Object evaluate(Scope scope) throws ExpressionException;

    /** Whether it holds no expression, so that {@link #evaluate} reads nothing from the scope. */
    boolean isLiteral();

    /** As the author wrote it: the string itself, or else compact JSON. */
    String text();
}
