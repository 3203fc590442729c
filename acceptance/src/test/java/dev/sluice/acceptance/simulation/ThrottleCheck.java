package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.THROTTLES;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.FetchedTask;
import dev.sluice.Handler;
import dev.sluice.Sluice;
import dev.sluice.TaskContext;
import dev.sluice.ThrottleLimit;
import dev.sluice.internal.state.QueueName;
import dev.sluice.internal.state.throttle.Permit;
import dev.sluice.internal.state.throttle.Rate;
import dev.sluice.internal.state.throttle.ThrottleState;
import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.Lease;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.RowWrites;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.Stream;

/** Holds the attempts that really begin, and those that are really under way, to the limits that were set at their claims. */
final class ThrottleCheck {
    static final List<String> NAMES = List.of("bank", "mail");

    /** One lease under a throttle. */
    private static final class Attempt {
        TaskRow task;
        String throttle;
        ThrottleState.Setting setting;

        /** How often the throttle had been changed. */
        int changes;

        /** The claim was decided no earlier than the one, and no later than the other. */
        long askedAt;

        long committedAt;
        boolean hasBegun;
        boolean isAtWork;

        boolean isWorkers() {
            return task.kind() == TaskKind.WORKER;
        }
    }

    private final World world;
    private final Map<Lease, Long> askedAt = new HashMap<>();
    private final Map<String, ThrottleState.Setting> settings = new HashMap<>();
    private final Map<String, Integer> changes = new HashMap<>();
    private final SequencedMap<Lease, Attempt> attempts = new LinkedHashMap<>();
    private final Set<String> deadNodes = new HashSet<>();

    ThrottleCheck(World world) {
        this.world = world;
    }

    static void addField(ObjectNode step, Dice dice) {
        boolean takesOne = step.has("topic")
                || step.has("url")
                || (step.has("handler") && !step.path("inline").asBoolean());
        if (takesOne && dice.chance(0.5)) {
            step.put("throttle", dice.oneOf(NAMES.getFirst(), dice.pick(NAMES)));
        }
    }

    /** An operator's request. */
    void change(Sluice api) {
        Dice dice = world.dice;
        String name = dice.oneOf(NAMES.getFirst(), dice.pick(NAMES));
        if (settings.get(name) != null && dice.chance(0.15)) {
            api.throttles().delete(name);
        } else {
            api.throttles()
                    .set(
                            name,
                            dice.oneOf(
                                    ThrottleLimit.ofConcurrent(dice.oneOf(0, 1, 1, 1, 2)),
                                    ThrottleLimit.ofRate(dice.between(1, 2) + dice.oneOf("/s", "/20s")),
                                    ThrottleLimit.ofRate("3/5s").andConcurrent(1)));
        }
    }

    /**
     * Leaves each throttle one place beside those of workers. All that waits must get through it once the leases of dead
     * nodes have run out, which it cannot if they have kept their share.
     */
    void leaveOnePlace(Sluice api) {
        for (String name : NAMES) {
            long ofWorkers = world.store.scanDocuments(Shelf.THROTTLE_PERMITS, name + "/", null, 1_000).stream()
                    .filter(permit -> TaskTable.of(Permit.taskOf(permit)) == TaskTable.EXTERNAL)
                    .count();
            api.throttles().set(name, ThrottleLimit.ofConcurrent((int) ofWorkers + 1));
        }
    }

    void asked(UnitOfWork unit) {
        leasesIn(unit.rows()).forEach(lease -> askedAt.put(lease, unit.time()));
    }

    /** By an ordinary claim, or ahead. */
    void leasedFreely(TaskRow task) {
        THROTTLES.require(
                QueueName.parse(task.content().queue()).throttle() == null, "%s is leased past its throttle", task);
    }

    /** Gives the tasks that it leases. */
    List<TaskRow> committed(Changes written) {
        List<TaskRow> leased =
                leasesIn(written.rows()).stream().map(this::claimed).toList();
        Stream.concat(written.newDocuments().stream(), written.rows().putDocuments().stream())
                .filter(document -> document.key().shelf() == Shelf.THROTTLES)
                .map(ThrottleState::of)
                .forEach(this::follow);
        return leased;
    }

    private void follow(ThrottleState state) {
        if (!Objects.equals(settings.put(state.name(), state.setting()), state.setting())) {
            changes.merge(state.name(), 1, Integer::sum);
        }
    }

    void check(Transition transition) {
        for (Snapshot.Stay stay : transition.after().stays()) {
            if (stay.task().kind().isLeasedForAttempts()
                    && stay.task().content().step() != null) {
                THROTTLES.require(
                        Objects.equals(
                                QueueName.parse(stay.task().content().queue()).throttle(),
                                transition.step(stay.step()).path("throttle").textValue()),
                        "%s is not under the throttle of its step",
                        stay.task());
            }
        }
    }

