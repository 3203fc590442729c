package dev.sluice.internal.rollout;

import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.state.Route;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.task.TaskKind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A visit as it would be in another version. It is a copy, so a migration that turns out to be blocked changes nothing. */
final class Moved {
    final String id;
    final TaskKind kind;
    final Visit visit;

    /** Null for a frame that the new version puts around others. */
    final @Nullable OpenVisit before;

    /** The frame, loop or undo step that it is in. */
    @Nullable
    Moved holder;

    final List<Moved> members = new ArrayList<>();

    Moved(String id, TaskKind kind, Visit visit, @Nullable OpenVisit before) {
        this.id = id;
        this.kind = kind;
        this.visit = visit;
        this.before = before;
    }

    /** Whether it is the one frame of a scope without {@code forEach}, which a migration may open or dissolve. */
    boolean isPlainScope() {
        return visit.frame != null && visit.frame.item == null && visit.frame.undoes == null;
    }

    /** It takes the other's place in a fork, if that has one, and among the paths that catches began. */
    void standFor(Route other) {
        visit.route =
                new Route(visit.route.trail(), other.joinId(), other.branch(), visit.route.within(), other.caughtBy());
    }
}
