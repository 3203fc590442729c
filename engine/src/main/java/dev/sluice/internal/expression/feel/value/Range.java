package dev.sluice.internal.expression.feel.value;

import org.jspecify.annotations.Nullable;

/**
 * An interval such as {@code [1..5)}, or all that stands in a relation to one value, such as {@code < 5}.
 *
 * @param relation null for an interval
 */
public record Range(
        boolean startIncluded,
        @Nullable Object start,
        @Nullable Object end,
        boolean endIncluded,
        @Nullable Relation relation) {

    public static Range of(Relation relation, @Nullable Object value) {
        return switch (relation) {
            case LESS, AT_MOST -> new Range(false, null, value, relation == Relation.AT_MOST, relation);
            case GREATER, AT_LEAST -> new Range(relation == Relation.AT_LEAST, value, null, false, relation);
            case EQUAL -> new Range(true, value, value, true, relation);
            case UNEQUAL -> new Range(false, value, value, false, relation);
        };
    }

    /** An end that it has. */
    @Nullable
    Object endpoint() {
        return start == null ? end : start;
    }

    public boolean includes(@Nullable Object value, Budget budget) {
        if (relation != null) {
            return relation.holds(value, endpoint(), budget);
        }
        int fromStart = Comparison.order(value, start, budget);
        int fromEnd = Comparison.order(value, end, budget);
        return (fromStart > 0 || (fromStart == 0 && startIncluded)) && (fromEnd < 0 || (fromEnd == 0 && endIncluded));
    }
}