    void crashed(String node) {
        deadNodes.add(node);
        world.totals.add(
                "throttled attempts whose node died",
                attempts.values().stream()
                        .filter(attempt -> node.equals(attempt.task.state().owner()) && isLeased(attempt))
                        .count());
    }

    Handler watching(String node, Handler handler) {
        return task -> {
            Runnable ended = running(node, task);
            try {
                return handler.handle(task);
            } finally {
                ended.run();
            }
        };
    }

    /** A handler is not told its lease, so a run that may be of either of two is left out. */
    private Runnable running(String node, TaskContext run) {
        List<Attempt> candidates = attempts.values().stream()
                .filter(attempt -> !attempt.hasBegun
                        && node.equals(attempt.task.state().owner())
                        && run.instanceId().equals(attempt.task.instanceId())
                        && run.step().equals(attempt.task.content().step()))
                .toList();
        if (candidates.size() != 1 || !isLeased(candidates.getFirst())) {
            return () -> {};
        }
        world.check(() -> THROTTLES.require(
                hasPermit(candidates.getFirst()), "%s begins without its permit", candidates.getFirst().task));
        begin(candidates.getFirst());
        return () -> candidates.getFirst().isAtWork = false;
    }

    void fetched(FetchedTask task) {
        Optional.ofNullable(attempts.get(new Lease(task.id(), task.token()))).ifPresent(this::begin);
    }

    void answering(String task, String token) {
        Optional.ofNullable(attempts.get(new Lease(task, token))).ifPresent(attempt -> attempt.isAtWork = false);
    }

    private TaskRow claimed(Lease lease) {
        Attempt attempt = new Attempt();
        attempt.task = world.store.findTask(lease.taskId()).orElseThrow();
        attempt.throttle = QueueName.parse(attempt.task.content().queue()).throttle();
        attempt.setting = settings.get(attempt.throttle);
        attempt.changes = changes.getOrDefault(attempt.throttle, 0);
        attempt.askedAt = askedAt.get(lease);
        attempt.committedAt = world.now();
        attempts.put(lease, attempt);
        world.note(attempt.task.state().owner() + " claims " + lease.taskId() + " under " + attempt.throttle);
        Integer most = attempt.setting == null ? null : attempt.setting.limit().concurrent();
        if (most != null) {
            List<String> underWay = attempts.values().stream()
                    .filter(other -> other.throttle.equals(attempt.throttle) && isUnderWay(other))
                    .map(other -> other.task.id())
                    .toList();
            THROTTLES.require(
                    underWay.size() <= most, "%s allows %s at once, and has %s", attempt.throttle, most, underWay);
            world.totals.add("claims that filled a throttle", underWay.size() == most ? 1 : 0);
        }
        return attempt.task;
    }

    private boolean isUnderWay(Attempt attempt) {
        TaskState first = attempt.task.state();
        // A node that gives an attempt up returns its permit, even if the store's fault leaves the lease to expire.
        return (isLeased(attempt) && (attempt.isAtWork || attempt.isWorkers() || hasPermit(attempt)))
                || (attempt.isAtWork && first.dueAt() > world.now() && !deadNodes.contains(first.owner()));
    }

    private boolean hasPermit(Attempt attempt) {
        return Permit.keyOf(attempt.task.id(), attempt.task.state().token())
                .flatMap(world.store::findDocument)
                .isPresent();
    }

    /** A live node may still renew a lease that has run out, and a worker may not. */
    private boolean isLeased(Attempt attempt) {
        return world.store
                .findTask(attempt.task.id())
                .map(TaskRow::state)
                .filter(state -> attempt.task.state().token().equals(state.token()))
                .filter(state ->
                        state.dueAt() > world.now() || !(attempt.isWorkers() || deadNodes.contains(state.owner())))
                .isPresent();
    }

    private void begin(Attempt attempt) {
        attempt.hasBegun = true;
        attempt.isAtWork = true;
        Rate rate = attempt.setting == null ? null : attempt.setting.limit().rate();
        if (rate == null) {
            return;
        }
        List<Attempt> begun = attempts.values().stream()
                .filter(other ->
                        other.hasBegun && other.throttle.equals(attempt.throttle) && other.changes == attempt.changes)
                .toList();
        for (int last = 0; last < begun.size(); last++) {
            long from = begun.get(last).committedAt - rate.periodMillis();
            long count = begun.subList(0, last + 1).stream()
                    .filter(other -> other.askedAt > from)
                    .count();
            world.check(() -> THROTTLES.require(
                    count <= rate.count(), "%s allows %s, and let %s begin", attempt.throttle, rate.text(), count));
            world.totals.add("starts that used up a rate", count == rate.count() && begun.get(last) == attempt ? 1 : 0);
        }
    }

    private static List<Lease> leasesIn(RowWrites rows) {
        return rows.updatedTasks().stream()
                .filter(update -> update.state() != null && update.state().status() == TaskStatus.LOCKED)
                .map(update -> new Lease(update.id(), update.state().token()))
                .toList();
    }
}
