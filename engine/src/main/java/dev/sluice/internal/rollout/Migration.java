package dev.sluice.internal.rollout;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.decision.Renames;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.FlowGraph;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.instance.Attempting;
import dev.sluice.internal.instance.Attempts;
import dev.sluice.internal.instance.Frames;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.instance.Questions;
import dev.sluice.internal.instance.Waiting;
import dev.sluice.internal.state.Route;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.state.Within;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Moves one instance to a later version where it stands: all of its visits, or none. */
final class Migration {
    private final InstanceEdit edit;
    private final int fromVersion;
    private final int toVersion;
    private final FlowDefinition from;
    private final FlowDefinition to;

    Migration(InstanceEdit edit, int toVersion) {
        this.edit = edit;
        this.fromVersion = edit.version();
        this.toVersion = toVersion;
        this.from = edit.definition();
        this.to = edit.facts().definition(edit.flow().key(), toVersion);
    }

    /** Gives the reason if it cannot move. */
    Optional<String> attempt() {
        try {
            move(edit.visits().inOrder());
            edit.history().add(new InstanceEntry.Migrated(fromVersion, toVersion));
            return Optional.empty();
        } catch (Blocked blocked) {
            edit.setVersion(fromVersion);
            edit.locals().forget();
            return Optional.of(Rejections.brief(blocked.getMessage()));
        }
    }

    private void move(List<OpenVisit> visits) throws Blocked {
        List<Moved> paths = new ArrayList<>();
        for (OpenVisit open : visits) {
            if (!open.visit.isLate() && !open.visit.step.equals(Step.FLOW)) {
                checkStep(open);
                paths.add(copyOf(open));
            }
        }
        new LostUndos(edit, toVersion).check(visits);
        edit.setVersion(toVersion);
        Regrouping regrouping = new Regrouping(edit, from, to, paths);
        List<Moved> moved = regrouping.run();
        checkForks(moved);
        Optional<OpenVisit> flowFrame = visits.stream()
                .filter(open -> open.visit.step.equals(Step.FLOW))
                .findFirst();
        boolean hasFlowFrame =
                to.hasOwnCatches() && visits.stream().noneMatch(open -> open.visit.step.equals(Step.CANCEL));
        if (hasFlowFrame) {
            moved.add(flowFrame
                    .map(this::copyOf)
                    .orElseGet(() -> new Moved(
                            edit.visits().newId(TaskKind.SCOPE), TaskKind.SCOPE, Frames.forFlow(edit), null)));
        }
        for (Moved each : moved) {
            try {
                recompute(each);
            } catch (ExpressionException | SluiceException e) {
                throw new Blocked("At step " + each.visit.step + ", " + e.getMessage());
            }
        }
        for (Moved each : moved) {
            if (each.before == null) {
                edit.visits().add(each.id, each.kind, each.visit, TaskStatus.WAITING);
            } else {
                each.before.visit = each.visit;
            }
        }
        regrouping.dissolved().forEach(frame -> edit.visits().end(Objects.requireNonNull(frame.before)));
        flowFrame.filter(open -> !hasFlowFrame).ifPresent(edit.visits()::end);
        visits.stream()
                .filter(open -> open.visit.isLate() && from.find(open.visit.step) != null)
                .forEach(late -> late.visit.step = renamed(late.visit.step));
    }

    private Moved copyOf(OpenVisit open) {
        Visit visit = open.visit.copy();
        visit.step = renamed(visit.step);
        visit.fork = visit.fork == null ? null : renamed(visit.fork);
        return new Moved(open.id, open.kind, visit, open);
    }

    private void checkStep(OpenVisit open) throws Blocked {
        String id = open.visit.step;
        Step old = from.step(id);
        Step successor = successorOf(id).orElse(null);
        if (successor == null
                && open.visit.frame != null
                && old.action() instanceof Action.Nest scope
                && !scope.loops()) {
            // Its steps may live on without it.
            return;
        }
        if (successor == null) {
            throw new Blocked("Step " + id + " is not in version " + toVersion);
        }
        if (!old.type().equals(successor.type())) {
            throw new Blocked("Step " + id + " was of type " + old.type() + " and is now of type " + successor.type());
        }
        if (old.action() instanceof Action.FreeJoin != successor.action() instanceof Action.FreeJoin) {
            throw new Blocked("The join " + id + " has gained or lost its fork");
        }
        if (open.kind != TaskKind.ENTRY && old.action() instanceof Waiting wait) {
            Optional<String> own = wait.obstacleToMigration(open.visit, (Waiting) successor.action());
            if (own.isPresent()) {
                throw new Blocked("Step " + id + " " + own.get());
            }
        }
        if (open.visit.fork != null && !keepsBranches(open.visit.fork, successor.id())) {
            throw new Blocked(
                    "The open fork " + open.visit.fork + " has other branches or another join in version " + toVersion);
        }
    }

