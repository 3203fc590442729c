package dev.sluice.internal.expression.feel;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names that an expression has bound at some place in it, innermost first. Variables lie beyond the last. */
sealed interface Names {
    /** Stands for a name that is not bound, as opposed to one that is bound to null. */
    Object UNBOUND = new Object();

    static Names none() {
        return new Fields(Map.of(), null);
    }

    @Nullable
    Names outer();

    /** Gives {@link #UNBOUND} unless this very link binds the name. */
    @Nullable
    Object own(String name);

    default Names with(String name, @Nullable Object value) {
        return new One(name, value, this);
    }

    default Names with(Map<?, ?> fields) {
        return new Fields(fields, this);
    }

    record One(String name, @Nullable Object value, Names outer) implements Names {
        @Override
        public @Nullable Object own(String sought) {
            return name.equals(sought) ? value : UNBOUND;
        }
    }

    record Fields(Map<?, ?> fields, @Nullable Names outer) implements Names {
        @Override
        public @Nullable Object own(String sought) {
            Object value = fields.get(sought);
            return value != null || fields.containsKey(sought) ? value : UNBOUND;
        }
    }
}
