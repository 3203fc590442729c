package dev.sluice.internal.expression;

/** A value could not be computed. The message names the expression and the cause, and becomes an incident's. */
public final class ExpressionException extends Exception {
    private static final long serialVersionUID = 1;

    public ExpressionException(Value value, String cause) {
        super("`" + value.text() + "` failed: " + cause, null, false, false);
    }
}
