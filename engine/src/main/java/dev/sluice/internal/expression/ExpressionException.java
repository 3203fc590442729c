package dev.sluice.internal.expression;

/** A value could not be computed. The message names the expression and the cause, and becomes an incident's. */
public final class ExpressionException extends Exception {
    private static final long serialVersionUID = 1;
    private final String reason;

    public ExpressionException(Value value, String cause) {
        this(value.text(), cause);
    }

    ExpressionException(String text, String cause) {
        super("`" + Wording.shorten(text, 500) + "` failed: " + Wording.shorten(cause, 500), null, false, false);
        this.reason = cause;
    }

    /** The cause alone. */
    public String reason() {
        return reason;
    }
}
