package dev.sluice.internal.instance;

import dev.sluice.internal.flow.Action;
import dev.sluice.internal.state.Route;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.state.Within;
import dev.sluice.internal.store.task.Branches;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.unit.BranchPull;
import java.util.List;
import java.util.Objects;

/** Forks and joins. A join is a visit from the moment of its fork, so an instance cannot complete while one is open. */
public final class Joins {
    private Joins() {}

    /** {@code chosen} are the numbers of the branches that run. */
    static void fork(InstanceEdit edit, OpenVisit entry, Action.Fork fork, List<Integer> chosen) {
        edit.walk().leave(entry);
        Route route = entry.visit.route;
        if (fork.join() == null) {
            chosen.forEach(branch -> edit.walk().startPath(fork.branches().get(branch), route.intoSidePath(branch)));
            endPath(edit, route);
            return;
        }
        Visit visit = new Visit(fork.join(), edit.now(), route);
        visit.fork = entry.visit.step;
        OpenVisit join = edit.visits().add(TaskKind.JOIN, visit, TaskStatus.AWAITING_BRANCHES);
        join.branches = new Branches(chosen, false);
        chosen.forEach(branch -> edit.walk().goTo(fork.branches().get(branch), route.intoBranch(join.id, branch)));
    }

    static void arrive(InstanceEdit edit, OpenVisit entry, Action.Join join) {
        Route route = entry.visit.route;
        if (route.joinId() == null) {
            edit.incidents().open(entry, "The path has come to a join without passing its fork");
            return;
        }
        edit.visits().end(entry);
        if (join.any()) {
            win(edit, route.joinId());
        } else {
            pull(edit, route.joinId(), route.branch(), true);
        }
    }

    /** A path has ended without reaching a join. */
    static void endPath(InstanceEdit edit, Route route) {
        if (route.joinId() != null) {
            pull(edit, route.joinId(), route.branch(), false);
        } else if (route.within() != null) {
            Frames.endPath(edit, route.within());
        } else {
            edit.outermostPathEnded();
        }
    }

    /** Carries on from a join that has no branch left to wait for. */
    public static void release(InstanceEdit edit, OpenVisit join) {
        if (Objects.requireNonNull(join.branches).anyArrived()) {
            edit.walk().finish(join);
        } else {
            edit.visits().end(join);
            endPath(edit, join.visit.route);
        }
    }

    private static void pull(InstanceEdit edit, String joinId, int branch, boolean arrived) {
        OpenVisit join = edit.visits().atHand(joinId);
        if (join == null || join.stored != null) {
            edit.unit().pull(new BranchPull(joinId, branch, arrived, edit.now()));
            return;
        }
        join.branches = Objects.requireNonNull(join.branches).without(branch, arrived);
        if (join.branches.pending().isEmpty()) {
            release(edit, join);
        }
    }

    /** The first branch has arrived at a join that waits for any. */
    private static void win(InstanceEdit edit, String joinId) {
        interruptBranches(edit, joinId);
        // The join is missing only if the facts were read across another commit, and then the revision guard fails.
        OpenVisit join = edit.visits().atHand(joinId);
        if (join != null) {
            edit.walk().finish(join);
        }
    }

    static void interruptBranches(InstanceEdit edit, String joinId) {
        Interruptions.interruptAll(edit, other -> isWithin(edit, other, joinId), "join");
    }

    private static boolean isWithin(InstanceEdit edit, OpenVisit open, String joinId) {
        OpenVisit inner = open;
        while (inner != null && !joinId.equals(inner.visit.route.joinId())) {
            Route route = inner.visit.route;
            inner = edit.visits().atHand(route.joinId() != null ? route.joinId() : Within.idOf(route.within()));
        }
        return inner != null;
    }
}
