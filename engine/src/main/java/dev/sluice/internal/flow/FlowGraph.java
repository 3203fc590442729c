package dev.sluice.internal.flow;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The ways between the steps of a flow. A reference to a step that does not exist leads nowhere. */
public final class FlowGraph {
    /** To tell one join from several is all that anyone needs. */
    private static final int JOINS_KEPT = 2;

    private final Map<String, Step> steps;
    private final Map<String, List<String>> joinsReached = new HashMap<>();

    public static FlowGraph of(FlowDefinition definition) {
        return new FlowGraph(definition.steps());
    }

    public FlowGraph(Map<String, Step> steps) {
        this.steps = steps;
        Map<String, List<String>> before = new HashMap<>();
        for (Step step : steps.values()) {
            if (!(step.action() instanceof Action.Join)) {
                onward(step)
                        .forEach(next -> before.computeIfAbsent(next, id -> new ArrayList<>())
                                .add(step.id()));
            }
        }
        steps.values().stream()
                .filter(step -> step.action() instanceof Action.Join)
                .forEach(join -> spreadBack(join.id(), before));
    }

    private void spreadBack(String join, Map<String, List<String>> before) {
        Deque<String> open = new ArrayDeque<>(List.of(join));
        while (!open.isEmpty()) {
            String id = open.pop();
            List<String> joins = joinsReached.computeIfAbsent(id, unseen -> new ArrayList<>(JOINS_KEPT));
            if (joins.size() < JOINS_KEPT && !joins.contains(join)) {
                joins.add(join);
                open.addAll(before.getOrDefault(id, List.of()));
            }
        }
    }

    /**
     * The join at which a path that stands at this step can arrive without itself opening that join's fork: through
     * interrupting catches too, but not through side paths. For a join, it is the one ahead of its {@code next}.
     */
    public Optional<String> joinAhead(String stepId) {
        Step step = steps.get(stepId);
        return joinsReached(step != null && step.action() instanceof Action.Join join ? join.next() : stepId).stream()
                .findFirst();
    }

    /** Up to two of the joins at which a path that enters this step can arrive. A valid flow has at most one. */
    public List<String> joinsReached(String stepId) {
        return joinsReached.getOrDefault(stepId, List.of());
    }

    /** Where the same path goes from this step. It takes a fork, with its branches and its join, in one stride. */
    public List<String> onward(Step step) {
        List<String> next = new ArrayList<>(onwardUncaught(step));
        step.catches().stream()
                .filter(caught -> caught.interrupt() && !caught.inside())
                .forEach(caught -> next.add(caught.next()));
        return next;
    }

    /** As {@link #onward}, if no catch takes it. */
    public List<String> onwardUncaught(Step step) {
        if (step.action() instanceof Action.Fork fork) {
            Step end = fork.join() == null ? null : steps.get(fork.join());
            return end != null && end.action() instanceof Action.Join join ? List.of(join.next()) : List.of();
        }
        return step.action().targets();
    }

    /** Where a path at the step, or one that it starts beside itself, can go next. */
    public static Stream<String> waysFrom(Step step) {
        return Stream.concat(
                step.action().targets().stream(),
                step.catches().stream().filter(caught -> !caught.inside()).map(Catch::next));
    }

    /** The steps that can be come to from these, which are included, without going into a scope. */
    public static Set<String> reach(FlowDefinition flow, Stream<String> starts) {
        return reach(starts, id -> waysFrom(flow.step(id)));
    }

    /** The same along other ways. */
    public static Set<String> reach(Stream<String> starts, Function<String, Stream<String>> waysFrom) {
        Set<String> seen = new HashSet<>();
        Deque<String> open = new ArrayDeque<>();
        starts.filter(seen::add).forEach(open::add);
        while (!open.isEmpty()) {
            waysFrom.apply(open.remove()).filter(seen::add).forEach(open::add);
        }
        return seen;
    }

    /** How many lines of the diagram end at the step. */
    public static int waysTo(FlowDefinition flow, String stepId) {
        return (int) flow.stepsAndSelf()
                .flatMap(step -> Stream.concat(
                        step.action().targets().stream(),
                        step.catches().stream().map(Catch::next)))
                .filter(stepId::equals)
                .count();
    }
}
