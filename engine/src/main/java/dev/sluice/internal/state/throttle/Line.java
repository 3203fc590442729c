package dev.sluice.internal.state.throttle;

import dev.sluice.internal.state.QueueName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The queues for which a node or a worker has asked and been put off. Each has its share kept for it for a while, so flows
 * take turns and priority holds even where different nodes and workers do the asking.
 *
 * @param wants the one that was served last stands last
 * @param served how many attempts each of their flows has had beyond the flow with the fewest
 */
public record Line(List<Want> wants, Map<String, Long> served) {
    public static final Line EMPTY = new Line(List.of(), Map.of());

    private static final int MOST_PRIORITIES = 8;

    /** Someone would take {@code count} tasks of the queue, and is expected to ask again by {@code until}. */
    public record Want(String queue, int count, long until) {
        public QueueName name() {
            return QueueName.parse(queue);
        }
    }

    public Line keeping(Predicate<Want> stays) {
        return of(wants.stream().filter(stays).toList(), served);
    }

    /** One that joined under a slower rate is not waited for any longer than one that joins now. */
    public Line endingBy(long latest) {
        return new Line(
                wants.stream()
                        .map(want -> new Want(want.queue, want.count, Math.min(want.until, latest)))
                        .toList(),
                served);
    }

    /** Those that stand in it already keep their places. */
    public Line joinedBy(List<Want> askers) {
        Map<String, Want> byQueue = new LinkedHashMap<>();
        Stream.concat(wants.stream(), askers.stream()).forEach(want -> byQueue.put(want.queue, want));
        return of(List.copyOf(byQueue.values()), served);
    }

    /**
     * Deals out what is free, and gives what falls to the queue. Each goes to the flow that has had the fewest, and there to
     * the highest priority. Among equals, it goes to the one that has waited longest.
     */
    public int shareOf(QueueName queue, int free) {
        List<Hand> hands = wants.stream().map(Hand::new).collect(Collectors.toCollection(ArrayList::new));
        Hand own = hands.stream()
                .filter(hand -> hand.queue.equals(queue))
                .findAny()
                .orElseThrow();
        int asked = own.lacking;
        if (wants.stream().mapToLong(Want::count).sum() <= free) {
            return asked;
        }
        Map<String, Long> had = new HashMap<>(served);
        for (int dealt = 0; dealt < free && own.lacking > 0; dealt++) {
            Hand next = nextOf(hands, had);
            had.merge(next.queue.flow(), 1L, Long::sum);
            hands.remove(next);
            if (--next.lacking > 0) {
                hands.add(next);
            }
        }
        return asked - own.lacking;
    }

    public Line afterServing(QueueName queue, int count) {
        if (count == 0) {
            return this;
        }
        Map<String, Long> had = new HashMap<>(served);
        had.merge(queue.flow(), (long) count, Long::sum);
        return of(
                wants.stream()
                        .sorted(Comparator.comparing(want -> want.name().equals(queue)))
                        .toList(),
                had);
    }

    /** Keeps only the highest priorities of each flow, which may have many. The others join it again when they next ask. */
    public Line bounded() {
        Map<String, NavigableSet<Integer>> priorities = new HashMap<>();
        wants.stream()
                .map(Want::name)
                .forEach(queue -> priorities
                        .computeIfAbsent(queue.flow(), flow -> new TreeSet<>())
                        .add(queue.priority()));
        return keeping(want -> {
            QueueName queue = want.name();
            return Objects.requireNonNull(priorities.get(queue.flow()))
                            .tailSet(queue.priority())
                            .size()
                    <= MOST_PRIORITIES;
        });
    }

    /** Whether the same queues stand in both, and none of them here for much longer. */
    public boolean isMuchLike(Line stored, long slackMillis) {
        return wants.size() == stored.wants.size()
                && IntStream.range(0, wants.size()).allMatch(place -> {
                    Want before = stored.wants.get(place);
                    return wants.get(place).queue.equals(before.queue)
                            && Math.abs(wants.get(place).until - before.until) <= slackMillis;
                });
    }

    private static Hand nextOf(List<Hand> hands, Map<String, Long> had) {
        String flow = Collections.min(hands, Comparator.comparingLong(hand -> had.getOrDefault(hand.queue.flow(), 0L)))
                .queue
                .flow();
        return Collections.min(
                hands.stream().filter(hand -> hand.queue.flow().equals(flow)).toList(),
                Comparator.comparingInt(hand -> -hand.queue.priority()));
    }

    /** A flow that joins is level with the one that has had the fewest, so none saves up turns while it is away. */
    private static Line of(List<Want> wants, Map<String, Long> served) {
        Map<String, Long> had = new TreeMap<>();
        wants.stream().map(want -> want.name().flow()).forEach(flow -> had.put(flow, served.getOrDefault(flow, 0L)));
        long fewest = had.values().stream().min(Long::compare).orElse(0L);
        had.replaceAll((flow, count) -> count - fewest);
        return new Line(wants, had);
    }

    private static final class Hand {
        final QueueName queue;
        int lacking;

        Hand(Want want) {
            queue = want.name();
            lacking = want.count;
        }
    }
}
