package dev.sluice.internal.format;

import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the loops that a path could go round without ever waiting or doing work. */
final class IdleLoops {
    private final Map<String, Step> steps;
    /** The steps from which a branch can get to its join, or end, at once. */
    private final Set<String> instant = new HashSet<>();

    IdleLoops(Map<String, Step> steps) {
        this.steps = steps;
        Map<String, List<Step>> before = new HashMap<>();
        for (Step step : steps.values()) {
            Stream.of(
                            step.action().targets(),
                            afterJoin(step),
                            step.action() instanceof Action.Nest scope ? List.of(scope.start()) : List.<String>of())
                    .flatMap(List::stream)
                    .distinct()
                    .forEach(next -> before.computeIfAbsent(next, id -> new ArrayList<>())
                            .add(step));
        }
        Deque<Step> open = new ArrayDeque<>(steps.values());
        while (!open.isEmpty()) {
            Step step = open.pop();
            if (!instant.contains(step.id()) && isInstant(step)) {
                instant.add(step.id());
                open.addAll(before.getOrDefault(step.id(), List.of()));
            }
        }
    }

    /** Gives loops that share no step, each in the order of its steps. */
    List<List<String>> find() {
        List<List<String>> loops = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (String start : steps.keySet()) {
            if (seen.add(start)) {
                search(start, seen).ifPresent(loops::add);
            }
        }
        return loops;
    }

    private Optional<List<String>> search(String start, Set<String> seen) {
        SequencedMap<String, Iterator<String>> trail = new LinkedHashMap<>();
        trail.put(start, idleWays(start));
        while (!trail.isEmpty()) {
            Iterator<String> ways = trail.lastEntry().getValue();
            if (!ways.hasNext()) {
                trail.pollLastEntry();
                continue;
            }
            String next = ways.next();
            if (trail.containsKey(next)) {
                return Optional.of(trail.keySet().stream()
                        .dropWhile(id -> !id.equals(next))
                        .toList());
            }
            if (seen.add(next)) {
                trail.put(next, idleWays(next));
            }
        }
        return Optional.empty();
    }

    private Iterator<String> idleWays(String id) {
        Step step = steps.get(id);
        if (step == null) {
            return Collections.emptyIterator();
        }
        return switch (step.action()) {
            case Action.Idle idle -> idle.targets().iterator();
            case Action.Nest scope when isIdle(scope) -> scope.targets().iterator();
            case Action.Fork fork when fork.join() == null -> fork.branches().iterator();
            // The way over a join is its fork's, since it depends on all the branches.
            case Action.Fork fork -> (passesAtOnce(fork) ? afterJoin(step) : List.<String>of()).iterator();
            default -> Collections.emptyIterator();
        };
    }

    private boolean isInstant(Step step) {
        return switch (step.action()) {
            case Action.Join join -> true;
            case Action.End end -> true;
            case Action.Idle idle -> idle.targets().stream().anyMatch(instant::contains);
            case Action.Nest scope -> isIdle(scope) && instant.contains(scope.next());
            case Action.Fork fork -> passesAtOnce(fork) && instant.containsAll(afterJoin(step));
            default -> false;
        };
    }

    private boolean isIdle(Action.Nest scope) {
        return instant.contains(scope.start());
    }

    private boolean passesAtOnce(Action.Fork fork) {
        return joinOf(fork).filter(Action.Join::any).isPresent()
                ? fork.branches().stream().anyMatch(instant::contains)
                : instant.containsAll(fork.branches());
    }

    private List<String> afterJoin(Step step) {
        return step.action() instanceof Action.Fork fork
                ? joinOf(fork).map(Action.Join::next).stream().toList()
                : List.of();
    }

    private Optional<Action.Join> joinOf(Action.Fork fork) {
        Step step = fork.join() == null ? null : steps.get(fork.join());
        return step != null && step.action() instanceof Action.Join join ? Optional.of(join) : Optional.empty();
    }
}
