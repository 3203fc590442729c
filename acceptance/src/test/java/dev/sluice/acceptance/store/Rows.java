package dev.sluice.acceptance.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.instance.InstanceHead;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.Branches;
import dev.sluice.internal.store.task.Claim;
import dev.sluice.internal.store.task.TaskContent;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.InstanceChange;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Rows and units for the store tests. */
public final class Rows {
    public static final String FLOW = "orders";
    public static final String QUEUE = "orders/ship";

    private Rows() {}

    public static UnitOfWork.Builder unit() {
        return UnitOfWork.builder(FLOW, 1_000);
    }

    /** Commits the units as one group, and insists that all are applied. */
    public static void commit(EngineRepository repository, UnitOfWork.Builder... units) {
        commit(repository, Arrays.stream(units));
    }

    public static void commit(EngineRepository repository, Stream<UnitOfWork.Builder> units) {
        assertThat(repository.commitWork(units.map(UnitOfWork.Builder::build).toList()))
                .allSatisfy(Rows::assertCommitted);
    }

    public static void assertCommitted(CommitResult result) {
        if (result instanceof CommitResult.Failed failed) {
            throw new AssertionError("The commit failed", failed.cause());
        }
        assertThat(result).isInstanceOf(CommitResult.Committed.class);
    }

    public static InstanceHead head(InstanceStatus status, long revision) {
        return new InstanceHead(status, 1, 0, 0, revision, 1, 0);
    }

    public static InstanceRow instance(String id) {
        return instance(id, Map.of());
    }

    public static InstanceRow instance(String id, Map<String, String> variables) {
        return new InstanceRow(id, FLOW, null, 100, null, head(InstanceStatus.ACTIVE, 1), "{}", variables);
    }

    public static InstanceRow finished(String id, long revision) {
        return instance(id)
                .after(head(InstanceStatus.COMPLETED, revision), VariableDelta.NONE)
                .endedAt(900);
    }

    public static UnitOfWork.Builder creating(InstanceRow row) {
        return unit().instance(new InstanceChange.Create(row));
    }

    public static UnitOfWork.Builder update(String id) {
        return update(id, VariableDelta.NONE);
    }

    public static UnitOfWork.Builder update(String id, VariableDelta variables) {
        return unit().instance(new InstanceChange.Update(id, null, 0, 0, variables));
    }

    public static UnitOfWork.Builder pause(String id) {
        return unit().instance(new InstanceChange.Update(
                id, new InstanceChange.Shift(InstanceStatus.PAUSED, 1, 0), 0, 0, VariableDelta.NONE));
    }

    public static UnitOfWork.Builder raiseGeneration(long seen) {
        return unit().putNext(Shelf.FLOW_STATES.key(FLOW), seen, null, "{}");
    }

    public static VariableDelta set(String name, String json) {
        return new VariableDelta(Map.of(name, json), Set.of());
    }

    public static TaskContent content(long revision, String queue) {
        return new TaskContent(revision, queue, "ship", null, null, "{}");
    }

    /** A worker's task if the id is an external one, and a handler's otherwise. */
    public static TaskRow task(String id, String instanceId, TaskState state) {
        TaskKind kind = TaskTable.of(id) == TaskTable.EXTERNAL ? TaskKind.WORKER : TaskKind.HANDLER;
        return new TaskRow(id, kind, FLOW, instanceId, 100, state, content(1, QUEUE), null);
    }

    public static TaskRow pending(String id, long dueAt) {
        return task(id, "i", TaskState.of(TaskStatus.PENDING, dueAt));
    }

    public static TaskRow join(String id, Integer... branches) {
        return new TaskRow(
                id,
                TaskKind.JOIN,
                FLOW,
                "i",
                100,
                TaskState.of(TaskStatus.AWAITING_BRANCHES, 0),
                content(1, QUEUE),
                new Branches(List.of(branches), false));
    }

    public static TaskState locked(String token) {
        return TaskState.locked(5_000, token, "node");
    }

    public static Claim claim(TaskTable table, long generation, int limit, String token) {
        return new Claim(table, FLOW, generation, QUEUE, 1_000, limit, locked(token));
    }

    public static Document document(Shelf shelf, String id) {
        return new Document(shelf.key(id), 1, null, "{}");
    }

    /** What the store's shortcut gives for the reads. */
    public static Map<Read<?>, Object> answers(EngineRepository repository, Read<?>... reads) {
        Map<Read<?>, Object> answers = new HashMap<>();
        repository.shortcuts().answer(List.of(reads), answers::put);
        return answers;
    }
}
