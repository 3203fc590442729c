package dev.sluice.internal.format;

import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.FlowGraph;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.flow.Trigger;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Outline;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rules about how steps are connected. They put up with missing steps, which have been reported already. */
final class GraphRules {
    private final FlowDefinition flow;
    private final Outline outline;
    private final FlowGraph graph;
    private final List<Step> steps;
    private final Map<String, Integer> numbers = new HashMap<>();
    /** The ways of one path, over the forks that it opens. */
    private final Edges onward;

    private final Edges uncaught;
    /** The ways of one path and of the branches that it opens. */
    private final Edges inward;

    private GraphRules(FlowDefinition flow, Outline outline) {
        this.flow = flow;
        this.outline = outline;
        this.graph = FlowGraph.of(flow);
        this.steps = List.copyOf(flow.steps().values());
        steps.forEach(step -> numbers.put(step.id(), numbers.size()));
        this.onward = new Edges(steps, numbers, step -> graph.onward(step).stream());
        this.uncaught = new Edges(steps, numbers, step -> graph.onwardUncaught(step).stream());
        this.inward = new Edges(
                steps,
                numbers,
                step -> hasNoJoin(step)
                        ? Stream.empty()
                        : Stream.concat(step.action().targets().stream(), graph.onward(step).stream()));
    }

    static void check(FlowDefinition flow, Outline outline) {
        GraphRules rules = new GraphRules(flow, outline);
        rules.checkFormerIds();
        rules.checkReachable();
        rules.checkOutsideForks();
        for (Step step : rules.steps) {
            if (step.action() instanceof Action.Fork fork && fork.join() != null) {
                rules.checkFork(step.id(), fork, fork.join());
            }
            if (step.action() instanceof Action.FreeJoin join
                    && join.count() == null
                    && FlowGraph.waysTo(flow, step.id()) == 1) {
                rules.place(step.id())
                        .refuse("No fork names the join " + Wording.quote(step.id())
                                + ", and only one way leads to it; name it in its fork, or give it a \"count\"");
            }
        }
        new IdleLoops(flow.steps())
                .find()
                .forEach(loop -> rules.place(loop.getFirst())
                        .refuse("No step waits or does work in the loop "
                                + loop.stream().limit(10).map(Wording::quote).collect(Collectors.joining(", "))
                                + (loop.size() > 10 ? ", ..." : "") + "; put a timer or a task in it"));
    }

    private void checkFormerIds() {
        Map<String, String> heirs = new HashMap<>();
        for (Step step : steps) {
            for (String former : step.formerly()) {
                String other = heirs.putIfAbsent(former, step.id());
                if (numbers.containsKey(former) && !former.equals(step.id())) {
                    place(step.id())
                            .at("formerly")
                            .refuse("The step " + Wording.quote(former)
                                    + " still exists, so it cannot have become this one");
                } else if (other != null && !other.equals(step.id())) {
                    place(step.id())
                            .at("formerly")
                            .refuse("The step " + Wording.quote(other) + " was also formerly " + Wording.quote(former));
                }
            }
        }
    }

    private void checkReachable() {
        if (!flow.starts().allMatch(numbers::containsKey)) {
            return;
        }
        Edges references = new Edges(
                steps,
                numbers,
                step -> Stream.of(
                                step.action().targets().stream(),
                                step.catches().stream().map(Catch::next),
                                Stream.ofNullable(step.undo()),
                                Stream.ofNullable(step.action() instanceof Action.Nest scope ? scope.start() : null),
                                Stream.ofNullable(step.action() instanceof Action.Fork fork ? fork.join() : null))
                        .flatMap(ids -> ids));
        BitSet reached = references.reach(Stream.concat(
                        flow.starts(),
                        flow.implied().outermost().catches().stream().map(Catch::next))
                .filter(numbers::containsKey)
                .mapToInt(this::number)
                .toArray());
        steps.stream()
                .filter(step -> !reached.get(number(step.id())))
                .forEach(step -> place(step.id())
                        .refuse("The step " + Wording.quote(step.id())
                                + " is unreachable: no way leads to it from the start"));
    }

