package dev.sluice.internal.expression;

import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How urgent an instance is. Each value that is in use has queues of its own, so there are not many. */
public final class Priority {
    private static final int HIGHEST = 1_000;

    private Priority() {}

    /** Null if the value is. */
    public static @Nullable Integer of(Value value, Scope scope) throws ExpressionException {
        return Evaluate.<Optional<Integer>>as(
                        value, scope, result -> Optional.ofNullable(result).map(Priority::checked))
                .orElse(null);
    }

    private static int checked(Object result) {
        if (result instanceof Number number) {
            BigDecimal exact = new BigDecimal(number.toString());
            if (exact.abs().compareTo(BigDecimal.valueOf(HIGHEST)) <= 0
                    && exact.stripTrailingZeros().scale() <= 0) {
                return exact.intValue();
            }
        }
        throw new IllegalArgumentException("Expected a priority, which is a whole number from -" + HIGHEST + " to "
                + HIGHEST + ", but got " + Wording.describe(result));
    }
}
