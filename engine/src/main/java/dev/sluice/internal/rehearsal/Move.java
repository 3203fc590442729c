package dev.sluice.internal.rehearsal;

import dev.sluice.Rehearsal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Something that a run did, and in which two runs can differ.
 *
 * @param stay whose doing it was, unless any of the step's may have done it
 * @param subject the next step, or the variable
 * @param value a plain value
 * @param isAside it starts a side path, and leaves the step waiting
 */
record Move(
        Rehearsal.Kind kind,
        @Nullable Stay stay,
        @Nullable String step,
        @Nullable String subject,
        @Nullable Object value,
        boolean isAside,
        long time) {
    /** The value of a variable that is removed. */
    static final Object REMOVED = Map.of("(removed)", true);

    /** Equal for two moves that are the same in their runs, whenever each was made. */
    List<@Nullable Object> essence() {
        // History does not say which of a step's stays had an incident.
        return Arrays.asList(
                kind,
                stay == null || kind == Rehearsal.Kind.INCIDENT ? null : stay.original,
                kind == Rehearsal.Kind.END ? null : step,
                subject,
                value);
    }

    /** Whether the two are different answers to one question. */
    boolean rivals(Move other) {
        return kind == other.kind
                && !isAside
                && !other.isAside
                && essence().subList(1, 3).equals(other.essence().subList(1, 3))
                && (kind != Rehearsal.Kind.VALUE || Objects.equals(subject, other.subject));
    }
}
