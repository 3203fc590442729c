package dev.sluice.acceptance.simulation;

import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.StoredVersion;
import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskStatus;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;

/** Looks at the store just before and just after every commit, and has each check judge the difference. */
final class Checker {
    final WorkCheck work;
    final Ledger ledger;
    final CourseCheck courses;
    final HoldCheck holds;
    final EventCheck events;
    final BroadcastCheck broadcasts;
    final StartCheck starts;
    final TransactionCheck transactions;
    final TickCheck ticks = new TickCheck();
    final CounterCheck counters;
    final SinkCheck sink;
    final ErasureCheck erasures;
    final ThrottleCheck throttles;
    final PriorityCheck priorities;
    final BatchCheck batches;

    private final World world;
    private final Map<String, PublishedFlow> flows = new TreeMap<>();

    /** The one changed last comes last. */
    private final SequencedMap<String, Snapshot> live = new LinkedHashMap<>();

    /** By instance that has ended, the position of the last outcome that was added to its history. */
    private final Map<String, Long> lastLate = new HashMap<>();

    private long commits;

    Checker(World world) {
        this.world = world;
        work = new WorkCheck(world, this);
        ledger = new Ledger(world);
        courses = new CourseCheck(world, ledger);
        holds = new HoldCheck(this);
        events = new EventCheck(world, this);
        broadcasts = new BroadcastCheck(world, this);
        starts = new StartCheck(this);
        transactions = new TransactionCheck(world, this);
        counters = new CounterCheck(world);
        sink = new SinkCheck(world);
        erasures = new ErasureCheck(world, this);
        throttles = new ThrottleCheck(world);
        priorities = new PriorityCheck(world);
        batches = new BatchCheck(world, this);
    }

    /** Makes the commit. If that throws, nothing has changed. */
    void observe(String node, Changes changes, Runnable commit) {
        List<Snapshot> before = touchedBy(changes).stream()
                .map(id -> Snapshot.read(world.store, id, live.get(id)))
                .toList();
        boolean holdsItsChores = ChoreCheck.holdsItsChores(world, node, changes);
        commit.run();
        world.check(() -> Promise.LEASE.require(holdsItsChores, "node %s does a chore without holding it", node));
        commits++;
        world.totals.count("commits");
        world.check(() -> judge(node, changes, before));
    }

    long commits() {
        return commits;
    }

    PublishedFlow flow(String key) {
        return flows.computeIfAbsent(key, PublishedFlow::new);
    }

    Collection<PublishedFlow> flows() {
        return flows.values();
    }

    Collection<Snapshot> live() {
        return live.values();
    }

    boolean isActive(String id) {
        return live.containsKey(id) && live.get(id).is(InstanceStatus.ACTIVE);
    }

    /** Favours the one that changed last, since it is likely to have work under way to race with. */
    Optional<Snapshot> someInstance(Dice dice) {
        return !live.isEmpty() && dice.chance(0.5)
                ? Optional.of(live.lastEntry().getValue())
                : dice.pickIfAny(List.copyOf(live.values()));
    }

    List<TaskRow> tasks(TaskKind kind) {
        return live.values().stream()
                .flatMap(instance -> instance.tasks().stream())
                .filter(task -> task.kind() == kind)
                .toList();
    }

    private Set<String> touchedBy(Changes changes) {
        Set<String> ids = new LinkedHashSet<>(changes.erasedInstances());
        changes.createdInstances().forEach(row -> ids.add(row.id()));
        changes.updatedInstances().forEach(write -> ids.add(write.id()));
        changes.rows().createdTasks().forEach(task -> ids.add(task.instanceId()));
        changes.rows()
                .deletedTasks()
                .forEach(id -> world.store.findTask(id).ifPresent(task -> ids.add(task.instanceId())));
        ids.remove(null);
        return ids;
    }

