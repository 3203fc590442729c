package dev.sluice.internal.runtime.dispatch;

import dev.sluice.internal.runtime.throttle.Claimed;
import dev.sluice.internal.state.QueueName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The queues that one taker is to claim from, in turn. A flow's queues of lower priority wait until the higher have no more to give. */
final class Lineup {
    private final Deque<QueueName> ready = new ArrayDeque<>();

    /** Only for the flows that have queues of several priorities. */
    private final Map<String, Ranks> ranksByFlow = new LinkedHashMap<>();

    private static final class Ranks {
        final NavigableMap<Integer, List<QueueName>> lower = new TreeMap<>();
        int unfinished;
    }

    Lineup(List<QueueName> inTurn) {
        Map<String, Integer> highest = new HashMap<>();
        inTurn.forEach(queue -> highest.merge(queue.flow(), queue.priority(), Math::max));
        for (QueueName queue : inTurn) {
            if (queue.priority() == highest.getOrDefault(queue.flow(), 0) || queue.alwaysHasItsTurn()) {
                ready.add(queue);
            } else {
                ranksByFlow
                        .computeIfAbsent(queue.flow(), flow -> new Ranks())
                        .lower
                        .computeIfAbsent(queue.priority(), priority -> new ArrayList<>())
                        .add(queue);
            }
        }
        ready.stream()
                .map(queue -> ranksByFlow.get(queue.flow()))
                .filter(Objects::nonNull)
                .forEach(ranks -> ranks.unfinished++);
    }

    /** How many could be next. */
    int size() {
        return ready.size();
    }

    QueueName next() {
        return ready.removeFirst();
    }

    /** Gives a queue that has had its turn another. */
    void again(QueueName queue) {
        ready.add(queue);
    }

    /** The queue has no more to give for now. Nor have those that its throttle would serve no sooner. */
    void finished(QueueName queue, Claimed.Hindrance hindrance) {
        if (hindrance != Claimed.Hindrance.NONE) {
            Predicate<QueueName> isBehind = other -> Objects.equals(other.throttle(), queue.throttle())
                    && (hindrance == Claimed.Hindrance.SPENT
                            || (other.flow().equals(queue.flow()) && other.priority() < queue.priority()));
            for (Ranks ranks : ranksByFlow.values()) {
                ranks.lower.values().forEach(rank -> rank.removeIf(isBehind));
                ranks.lower.values().removeIf(List::isEmpty);
            }
            List<QueueName> behind = ready.stream().filter(isBehind).toList();
            ready.removeIf(isBehind);
            behind.forEach(this::letLowerFollow);
        }
        letLowerFollow(queue);
    }

    private void letLowerFollow(QueueName queue) {
        Ranks ranks = ranksByFlow.get(queue.flow());
        if (ranks != null && --ranks.unfinished == 0 && !ranks.lower.isEmpty()) {
            List<QueueName> next = ranks.lower.pollLastEntry().getValue();
            ranks.unfinished = next.size();
            ready.addAll(next);
        }
    }

    /** Those that are still to come and share the queue's throttle. */
    List<QueueName> rivalsOf(QueueName queue) {
        String throttle = queue.throttle();
        return throttle == null
                ? List.of()
                : Stream.concat(
                                ready.stream(),
                                ranksByFlow.values().stream()
                                        .flatMap(ranks -> ranks.lower.descendingMap().values().stream())
                                        .flatMap(List::stream))
                        .filter(other -> throttle.equals(other.throttle()))
                        .toList();
    }
}
