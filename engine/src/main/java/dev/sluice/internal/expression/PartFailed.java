package dev.sluice.internal.expression;

import dev.sluice.internal.expression.feel.value.FeelFailure;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries the failure of one expression out of the evaluation that it shares with others. */
final class PartFailed extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String part;

    private PartFailed(String part, String reason) {
        super(reason, null, false, false);
        this.part = part;
    }

    static <T extends @Nullable Object> T naming(Supplier<String> part, Supplier<T> work) {
        try {
            return work.get();
        } catch (FeelFailure e) {
            throw new PartFailed(part.get(), e.reason());
        }
    }

    ExpressionException checked() {
        return new ExpressionException(part, String.valueOf(getMessage()));
    }
}
