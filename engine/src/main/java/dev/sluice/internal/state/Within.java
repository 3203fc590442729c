package dev.sluice.internal.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The scopes that a path is in, innermost first. Each is a visit: of a scope, of one of its items, of an {@code undo} step,
 * or of one thing that it is undoing.
 *
 * @param id the visit's task
 * @param since no {@link Deed} within it has a lower number; or else {@link #HOLDER} or {@link #MIGRATED}
 * @param keepsResults the results of the steps in it are among its own variables
 */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public record Within(
        String id,
        String step,
        long since,
        boolean hasVariables,
        boolean keepsResults,
        boolean isUndoing,
        @Nullable Within outer) {

    /** It is no frame, but a loop or an undo step that holds some. */
    public static final long HOLDER = 0;

    /** A migration put it around steps that were under way. */
    public static final long MIGRATED = -1;

    public static Within holder(String id, String step, @Nullable Within outer) {
        return new Within(id, step, HOLDER, false, false, false, outer);
    }

    /** This and those around it. */
    public static List<Within> levels(@Nullable Within innermost) {
        List<Within> levels = new ArrayList<>();
        for (Within level = innermost; level != null; level = level.outer) {
            levels.add(level);
        }
        return levels;
    }

    public static boolean includes(@Nullable Within innermost, String id) {
        return innermost != null && (innermost.id.equals(id) || includes(innermost.outer, id));
    }

    public static @Nullable String idOf(@Nullable Within within) {
        return within == null ? null : within.id;
    }

    public Within migrated(String newStep, boolean newHasVariables, @Nullable Within newOuter) {
        return new Within(id, newStep, since, newHasVariables, keepsResults, isUndoing, newOuter);
    }
}
