package dev.sluice;

import java.util.EnumMap;
import java.util.Map;

/**
 * The sizes past which input is refused or an incident opens. Start from {@link #defaults()}; each {@code with} gives a changed copy.
 */
public final class Limits {
    /** What can be limited. */
    public enum Name {
        FLOW_FILE_BYTES(1 << 20),
        FLOW_STEPS(2_000),
        VARIABLE_BYTES(1 << 20),
        INSTANCE_VARIABLES_BYTES(8 << 20),
        NESTING_LEVELS(64),
        /** Of a key, an id or a variable's name, in UTF-8. */
        NAME_BYTES(512),
        FOR_EACH_ITEMS(100_000),
        CALL_DEPTH(32),
        /** That one wait lists. */
        EVENT_KEYS(10_000),
        EXPRESSION_MILLIS(1_000),
        EXPRESSION_ITERATIONS(1_000_000),
        DUE_YEAR(9999),
        HTTP_ANSWER_BYTES(512 << 10),
        /** The work of one expression. Unless it is set, it grows in step with a raised {@link #EXPRESSION_MILLIS}. */
        EXPRESSION_STEPS(25_000_000),
        /** The heap that one expression may take, with the variables that it reads. */
        EXPRESSION_MEMORY_BYTES(64 << 20),
        /** How many variables one instance has. */
        INSTANCE_VARIABLES(100_000);

        private final int byDefault;

        Name(int byDefault) {
            this.byDefault = byDefault;
        }
    }

    private static final Limits DEFAULTS = new Limits(new EnumMap<>(Name.class));

    private final Map<Name, Integer> changed;

    private Limits(Map<Name, Integer> changed) {
        this.changed = changed;
    }

    public static Limits defaults() {
        return DEFAULTS;
    }

    public Limits with(Name name, int value) {
        if (value < 1) {
            throw new IllegalArgumentException("The limit " + name + " must be at least 1, but is " + value);
        }
        Map<Name, Integer> copy = new EnumMap<>(changed);
        copy.put(name, value);
        return new Limits(copy);
    }

    public int get(Name name) {
        Integer value = changed.get(name);
        if (value == null && name == Name.EXPRESSION_STEPS) {
            long inStep = (long) name.byDefault * get(Name.EXPRESSION_MILLIS) / Name.EXPRESSION_MILLIS.byDefault;
            return Math.clamp(inStep, name.byDefault, Integer.MAX_VALUE);
        }
        return value == null ? name.byDefault : value;
    }
}
