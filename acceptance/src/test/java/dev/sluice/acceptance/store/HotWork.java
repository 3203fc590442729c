package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.FLOW;
import static dev.sluice.acceptance.store.Rows.QUEUE;
import static dev.sluice.acceptance.store.Rows.claim;
import static dev.sluice.acceptance.store.Rows.content;
import static dev.sluice.acceptance.store.Rows.creating;
import static dev.sluice.acceptance.store.Rows.finished;
import static dev.sluice.acceptance.store.Rows.head;
import static dev.sluice.acceptance.store.Rows.instance;
import static dev.sluice.acceptance.store.Rows.join;
import static dev.sluice.acceptance.store.Rows.locked;
import static dev.sluice.acceptance.store.Rows.pending;
import static dev.sluice.acceptance.store.Rows.set;
import static dev.sluice.acceptance.store.Rows.task;
import static dev.sluice.acceptance.store.Rows.unit;
import static dev.sluice.acceptance.store.Rows.update;

import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.row.IncidentRow;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.task.TaskUpdate;
import dev.sluice.internal.store.unit.BranchPull;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.InstanceChange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** What a busy engine asks of its store, and a backlog that none of it should have to look through. */
public final class HotWork {
    public static final int BACKLOG = 2_000;
    /** More than any one statement of {@link #run} needs, and far less than the backlog. */
    public static final int FEW_ROWS = 30;

    private HotWork() {}

    /** Instances of a stopped flow, newer than those of {@link #run}, each with one of everything. */
    public static void addBacklog(EngineRepository repository) {
        Rows.commit(
                repository,
                IntStream.range(0, BACKLOG)
                        .mapToObj(n -> "backlog" + n)
                        .map(id -> creating(new InstanceRow(
                                        id, "stopped", id, 200, null, head(InstanceStatus.ACTIVE, 1), "{}", Map.of()))
                                .history("[]")
                                .createTask(task("tp" + id, id, TaskState.of(TaskStatus.PENDING, 1))
                                        .with(content(1, "a stopped queue")))
                                .createTask(task("tl" + id, id, locked("k")))
                                .createTask(task("x" + id, id, TaskState.of(TaskStatus.WAITING, 1)))
                                .putIncident(new IncidentRow(id, "stopped", id, "ship", 1, null, "{}"))
                                .put(new Document(Shelf.INBOX.key("a/" + id), 1, 9_000L, "{}"))));
    }

    /** One instance from its start to its erasure, with every hot read on the way. */
    public static void run(EngineRepository repository) {
        Guard generation = new Guard.Generation(FLOW, 0);
        Rows.commit(
                repository,
                creating(instance("i"))
                        .guard(generation)
                        .createTask(pending("t1", 1))
                        .createTask(join("tj", 0))
                        .createTask(pending("x1", 1))
                        .putNext(Shelf.INBOX.key("b/1"), 0, 1L, "{}")
                        .raise(1, Fence.Side.SENDER)
                        .count("active", 1));
        TaskRow task = repository
                .findAndLockDueTasks(claim(TaskTable.EXECUTABLE, 0, 5, "k"))
                .getFirst();
        TaskRow external = repository
                .findAndLockDueTasks(claim(TaskTable.EXTERNAL, 0, 5, "k"))
                .getFirst();
        repository.renewLeases(List.of(task.lease(), external.lease()), 6_000);
        repository.releaseLeases(List.of(external.lease()), 1);
        Rows.commit(
                repository,
                update("i", set("a", "1"))
                        .guard(generation)
                        .guard(Guard.Task.of(task))
                        .deleteTask("t1")
                        .updateTask(new TaskUpdate("x1", content(2, QUEUE), null))
                        .pull(new BranchPull("tj", 0, true, 1))
                        .history("[]"));
        Rows.commit(
                repository,
                update("i")
                        .seen(head(InstanceStatus.ACTIVE, 2))
                        .guard(generation)
                        .guard(new Guard.Task("x1", 2, null, null))
                        .updateTask(new TaskUpdate("x1", content(3, QUEUE), null))
                        .history("[]"));
        read(repository);
        search(repository);
        Rows.commit(
                repository,
                unit().instance(new InstanceChange.Finish(finished("i", 4)))
                        .deleteTask("tj")
                        .deleteTask("x1")
                        .delete(Shelf.INBOX.key("b/1"))
                        .deleteAll(Shelf.INBOX.key("c/")),
                unit().instance(new InstanceChange.Erase("i")));
    }

    private static void read(EngineRepository repository) {
        repository.findInstances(InstanceTable.LIVE, List.of("i", "j"));
        repository.findSnapshots(List.of("i", "j"));
        repository.findTasks(List.of("tj", "x1", "t9"));
        repository.findTasksOfInstances(List.of("i", "j"));
        for (TaskTable table : TaskTable.values()) {
            repository.findQueueHeads(table);
            repository.findDueTasks(table, "a stopped queue", 1_000, 5);
            repository.countDueTasks(table, QUEUE, 1_000);
            repository.findExpiredLeases(table, 1_000, 5);
        }
        repository.findLongestWait(QUEUE);
        repository.findDocuments(Shelf.INBOX, List.of("b/1", "b/2"));
        repository.scanDocuments(Shelf.INBOX, "b/", null, 5);
        repository.scanDocuments(Shelf.INBOX, "a/", "a/backlog5", 5);
        repository.findExpiredDocuments(Shelf.INBOX, 1_000, 5);
        repository.findFence(1);
        for (Read<?> guarded :
                List.of(new Read.LongestWait(QUEUE), new Read.Sift(Shelf.INBOX.key("b/"), "", 5, Optional::of))) {
            Rows.answers(repository, new Read.FenceOf(1), guarded);
        }
        repository.findOutbox("i", 1, 5);
    }

    private static void search(EngineRepository repository) {
        InstanceFilter filter = new InstanceFilter();
        Position deep = new Position(200, "backlog5");
        repository.searchInstances(InstanceTable.LIVE, filter, null, 5);
        repository.searchInstances(InstanceTable.LIVE, filter, deep, 5);
        filter.flow = FLOW;
        repository.searchInstances(InstanceTable.LIVE, filter, null, 5);
        filter.flow = "stopped";
        filter.rolloutBelow = 1;
        repository.searchInstances(InstanceTable.LIVE, filter, deep, 5);
        filter.businessKey = "backlog1";
        repository.searchInstances(InstanceTable.LIVE, filter, null, 5);
    }
}
