package dev.sluice.internal.expression.feel;

/** An expression is malformed, failed or passed a limit. */
public final class FeelFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    FeelFailure(String reason) {
        super(reason, null, false, false);
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
