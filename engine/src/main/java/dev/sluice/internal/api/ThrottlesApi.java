package dev.sluice.internal.api;

import dev.sluice.Grant;
import dev.sluice.SluiceException;
import dev.sluice.Throttle;
import dev.sluice.ThrottleLimit;
import dev.sluice.Throttles;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.flow.ThrottleName;
import dev.sluice.internal.lookup.Scans;
import dev.sluice.internal.operation.ThrottleDecisions;
import dev.sluice.internal.state.GrantList;
import dev.sluice.internal.state.QueueName;
import dev.sluice.internal.state.throttle.Rate;
import dev.sluice.internal.state.throttle.ThrottleState;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.QueueHead;
import dev.sluice.internal.store.task.TaskTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** {@link Throttles} on a node. */
public final class ThrottlesApi implements Throttles {
    /** Each claim counts the attempts that are under way. */
    private static final int MOST_CONCURRENT = 10_000;

    private static final Comparator<Throttle.Queue> AS_SERVED = Comparator.comparing(Throttle.Queue::flow)
            .thenComparing(Throttle.Queue::priority, Comparator.reverseOrder())
            .thenComparing(Throttle.Queue::since);

    private final Caller caller;

    ThrottlesApi(Caller caller) {
        this.caller = caller;
    }

    /** Throws {@link IllegalArgumentException} with the reason, unless the throttle can be set so. */
    public static ThrottleState.Limit checked(String name, ThrottleLimit limit) {
        if (!ThrottleName.isValid(name)) {
            throw new IllegalArgumentException(ThrottleName.refusal(name));
        }
        String rate = limit.rate();
        Integer concurrent = limit.concurrent();
        if (rate == null && concurrent == null) {
            throw new IllegalArgumentException("Throttle " + name + " needs rate, concurrent or both");
        }
        if (concurrent != null && (concurrent < 0 || concurrent > MOST_CONCURRENT)) {
            throw new IllegalArgumentException("For throttle " + name + ", concurrent must be from 0 to "
                    + MOST_CONCURRENT + ", but is " + concurrent);
        }
        try {
            return new ThrottleState.Limit(rate == null ? null : Rate.parse(rate), concurrent);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("For throttle " + name + ", " + e.getMessage(), e);
        }
    }

    /** Applies the node's settings. */
    void configure() {
        caller.node()
                .settings
                .throttles
                .forEach((name, limit) -> caller.decide(facts -> ThrottleDecisions.configure(facts, name, limit)));
    }

    @Override
    public Throttle set(String name, ThrottleLimit limit) {
        ThrottleState.Limit valid;
        try {
            valid = checked(name, limit);
        } catch (IllegalArgumentException e) {
            throw Rejections.badRequest(String.valueOf(e.getMessage()));
        }
        if (!own().test(name)) {
            throw Rejections.forbidden(
                    "A confined caller can set only a throttle that is granted to its own flows alone");
        }
        caller.decide(facts -> ThrottleDecisions.set(facts, name, valid));
        return show(name, dueHeads());
    }

    @Override
    public Throttle get(String name) {
        return Optional.of(name)
                .filter(ThrottleName::isValid)
                .filter(own())
                .map(valid -> show(valid, dueHeads()))
                .filter(ThrottlesApi::isOfNote)
                .orElseThrow(() -> notSet(name));
    }

    @Override
    public List<Throttle> list() {
        Map<String, List<QueueHead>> heads = dueHeads();
        Map<String, ThrottleState> states = new TreeMap<>();
        heads.keySet().forEach(name -> states.put(name, ThrottleState.of(name, Optional.empty())));
        Scans.all(caller.store(), Shelf.THROTTLES.key(""))
                .forEach(stored -> states.put(stored.id(), ThrottleState.of(stored)));
        states.keySet().removeIf(own().negate());
        return states.values().stream()
                .map(state -> show(state, heads))
                .filter(ThrottlesApi::isOfNote)
                .toList();
    }

    @Override
    public void delete(String name) {
        if (!ThrottleName.isValid(name)
                || !own().test(name)
                || !caller.decide(facts -> ThrottleDecisions.unset(facts, name))) {
            throw notSet(name);
        }
    }

    /** Whether any has been set or used. It spares a store without throttles the reads of a list. */
    boolean isAnyKnown() {
        return !caller.store().scanDocuments(Shelf.THROTTLES, "", null, 1).isEmpty();
    }

    /** Tells the throttles that exist for the caller. One that it shares would show and slow the work of others. */
    private Predicate<String> own() {
        Reach reach = caller.rights().reach();
        GrantList grants =
                reach.isConfined() ? GrantList.of(caller.store().findDocument(GrantList.KEY)) : GrantList.EMPTY;
        return name -> reach.includes(grants.holders(Grant.Kind.THROTTLE, name).orElse(Reach.ALL));
    }

    /** By throttle. */
    private Map<String, List<QueueHead>> dueHeads() {
        Map<String, List<QueueHead>> heads = new HashMap<>();
        for (TaskTable table : TaskTable.values()) {
            for (QueueHead head : caller.store().findQueueHeads(table)) {
                String throttle = QueueName.parse(head.queue()).throttle();
                if (throttle != null && head.dueAt() <= caller.node().now()) {
                    heads.computeIfAbsent(throttle, name -> new ArrayList<>()).add(head);
                }
            }
        }
        return heads;
    }

    private Throttle show(String name, Map<String, List<QueueHead>> heads) {
        return show(ThrottleState.of(name, caller.store().findDocument(ThrottleState.keyOf(name))), heads);
    }

    private Throttle show(ThrottleState state, Map<String, List<QueueHead>> heads) {
        long now = caller.node().now();
        List<Throttle.Queue> queues = heads.getOrDefault(state.name(), List.of()).stream()
                .filter(head -> caller.reaches(QueueName.parse(head.queue()).flow()))
                .map(head -> show(head, now))
                .filter(queue -> queue.waiting() > 0)
                .sorted(AS_SERVED)
                .toList();
        Rate rate = state.rate();
        ThrottleState.Setting setting = state.setting();
        return new Throttle(
                state.name(),
                rate == null ? null : rate.text(),
                state.concurrent(),
                setting == null ? null : Instant.ofEpochMilli(setting.at()),
                setting == null ? null : setting.by(),
                caller.node().permits.count(state.name(), now),
                queues.stream().mapToLong(Throttle.Queue::waiting).sum(),
                state.opensAt() > now ? Instant.ofEpochMilli(state.opensAt()) : null,
                queues);
    }

    private Throttle.Queue show(QueueHead head, long now) {
        QueueName queue = QueueName.parse(head.queue());
        return new Throttle.Queue(
                queue.flow(),
                queue.taker() == QueueName.Taker.HANDLER ? queue.channel() : null,
                queue.taker() == QueueName.Taker.WORKER ? queue.channel() : null,
                queue.priority(),
                caller.store().countDueTasks(queue.table(), head.queue(), now),
                Instant.ofEpochMilli(head.dueAt()));
    }

    private static boolean isOfNote(Throttle throttle) {
        return throttle.setAt() != null || throttle.running() > 0 || throttle.waiting() > 0;
    }

    private static SluiceException notSet(String name) {
        return Rejections.notFound("No throttle " + Rejections.quote(name) + " is set");
    }
}
