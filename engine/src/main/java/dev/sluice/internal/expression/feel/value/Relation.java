package dev.sluice.internal.expression.feel.value;

import org.jspecify.annotations.Nullable;

/** The operators that compare. A symbol comes before those that it begins with. */
public enum Relation {
    AT_MOST("<="),
    AT_LEAST(">="),
    UNEQUAL("!="),
    LESS("<"),
    GREATER(">"),
    EQUAL("=");

    private final String symbol;

    Relation(String symbol) {
        this.symbol = symbol;
    }

    public String symbol() {
        return symbol;
    }

    public boolean isOrder() {
        return this != EQUAL && this != UNEQUAL;
    }

    public boolean holds(@Nullable Object left, @Nullable Object right, Budget budget) {
        return switch (this) {
            case EQUAL -> Comparison.equal(left, right, budget);
            case UNEQUAL -> !Comparison.equal(left, right, budget);
            case LESS -> Comparison.order(left, right, budget) < 0;
            case AT_MOST -> Comparison.order(left, right, budget) <= 0;
            case GREATER -> Comparison.order(left, right, budget) > 0;
            case AT_LEAST -> Comparison.order(left, right, budget) >= 0;
        };
    }
}
