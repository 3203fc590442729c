package dev.sluice.internal.step.decide;

import dev.sluice.Limits;
import dev.sluice.internal.expression.feel.syntax.Expr;
import dev.sluice.internal.expression.feel.syntax.UnaryTests;
import dev.sluice.internal.expression.feel.value.Budget;
import dev.sluice.internal.expression.feel.value.Comparison;
import dev.sluice.internal.expression.feel.value.Relation;
import java.time.LocalDate;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * All the values of one input, cut into the stretches that no cell can tell apart: each literal of the column, what lies
 * between two of them, and null. A cell that has only literals then stands for a set of stretches.
 */
final class Column {
    private static final int NULL = 0;
    private static final int LOWEST = 1;

    private final Budget budget = new Budget(
            Limits.defaults().with(Limits.Name.EXPRESSION_STEPS, Integer.MAX_VALUE),
            Long.MAX_VALUE,
            Long.MAX_VALUE,
            null);
    private final List<Object> literals;
    private final BitSet all = new BitSet();

    Column(List<UnaryTests> cells) {
        Set<Object> sorted = new TreeSet<>(this::order);
        for (UnaryTests cell : cells) {
            cell.tests().forEach(test -> collect(test.expr(), sorted));
        }
        literals = List.copyOf(sorted);
        all.set(NULL, end());
        for (int i = 1; i < literals.size(); i++) {
            if (literals.get(i) instanceof LocalDate day && day.minusDays(1).equals(literals.get(i - 1))) {
                all.clear(LOWEST + 2 * i);
            }
        }
    }

    BitSet all() {
        return all;
    }

    /** Null if that cannot be told without running it. */
    @Nullable
    BitSet matching(UnaryTests cell) {
        BitSet passing = new BitSet();
        boolean isOpenForNull = false;
        for (Expr.UnaryTest test : cell.tests()) {
            if (!add(test.expr(), passing)) {
                return null;
            }
            isOpenForNull |= test.expr() instanceof Expr.Interval
                    || (test.expr() instanceof Expr.Bound bound
                            && bound.relation().isOrder());
        }
        if (cell.negated()) {
            passing.flip(NULL, end());
            passing.set(NULL, passing.get(NULL) && !isOpenForNull);
        }
        passing.and(all);
        return passing;
    }

    private boolean add(Expr test, BitSet passing) {
        return switch (test) {
            case Expr.ListOf list ->
                list.items().stream().allMatch(item -> item instanceof Expr.Constant && add(item, passing));
            case Expr.Interval interval -> {
                int start = stretchOf(interval.start());
                int end = stretchOf(interval.end());
                int from = interval.startIncluded() ? start : start + 1;
                yield start > NULL && end > NULL && set(passing, from, interval.endIncluded() ? end + 1 : end);
            }
            case Expr.Bound bound -> add(bound.relation(), stretchOf(bound.endpoint()), passing);
            default -> add(Relation.EQUAL, stretchOf(test), passing);
        };
    }

    private boolean add(Relation relation, int stretch, BitSet passing) {
        return stretch >= (relation.isOrder() ? LOWEST : NULL)
                && switch (relation) {
                    case EQUAL -> set(passing, stretch, stretch + 1);
                    case UNEQUAL -> set(passing, NULL, stretch) && set(passing, stretch + 1, end());
                    case LESS -> set(passing, LOWEST, stretch);
                    case AT_MOST -> set(passing, LOWEST, stretch + 1);
                    case GREATER -> set(passing, stretch + 1, end());
                    case AT_LEAST -> set(passing, stretch, end());
                };
    }

    private static boolean set(BitSet stretches, int from, int to) {
        stretches.set(from, Math.max(from, to));
        return true;
    }

    private int end() {
        return LOWEST + 2 * literals.size() + 1;
    }

    /** Negative for all but null and the literals of this column's kind. */
    private int stretchOf(Expr expr) {
        if (!(expr instanceof Expr.Constant constant)) {
            return -1;
        }
        Object value = constant.value();
        if (value == null) {
            return NULL;
        }
        return Comparison.haveEquality(value, literals.getFirst())
                ? LOWEST + 2 * Collections.binarySearch(literals, value, this::order) + 1
                : -1;
    }

    /** The first literal decides the column's kind. */
    private void collect(Expr expr, Set<Object> sorted) {
        Object value = expr instanceof Expr.Constant constant ? constant.value() : null;
        if (value != null
                && (sorted.isEmpty()
                        || Comparison.haveEquality(value, sorted.iterator().next()))) {
            sorted.add(value);
        }
        expr.children().forEach(child -> collect(child, sorted));
    }

    private int order(Object left, Object right) {
        return left instanceof Boolean truth ? truth.compareTo((Boolean) right) : Comparison.order(left, right, budget);
    }
}
