package dev.sluice.internal.expression.feel.value;

import org.jspecify.annotations.Nullable;

/** An expression is malformed, failed or passed a limit. */
public final class FeelFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public FeelFailure(String reason) {
        super(reason, null, false, false);
    }

    public static FeelFailure expected(String what, @Nullable Object found) {
        return new FeelFailure("Expected " + what + " but found " + Texts.describe(found));
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