    /** Within one transaction, what instances do comes before a publish or a stop. */
    private void judge(String node, Changes changes, List<Snapshot> touched) {
        changes.rows()
                .outbox()
                .forEach(
                        row -> world.note(node + " commits " + row.stream().replace('\u0001', '#') + " " + row.body()));
        List<Transition> transitions = new ArrayList<>();
        for (Snapshot before : touched) {
            Snapshot after = Snapshot.read(world.store, before.id(), before);
            live.remove(after.id());
            if (after.isLive()) {
                live.put(after.id(), after);
            }
            ShapeCheck.check(world, after);
            if (after.row() == null) {
                world.note(node + " erases " + after.id());
                erasures.erased(before);
            } else {
                transitions.add(new Transition(
                        node, flow(after.flow()), before, after, HistoryCheck.entriesOf(changes, before, after)));
            }
        }
        transitions.forEach(this::judge);
        changes.rows().createdTasks().stream()
                .filter(task -> task.state().status() == TaskStatus.LOCKED)
                .forEach(task -> {
                    holds.leased(task);
                    throttles.leasedFreely(task);
                    world.totals.add(
                            "tasks leased to a worker with its answer", task.kind() == TaskKind.WORKER ? 1 : 0);
                });
        for (TaskRow task : throttles.committed(changes)) {
            holds.leased(task);
            priorities.leased(task);
        }
        events.check(changes, transitions);
        expectLateOutcomes(changes, transitions);
        applyToFlows(changes);
        broadcasts.check(changes);
        transactions.check(changes);
        batches.check(changes, transitions);
        RolloutCheck.check(world, this, changes);
        counters.check(changes, this);
        InboxCheck.check(world, this, changes, transitions);
    }

    private void judge(Transition transition) {
        starts.check(transition);
        if (transition.isStart()) {
            erasures.started(transition.after());
        }
        holds.check(transition);
        courses.check(transition);

        work.check(transition);
        throttles.check(transition);
        broadcasts.check(transition);
        TimerCheck.check(transition);
        HistoryCheck.check(transition);
        counters.add(transition);
        transition.history().forEach(entry -> sink.expect(transition.flow().key, transition.id(), entry));
        Coverage.count(world.totals, transition);
    }

    /** Those that are added to the history of an instance that has ended. */
    private void expectLateOutcomes(Changes changes, List<Transition> transitions) {
        for (OutboxRow row : changes.rows().outbox()) {
            if (!row.stream().startsWith(OutboxRow.FLOW_STREAMS)
                    && transitions.stream()
                            .noneMatch(transition -> transition.id().equals(row.stream()))) {
                Long last = lastLate.put(row.stream(), row.position());
                Promise.HISTORY.require(last == null || last < row.position(), "%s is not past %s", row, last);
                for (Transition.Entry entry : Transition.Entry.of(row)) {
                    work.checkLate(entry);
                    Promise.HISTORY.require(
                            entry.is("attempt.late") && !live.containsKey(row.stream()),
                            "%s belongs to no change of its instance",
                            row);
                    sink.expect(row.flow(), row.stream(), entry);
                    world.totals.count("outcomes recorded after the end");
                }
            }
        }
    }

    private void applyToFlows(Changes changes) {
        for (Document document : changes.rows().putDocuments()) {
            if (document.key().shelf() == Shelf.PROCESS_DEFINITIONS) {
                world.note("the store has " + document.body().replace("\\\"", "'"));
                flow(document.id().substring(0, document.id().indexOf('/')))
                        .add(StoredVersion.of(document), world.now());
            }
        }
        for (OutboxRow row : changes.rows().outbox()) {
            if (row.stream().startsWith(Names.flowStream(row.flow()))) {
                for (Transition.Entry event : Transition.Entry.of(row)) {
                    flow(row.flow()).apply(event, world.now());
                    holds.apply(row.flow(), event);
                    events.apply(row.flow(), event);
                    counters.apply(row.flow(), event);
                    sink.expect(row.flow(), null, event);
                    world.totals.count(("event: " + event.type() + " " + event.text("inFlight")).strip());
                }
            }
        }
    }
}
