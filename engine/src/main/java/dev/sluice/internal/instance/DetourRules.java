package dev.sluice.internal.instance;

import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.FlowGraph;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.state.Frame;
import dev.sluice.internal.state.Route;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.state.Within;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which {@link Detours} leave an instance that can go on. The reasons name no instance, so a batch can count them. */
final class DetourRules {
    /**
     * How a path comes to its new step.
     *
     * @param left the visit that it is at or, if it leaves scopes, the outermost of those
     * @param steps the scopes that it enters, outermost first, and then the step
     */
    record Way(OpenVisit left, List<Step> steps) {}

    private final InstanceEdit edit;
    private final FlowDefinition flow;

    DetourRules(InstanceEdit edit) {
        this.edit = edit;
        this.flow = edit.definition();
    }

    Way wayFrom(OpenVisit open, String to) {
        Step target = stepNamed(to);
        OpenVisit left = open;
        while (left.visit.route.within() != null && !staysIn(left.visit.route.within(), target)) {
            left = frameToLeave(left, target);
        }
        List<Step> steps = stepsDownTo(target, edit.stepOf(left).scope());
        checkJoins(left, steps.getFirst());
        steps.stream().skip(1).forEach(this::checkJoinsOfLonePath);
        return new Way(left, steps);
    }

    /** As {@link Way#steps}. */
    List<Step> wayFromStart(String to) {
        List<Step> steps = stepsDownTo(stepNamed(to), null);
        steps.forEach(this::checkJoinsOfLonePath);
        return steps;
    }

    /** For a path that goes from the visit to a step beside it. */
    void checkJoins(OpenVisit left, Step to) {
        Route route = left.visit.route;
        checkFork(route.joinId() == null ? null : edit.visits().get(route.joinId()).visit, to);
        if (flow.implied().hasFreeJoins()) {
            List<Step> others = edit.visits().all().stream()
                    .filter(other -> !other.id.equals(left.id)
                            && other.standsAtItsStep()
                            && Objects.equals(Within.idOf(other.visit.route.within()), Within.idOf(route.within())))
                    .map(edit::stepOf)
                    .toList();
            checkFreeJoins(others, edit.stepOf(left), to);
        }
    }

    private Step stepNamed(String id) {
        Step step = flow.steps().get(id);
        if (step == null) {
            throw Rejections.noStep(flow.key(), edit.version(), id);
        }
        return step;
    }

    private boolean staysIn(Within level, Step target) {
        return !level.isUndoing()
                && flow.scopesAround(target).anyMatch(scope -> scope.id().equals(level.step()));
    }

    private OpenVisit frameToLeave(OpenVisit path, Step target) {
        Within level = Objects.requireNonNull(path.visit.route.within());
        if (level.isUndoing()) {
            throw Rejections.badRequest(
                    "Step " + path.visit.step + " is an undo, which can be skipped but not moved from");
        }
        OpenVisit around = edit.visits().get(level.id());
        Frame frame = Frames.frameOf(around.visit);
        if (frame.item != null || frame.paths > 1 || path.visit.route.joinId() != null) {
            throw Rejections.badRequest("Step " + target.id() + " is outside the scope " + level.step() + ", which has "
                    + (frame.item != null ? "a forEach" : "other paths too") + "; move from " + level.step()
                    + " to end all of it");
        }
        return around;
    }

    /** From the one that is directly in {@code scope}. */
    private List<Step> stepsDownTo(Step target, @Nullable String scope) {
        List<Step> steps = Stream.concat(Stream.of(target), flow.scopesAround(target))
                .takeWhile(step -> !step.id().equals(scope))
                .toList()
                .reversed();
        for (Step step : steps) {
            if (flow.steps().values().stream().anyMatch(other -> step.id().equals(other.undo()))) {
                throw Rejections.badRequest("Step " + step.id() + " runs only to undo another");
            }
            if (!step.id().equals(target.id()) && ((Action.Nest) step.action()).loops()) {
                throw Rejections.badRequest("Step " + target.id() + " is inside the forEach of " + step.id()
                        + ", so it would have no item; go to " + step.id() + " instead");
            }
        }
        return steps;
    }

    private void checkJoinsOfLonePath(Step to) {
        checkFork(null, to);
        checkFreeJoins(List.of(), null, to);
    }

    /** {@code join} is the one that waits for the path. */
    private void checkFork(@Nullable Visit join, Step to) {
        FlowGraph graph = new FlowGraph(flow.steps());
        Optional<String> ahead = graph.joinsReached(to.id()).stream().findFirst();
        if (join != null && !ahead.map(join.step::equals).orElseGet(() -> isInABranch(graph, join, to))) {
            throw Rejections.badRequest("The join " + join.step
                    + " waits for this path, which would not come to it from step " + to.id() + "; move the path to "
                    + join.step + ", or move from " + join.step + " to end all its branches");
        }
        if (join == null && ahead.isPresent()) {
            throw Rejections.badRequest("Step " + to.id() + " leads to the join " + ahead.get()
                    + ", which could not continue, as this path has not passed its fork");
        }
    }

    private boolean isInABranch(FlowGraph graph, Visit join, Step step) {
        return FlowGraph.reach(
                        flow.step(Objects.requireNonNull(join.fork)).action().targets().stream(),
                        id -> id.equals(join.step) ? Stream.empty() : graph.onward(flow.step(id)).stream())
                .contains(step.id());
    }

    private void checkFreeJoins(List<Step> others, @Nullable Step from, Step to) {
        for (Step step : flow.steps().values()) {
            if (step.action() instanceof Action.FreeJoin join
                    && !join.takesWhatCanCome()
                    && Objects.equals(step.scope(), to.scope())) {
                int enough = Objects.requireNonNullElseGet(join.count(), () -> FlowGraph.waysTo(flow, step.id()));
                long ofOthers = others.stream()
                        .mapToLong(other -> mostPaths(other, step.id()))
                        .sum();
                long before = ofOthers + (from == null ? 0 : mostPaths(from, step.id()));
                long after = ofOthers + mostPaths(to, step.id());
                if (after > 0 && after < enough && (before == 0 || before >= enough)) {
                    throw Rejections.badRequest("The join " + step.id() + " waits for " + enough + " paths, and only "
                            + after + " could then come to it");
                }
            }
        }
    }

    /** That a path at the step can bring to the join. If it may split on the way, there is no telling. */
    private int mostPaths(Step from, String join) {
        Set<String> ahead = FlowGraph.reach(
                Stream.of(from.id()), id -> id.equals(join) ? Stream.empty() : FlowGraph.waysFrom(flow.step(id)));
        boolean maySplit = ahead.stream()
                .map(flow::step)
                .anyMatch(step -> step.action() instanceof Action.Fork
                        || step.catches().stream().anyMatch(each -> !each.interrupt()));
        return !ahead.contains(join) ? 0 : maySplit ? Integer.MAX_VALUE : 1;
    }
}