    private boolean keepsBranches(String forkId, String newJoin) {
        List<String> before = ((Action.Fork) from.step(forkId).action())
                .branches().stream().map(this::renamed).toList();
        Step step = successorOf(forkId).orElse(null);
        return step != null
                && step.action() instanceof Action.Fork fork
                && newJoin.equals(fork.join())
                && before.stream()
                        .map(branch -> besideOrItself(branch, step))
                        .sorted()
                        .toList()
                        .equals(fork.branches().stream().sorted().toList());
    }

    /** A branch is the same if a scope has come around its first step, or has gone from around it. */
    private String besideOrItself(String branch, Step fork) {
        Step first = to.find(branch);
        if (first == null) {
            Step old = from.find(branch);
            return old != null && old.action() instanceof Action.Nest scope
                    ? besideOrItself(renamed(scope.start()), fork)
                    : branch;
        }
        return to.scopesAround(first)
                .filter(scope -> Objects.equals(scope.scope(), fork.scope()))
                .map(Step::id)
                .findFirst()
                .orElse(branch);
    }

    private void checkForks(List<Moved> moved) throws Blocked {
        FlowGraph graph = FlowGraph.of(to);
        Map<@Nullable String, Moved> byId = new HashMap<>();
        moved.forEach(each -> byId.put(each.id, each));
        for (Moved each : moved) {
            if (each.holder != null && each.holder.visit.frame == null) {
                // An item or an undoing goes nowhere by itself.
                continue;
            }
            Step step = to.step(each.visit.step);
            boolean arriving = each.kind == TaskKind.ENTRY && step.action() instanceof Action.Join;
            Optional<String> ahead = arriving ? Optional.of(step.id()) : graph.joinAhead(step.id());
            Moved join = byId.get(each.visit.route.joinId());
            String name = each.before == null ? step.id() : each.before.visit.step;
            if (ahead.isPresent() && (join == null || !join.visit.step.equals(ahead.get()))) {
                throw new Blocked("Step " + name + " leads to a join whose fork this instance has not passed");
            }
            if (join != null && !Objects.equals(join.holder, each.holder)) {
                throw new Blocked("Step " + name + " and the join that waits for it are no longer in one scope");
            }
        }
    }

    /** The visit that it is in has been recomputed already. */
    private void recompute(Moved moved) throws ExpressionException {
        Visit visit = moved.visit;
        Moved holder = moved.holder;
        Within within = holder == null
                ? null
                : holder.visit.frame != null
                        ? holder.visit.sees()
                        : Within.holder(holder.id, holder.visit.step, holder.visit.route.within());
        Route route = visit.route;
        visit.route = new Route(route.trail(), route.joinId(), route.branch(), within, route.caughtBy());
        edit.priorities().migrate(from, visit);
        if (moved.kind == TaskKind.ENTRY) {
            return;
        }
        Action action = to.step(visit.step).action();
        if (visit.frame != null && visit.frame.inside != null) {
            Within inside = visit.frame.inside.migrated(visit.step, visit.frame.inside.hasVariables(), within);
            visit.frame.inside = inside;
            if (action instanceof Action.Nest scope && !scope.with().isEmpty()) {
                Frames.giveVariables(edit, visit, edit.locals().of(inside));
            }
        }
        edit.walk().arm(visit);
        visit.throttle = action instanceof Action.Attempted attempted ? attempted.throttle() : null;
        if (action instanceof Attempting attempting
                && !attempting
                        .workSource()
                        .equals(((Attempting) from.step(Objects.requireNonNull(moved.before).visit.step)
                                        .action())
                                .workSource())) {
            Attempts.computeInput(edit, visit, attempting);
        }
        if (moved.before != null) {
            Questions.migrate(edit, visit, from, moved.before.visit.step);
        }
    }

    private String renamed(String stepId) {
        return successorOf(stepId).map(Step::id).orElse(stepId);
    }

    private Optional<Step> successorOf(String stepId) {
        return Renames.successor(edit.facts(), from, stepId, toVersion);
    }
}
