package dev.sluice.internal.expression.feel.value;

import dev.sluice.Limits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What one evaluation may still spend: steps of work, and bytes of the heap. Both are counted and not measured, so an
 * expression ends alike on an idle machine and a busy one.
 */
public final class Budget {
    /** About a tenth of a millisecond, against which reading the clock costs little. */
    private static final int STEPS_PER_TIME_CHECK = 4_096;

    /** Copying or comparing this many takes about as long as one operation of an expression. */
    private static final int CHARACTERS_PER_STEP = 32;

    /** Less garbage than this is not worth the search. */
    private static final int WORTH_MEASURING = 512;

    private final Limits limits;
    private final long mostSteps;
    private final long mostBytes;
    private final @Nullable LongSupplier processorNanos;
    private final long startNanos;
    private long steps;
    private long nextCheck;
    private long iterations;
    /** By values that the operations under way may still refer to. */
    private long held;
    /** By values that stay to the end: variables that were read, and results. */
    private long kept;

    /** The evaluation is within its limits, but needs more than it was allowed for now. */
    public static final class Outgrown extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Outgrown() {
            super(null, null, false, false);
        }
    }

    /** Without {@code processorNanos}, the thread's own clock, time does not count. */
    public Budget(Limits limits, long allowedSteps, long allowedBytes, @Nullable LongSupplier processorNanos) {
        this.limits = limits;
        this.mostSteps = Math.min(allowedSteps, limits.get(Limits.Name.EXPRESSION_STEPS));
        this.mostBytes = Math.min(allowedBytes, limits.get(Limits.Name.EXPRESSION_MEMORY_BYTES));
        this.processorNanos = processorNanos;
        this.startNanos = processorNanos == null ? 0 : processorNanos.getAsLong();
        this.nextCheck = Math.min(mostSteps, STEPS_PER_TIME_CHECK);
    }

    public Limits limits() {
        return limits;
    }

    public void step() {
        steps(1);
    }

    public void steps(long count) {
        steps += count;
        if (steps > nextCheck) {
            checkWork();
        }
    }

    /** Charges for one pass over so many characters or references. */
    public void scan(long length) {
        steps(1 + length / CHARACTERS_PER_STEP);
    }

    private void checkWork() {
        if (steps > mostSteps) {
            throw past(Limits.Name.EXPRESSION_STEPS, steps, "steps of work");
        }
        int millis = limits.get(Limits.Name.EXPRESSION_MILLIS);
        if (processorNanos != null && processorNanos.getAsLong() - startNanos > millis * 1_000_000L) {
            throw new FeelFailure("It ran for more than " + millis + " ms (the limit EXPRESSION_MILLIS)");
        }
        nextCheck = Math.min(mostSteps, steps + STEPS_PER_TIME_CHECK);
    }

    public void iterate() {
        expectIterations(1);
        iterations++;
    }

    public void expectIterations(long more) {
        if (more > limits.get(Limits.Name.EXPRESSION_ITERATIONS) - iterations) {
            throw past(Limits.Name.EXPRESSION_ITERATIONS, Long.MAX_VALUE, "iterations");
        }
    }

    /** Each expression of a list or map has iterations of its own. */
    public void beginExpression() {
        iterations = 0;
    }

    public void hold(long bytes) {
        held += bytes;
        if (held + kept > mostBytes) {
            throw past(Limits.Name.EXPRESSION_MEMORY_BYTES, held + kept, "bytes of memory");
        }
    }

    /** Charges for text that is about to be built. */
    public void text(long length) {
        checkSize(length);
        scan(length);
        hold(Heap.text(length));
    }

    /** Charges for a list that is about to be built, without its items. */
    public <T extends @Nullable Object> List<T> list(long size) {
        scan(size);
        hold(Heap.list(size));
        return new ArrayList<>((int) size);
    }

    /** Adds to a list whose size was not known beforehand. */
    public <T extends @Nullable Object> void add(List<T> list, @Nullable T item) {
        hold(Heap.GROWING_SLOT);
        list.add(item);
    }

    /** Charges for a map that is about to be built, without its names and values. */
    public Map<String, @Nullable Object> map(int size) {
        steps(size);
        hold(Heap.map(size));
        return LinkedHashMap.newLinkedHashMap(size);
    }

    /** Holds a value to the size, as JSON, that could be stored. */
    public void checkSize(long bytes) {
        int limit = limits.get(Limits.Name.INSTANCE_VARIABLES_BYTES);
        if (bytes > limit) {
            throw new FeelFailure(
                    "It builds a value of more than " + limit + " bytes (the limit INSTANCE_VARIABLES_BYTES)");
        }
    }

    public long mark() {
        return held;
    }

    /** Of all that was built since the mark, only the result is still of use. A list or map may refer to any of it. */
    public void settle(long mark, @Nullable Object result) {
        if (result instanceof String text) {
            held = Math.min(held, mark + Heap.text(text.length()));
        } else if (Heap.isFlat(result)) {
            held = mark;
            hold(Heap.flat(result));
        }
    }

    /** As {@link #settle}, but also looks through a list or map, since garbage adds up in a loop. */
    public void settleDeeply(long mark, @Nullable Object result) {
        if (held - mark > WORTH_MEASURING && !Heap.isFlat(result)) {
            held = Math.min(held, mark + Heap.deep(result, held - mark, this));
        } else {
            settle(mark, result);
        }
    }

    /** What was built since the mark stays until the evaluation ends. */
    public void keep(long mark) {
        kept += held - mark;
        held = mark;
    }

    private RuntimeException past(Limits.Name name, long needed, String what) {
        int limit = limits.get(name);
        return needed <= limit
                ? new Outgrown()
                : new FeelFailure("It needs more than " + limit + " " + what + " (the limit " + name + ")");
    }
}
