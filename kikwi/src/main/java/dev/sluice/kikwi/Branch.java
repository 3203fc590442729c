package dev.sluice.kikwi;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parallel branch that a path is in. What an end or a join means depends on it, so a node that is reached in two
 * branches of different splits becomes two steps.
 *
 * @param split the id of the node that opened it
 * @param join the id of the step at which it ends
 */
record Branch(String split, String join, @Nullable Branch outer) {
    static boolean isWithin(@Nullable Branch branch, Node split) {
        return Stream.iterate(branch, Objects::nonNull, Branch::outer)
                .anyMatch(open -> open.split().equals(split.id()));
    }

    // A join belongs to one fork, and comparing the outer branches too would cost their depth at every look-up.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Branch branch && join.equals(branch.join);
    }

    @Override
    public int hashCode() {
        return join.hashCode();
    }
}
