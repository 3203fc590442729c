package dev.sluice.internal.expression.feel;

import dev.sluice.Limits;
import dev.sluice.internal.json.Numbers;
import java.util.Map;
import org.camunda.feel.syntaxtree.Val;
import org.camunda.feel.syntaxtree.ValContext;
import org.camunda.feel.syntaxtree.ValList;
import org.camunda.feel.syntaxtree.ValNumber;
import org.camunda.feel.syntaxtree.ValString;

/** What one evaluation may still spend. */
final class Budget {
    /** Reading the timer costs about as much as a step does. */
    private static final int STEPS_PER_TIME_CHECK = 64;

    private static final int UNTIMED_STEPS = 128;
    /** Room for the lists and maps that an expression puts around the most deeply nested variable. */
    private static final int SPARE_LEVELS = 16;

    private final Limits limits;
    private long steps;
    private long iterations;
    private long startNanos;

    Budget(Limits limits) {
        this.limits = limits;
    }

    /** Time counts only after the first few steps, so that a pause of the JVM cannot fail an everyday expression. */
    void step() {
        if (++steps == UNTIMED_STEPS) {
            startNanos = System.nanoTime();
        } else if (steps > UNTIMED_STEPS && steps % STEPS_PER_TIME_CHECK == 0) {
            checkTime();
        }
    }

    private void checkTime() {
        int millis = limits.get(Limits.Name.EXPRESSION_MILLIS);
        if (System.nanoTime() - startNanos > millis * 1_000_000L) {
            throw new FeelFailure("It ran for more than " + millis + " ms (the limit EXPRESSION_MILLIS)");
        }
    }

    /** Leaves the time since {@code nanos} out of the count. */
    void excuseSince(long nanos) {
        startNanos += System.nanoTime() - nanos;
    }

    void iterate() {
        checkIterations(1);
        iterations++;
    }

    void checkIterations(long more) {
        int limit = limits.get(Limits.Name.EXPRESSION_ITERATIONS);
        if (more > limit - iterations) {
            throw new FeelFailure("It needs more than " + limit + " iterations (the limit EXPRESSION_ITERATIONS)");
        }
    }

    void checkSize(long size) {
        int limit = limits.get(Limits.Name.INSTANCE_VARIABLES_BYTES);
        if (size > limit) {
            throw new FeelFailure(
                    "It builds a value of more than " + limit + " bytes (the limit INSTANCE_VARIABLES_BYTES)");
        }
    }

    /** Gives a lower bound of the value's size as JSON. A part that is shared counts each time, as it would there. */
    long weigh(Val value) {
        return weigh(value, 0, 0);
    }

    private long weigh(Val value, long before, int level) {
        step();
        if (level - SPARE_LEVELS > limits.get(Limits.Name.NESTING_LEVELS)) {
            throw new FeelFailure("It builds a value that is nested too deeply (the limit NESTING_LEVELS)");
        }
        long size = before + 2;
        switch (value) {
            case ValString text -> size += text.value().length();
            case ValNumber number ->
                size += Numbers.decimal(number.value().bigDecimal()).precision() - 1;
            case ValList list -> {
                for (Val item : Vals.items(list)) {
                    size = weigh(item, size, level + 1);
                }
            }
            case ValContext context -> {
                for (Map.Entry<String, Val> field : Vals.fields(context).entrySet()) {
                    size = weigh(field.getValue(), size + field.getKey().length(), level + 1);
                }
            }
            default -> {}
        }
        checkSize(size);
        return size;
    }
}
