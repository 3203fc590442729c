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
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.instance.Subscriptions;
import dev.sluice.internal.instance.Timers;
import dev.sluice.internal.instance.Waiting;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.task.TaskKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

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
    Optional<String> attempt(List<OpenVisit> visits) {
        Optional<String> obstacle =
                visits.stream().map(this::obstacleAt).flatMap(Optional::stream).findFirst();
        if (obstacle.isPresent()) {
            return obstacle;
        }
        edit.setVersion(toVersion);
        List<Visit> moved = new ArrayList<>();
        for (OpenVisit open : visits) {
            try {
                moved.add(moved(open));
            } catch (ExpressionException | SluiceException e) {
                edit.setVersion(fromVersion);
                return Optional.of(Rejections.brief("At step " + open.visit.step + ", " + e.getMessage()));
            }
        }
        for (int i = 0; i < visits.size(); i++) {
            visits.get(i).visit = moved.get(i);
        }
        edit.history().add(new InstanceEntry.Migrated(fromVersion, toVersion));
        return Optional.empty();
    }

    private Optional<String> obstacleAt(OpenVisit open) {
        String id = open.visit.step;
        Step successor = successorOf(id).orElse(null);
        if (successor == null) {
            return Optional.of("Step " + id + " is not in version " + toVersion);
        }
        Step old = from.step(id);
        if (!old.type().equals(successor.type())) {
            return Optional.of("Step " + id + " was of type " + old.type() + " and is now of type " + successor.type());
        }
        if (open.kind != TaskKind.ENTRY && old.action() instanceof Waiting wait) {
            Optional<String> own = wait.obstacleToMigration(open.visit, (Waiting) successor.action());
            if (own.isPresent()) {
                return Optional.of("Step " + id + " " + own.get());
            }
        }
        if (open.visit.fork != null && !keepsBranches(open.visit.fork, successor.id())) {
            return Optional.of(
                    "The open fork " + open.visit.fork + " has other branches or another join in version " + toVersion);
        }
        return staysInItsFork(open, successor)
                ? Optional.empty()
                : Optional.of("Step " + id + " leads to a join whose fork this instance has not passed");
    }

    private boolean keepsBranches(String forkId, String newJoin) {
        List<String> before = ((Action.Fork) from.step(forkId).action())
                .branches().stream().map(this::renamed).sorted().toList();
        return successorOf(forkId).map(Step::action).orElse(null) instanceof Action.Fork fork
                && fork.join().equals(newJoin)
                && fork.branches().stream().sorted().toList().equals(before);
    }

    private boolean staysInItsFork(OpenVisit open, Step successor) {
        boolean arriving = open.kind == TaskKind.ENTRY && successor.action() instanceof Action.Join;
        Optional<String> ahead =
                arriving ? Optional.of(successor.id()) : FlowGraph.of(to).joinAhead(successor.id());
        OpenVisit join = edit.visits().atHand(open.visit.route.joinId());
        return ahead.isEmpty() || (join != null && renamed(join.visit.step).equals(ahead.get()));
    }

    private Visit moved(OpenVisit open) throws ExpressionException {
        Visit visit = open.visit.copy();
        Step step = successorOf(visit.step).orElseThrow();
        Action old = from.step(visit.step).action();
        visit.step = step.id();
        visit.fork = visit.fork == null ? null : renamed(visit.fork);
        if (open.kind == TaskKind.ENTRY) {
            return visit;
        }
        Timers.arm(edit, visit, step);
        Subscriptions.arm(edit, visit, step);
        if (step.action() instanceof Attempting action
                && !action.workSource().equals(((Attempting) old).workSource())) {
            Attempts.computeInput(edit, visit, action);
        }
        return visit;
    }

    private String renamed(String stepId) {
        return successorOf(stepId).map(Step::id).orElse(stepId);
    }

    private Optional<Step> successorOf(String stepId) {
        return Renames.successor(edit.facts(), from, stepId, toVersion);
    }
}