    private void checkOutsideForks() {
        refuseJoinsFrom(flow.start(), "the start");
        for (Trigger trigger : flow.triggers()) {
            if (trigger.start() != null) {
                refuseJoinsFrom(trigger.start(), "the start of the trigger " + Wording.quote(trigger.id()));
            }
        }
        flow.stepsAndSelf().forEach(step -> {
            String name = Wording.quote(step.id());
            for (Catch side : step.catches()) {
                if (!side.interrupt() || side.inside()) {
                    refuseJoinsFrom(
                            side.next(),
                            (side.interrupt() ? "the catch " : "the side path ") + Wording.quote(side.id()) + " of "
                                    + name + ", which belongs to no fork");
                }
            }
            if (step.action() instanceof Action.Nest scope) {
                refuseJoinsFrom(scope.start(), "the start of " + name);
            }
            if (step.undo() != null) {
                refuseJoinsFrom(step.undo(), "the undo of " + name);
            }
            if (hasNoJoin(step)) {
                step.action()
                        .targets()
                        .forEach(branch -> refuseJoinsFrom(branch, "a branch of " + name + ", which has no join"));
            }
        });
    }

    private static boolean hasNoJoin(Step step) {
        return step.action() instanceof Action.Fork fork && fork.join() == null;
    }

    private void refuseJoinsFrom(String first, String origin) {
        graph.joinsReached(first).forEach(join -> refuseOutsider(join, origin));
    }

    private void refuseOutsider(String join, String origin) {
        place(join).refuse("The join " + Wording.quote(join) + " can be reached from outside its fork, from " + origin);
    }

    private void checkFork(String id, Action.Fork fork, String joinId) {
        if (!numbers.containsKey(joinId)) {
            return;
        }
        if (!(flow.step(joinId).action() instanceof Action.Join)) {
            place(id).at("join").refuse("The step " + Wording.quote(joinId) + " is not a join");
            return;
        }
        int join = number(joinId);
        int[] branches = fork.branches().stream()
                .filter(numbers::containsKey)
                .mapToInt(this::number)
                .toArray();
        BitSet inside = inward.reach(step -> step == join, branches);
        if (inside.get(number(id))) {
            place(id)
                    .refuse("The fork " + Wording.quote(id) + " can re-enter itself before its join "
                            + Wording.quote(joinId));
            return;
        }
        inside.stream()
                .mapToObj(steps::get)
                .filter(step -> step.action() instanceof Action.Fork inner && joinId.equals(inner.join()))
                .findFirst()
                .ifPresent(inner -> place(inner.id())
                        .at("join")
                        .refuse("This fork lies within the fork " + Wording.quote(id)
                                + ", so it needs a join of its own"));
        checkBranches(id, fork, joinId, branches);
    }

    private void checkBranches(String id, Action.Fork fork, String joinId, int[] branches) {
        int join = number(joinId);
        IntPredicate isJoin = step -> steps.get(step).action() instanceof Action.Join;
        BitSet past = uncaught.reach(isJoin, uncaught.from(join));
        past.and(onward.reach(isJoin, branches));
        past.clear(join);
        // A branch may share an end with what follows the join, and steps that can only end the whole instance.
        int[] shared = past.stream()
                .filter(step -> !(steps.get(step).action() instanceof Action.End))
                .toArray();
        if (onward.reach(shared).stream().anyMatch(this::leavesOthersRunning)) {
            place(id)
                    .at("branches")
                    .refuse("A branch jumps past its join " + Wording.quote(joinId) + " to "
                            + Wording.quote(steps.get(shared[0]).id()) + "; lead it to the join or to an end");
            return;
        }
        fork.branches().stream()
                .flatMap(branch -> graph.joinsReached(branch).stream())
                .filter(other -> !other.equals(joinId))
                .distinct()
                .forEach(other -> refuseOutsider(
                        other,
                        "a branch of " + Wording.quote(id) + " that jumps past its own join " + Wording.quote(joinId)));
    }

    private boolean leavesOthersRunning(int step) {
        Action action = steps.get(step).action();
        return action instanceof Action.Join
                || (action instanceof Action.End end && !end.terminate() && end.error() == null);
    }

    private int number(String id) {
        return Objects.requireNonNull(numbers.get(id));
    }

    private Place place(String stepId) {
        return Objects.requireNonNull(outline.places().get(stepId));
    }
}
