package dev.sluice.internal.rollout;

import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.state.Frame;
import dev.sluice.internal.state.Route;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.state.Within;
import dev.sluice.internal.store.task.TaskKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Puts an instance's visits into the scopes that their steps have in a new version. A scope that all its paths have left is
 * dissolved, and one that has come around some is opened. What would merge or split the paths of a live scope is refused.
 */
final class Regrouping {
    private final InstanceEdit edit;
    private final FlowDefinition from;
    private final FlowDefinition to;
    private final List<Moved> outermost = new ArrayList<>();
    private final List<Moved> dissolved = new ArrayList<>();

    /** The visits have the ids of their new steps, if they have any. */
    Regrouping(InstanceEdit edit, FlowDefinition from, FlowDefinition to, List<Moved> visits) {
        this.edit = edit;
        this.from = from;
        this.to = to;
        Map<String, Moved> byId = visits.stream().collect(Collectors.toMap(moved -> moved.id, moved -> moved));
        for (Moved moved : visits) {
            String holder = Within.idOf(moved.visit.route.within());
            moved.holder = holder == null ? null : Objects.requireNonNull(byId.get(holder));
            membersOf(moved.holder).add(moved);
        }
    }

    /** Gives every visit that there then is, each after the one that it is in. */
    List<Moved> run() throws Blocked {
        for (Moved moved : List.copyOf(outermost)) {
            dissolveIfLeft(moved);
        }
        openScopesIn(null);
        List<Moved> all = new ArrayList<>(outermost);
        for (int next = 0; next < all.size(); next++) {
            all.addAll(all.get(next).members);
        }
        return all;
    }

    List<Moved> dissolved() {
        return dissolved;
    }

    private void dissolveIfLeft(Moved frame) throws Blocked {
        for (Moved member : List.copyOf(frame.members)) {
            dissolveIfLeft(member);
        }
        if (frame.visit.frame == null || frame.visit.frame.undoes != null) {
            return;
        }
        String scope = frame.visit.step;
        List<Moved> leaving = frame.members.stream()
                .filter(member -> !isInside(member, scope))
                .toList();
        if (leaving.isEmpty() && to.find(scope) != null && to.step(scope).action() instanceof Action.Nest) {
            return;
        }
        List<Moved> paths = frame.members.stream()
                .filter(member -> member.visit.route.joinId() == null)
                .toList();
        String obstacle = leaving.isEmpty()
                ? "has yet to end"
                : obstacleToLeaving(frame, leaving.size() < frame.members.size() || paths.size() > 1);
        if (obstacle != null) {
            throw new Blocked(
                    leaving.isEmpty()
                            ? "The scope " + scope + " is gone, and " + obstacle
                            : "Step " + leaving.getFirst().visit.step + " has been moved out of the scope " + scope
                                    + ", which " + obstacle);
        }
        paths.getFirst().standFor(frame.visit.route);
        membersOf(frame.holder).remove(frame);
        List.copyOf(frame.members).forEach(member -> move(member, frame.holder));
        dissolved.add(frame);
    }

    /** It follows "which" in a sentence about the scope. */
    private @Nullable String obstacleToLeaving(Moved frame, boolean hasOtherPaths) {
        if (!frame.isPlainScope()) {
            return "has a forEach";
        }
        if (from.step(Objects.requireNonNull(frame.before).visit.step).undo() != null) {
            return "has an undo";
        }
        if (Objects.requireNonNull(frame.visit.sees()).hasVariables()) {
            return "has variables of its own";
        }
        return hasOtherPaths ? "has other paths too" : null;
    }

    private @Nullable String obstacleToEntering(Step scope, @Nullable Moved holder, boolean mergesPaths) {
        if (((Action.Nest) scope.action()).loops()) {
            return "has a forEach";
        }
        if (scope.undo() != null) {
            return "has an undo";
        }
        if (membersOf(holder).stream().anyMatch(other -> other.isPlainScope() && other.visit.step.equals(scope.id()))) {
            return "another path is in already";
        }
        return mergesPaths ? "would make one path of several" : null;
    }

    private void openScopesIn(@Nullable Moved holder) throws Blocked {
        if (holder == null || (holder.visit.frame != null && holder.visit.frame.undoes == null)) {
            String level = holder == null ? null : holder.visit.step;
            Map<Step, List<Moved>> entering = new LinkedHashMap<>();
            for (Moved member : membersOf(holder)) {
                to.scopesAround(to.step(member.visit.step))
                        .filter(scope -> Objects.equals(scope.scope(), level))
                        .findFirst()
                        .ifPresent(scope -> entering.computeIfAbsent(scope, unseen -> new ArrayList<>())
                                .add(member));
            }
            for (Map.Entry<Step, List<Moved>> group : entering.entrySet()) {
                open(group.getKey(), holder, group.getValue());
            }
        }
        for (Moved member : membersOf(holder)) {
            openScopesIn(member);
        }
    }

    private void open(Step scope, @Nullable Moved holder, List<Moved> entering) throws Blocked {
        Set<String> ids = entering.stream().map(member -> member.id).collect(Collectors.toSet());
        List<Moved> paths = entering.stream()
                .filter(member -> !ids.contains(member.visit.route.joinId()))
                .toList();
        List<Moved> ofForks =
                paths.stream().filter(path -> path.visit.route.joinId() != null).toList();
        String obstacle = obstacleToEntering(
                scope,
                holder,
                ofForks.size() > 1
                        || paths.stream()
                                        .map(path -> path.visit.step)
                                        .distinct()
                                        .count()
                                < paths.size());
        if (obstacle != null) {
            throw new Blocked("Step " + entering.getFirst().visit.step + " has been moved into the scope " + scope.id()
                    + ", which " + obstacle);
        }
        Route heir = (ofForks.isEmpty() ? paths : ofForks).getFirst().visit.route;
        // The instance has been in it for at least as long as it has been at any of its steps.
        long enteredAt = entering.stream()
                .mapToLong(member -> member.visit.enteredAt)
                .min()
                .orElseThrow();
        Visit visit = new Visit(scope.id(), enteredAt, heir.onTo(Step.FLOW + edit.version() + scope.id()));
        Moved frame = new Moved(edit.visits().newId(TaskKind.SCOPE), TaskKind.SCOPE, visit, null);
        visit.frame = new Frame();
        visit.frame.paths = paths.size();
        visit.frame.inside = new Within(frame.id, scope.id(), Within.MIGRATED, false, false, false, null);
        if (holder != null && holder.visit.frame != null) {
            holder.visit.frame.paths -= (int) paths.stream()
                            .filter(path -> path.visit.route.joinId() == null)
                            .count()
                    - (ofForks.isEmpty() ? 1 : 0);
        }
        paths.forEach(path -> path.standFor(Route.START));
        frame.holder = holder;
        membersOf(holder).add(frame);
        entering.forEach(member -> move(member, frame));
    }

    private boolean isInside(Moved member, String scope) {
        return to.scopesAround(to.step(member.visit.step))
                .anyMatch(around -> around.id().equals(scope));
    }

    private void move(Moved member, @Nullable Moved holder) {
        membersOf(member.holder).remove(member);
        member.holder = holder;
        membersOf(holder).add(member);
    }

    private List<Moved> membersOf(@Nullable Moved holder) {
        return holder == null ? outermost : holder.members;
    }
}
