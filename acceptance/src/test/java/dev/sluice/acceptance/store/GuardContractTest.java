package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.FLOW;
import static dev.sluice.acceptance.store.Rows.assertCommitted;
import static dev.sluice.acceptance.store.Rows.creating;
import static dev.sluice.acceptance.store.Rows.document;
import static dev.sluice.acceptance.store.Rows.instance;
import static dev.sluice.acceptance.store.Rows.locked;
import static dev.sluice.acceptance.store.Rows.pause;
import static dev.sluice.acceptance.store.Rows.pending;
import static dev.sluice.acceptance.store.Rows.raiseGeneration;
import static dev.sluice.acceptance.store.Rows.set;
import static dev.sluice.acceptance.store.Rows.task;
import static dev.sluice.acceptance.store.Rows.update;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class GuardContractTest extends StoreTest {
    private static final DocumentKey DRAFT = Shelf.DRAFTS.key("d");

    @OnEveryStore
    void aFailedGuardAppliesNothingAndSparesItsNeighbour(TestStore store) {
        open(store);
        commit(creating(instance("i")).createTask(task("t1", "i", locked("k"))).put(document(Shelf.DRAFTS, "d")));
        List<Guard> failing = List.of(
                new Guard.Task("t1", 1, "old", null),
                new Guard.Task("t1", 1, null, null),
                new Guard.Task("t1", 2, "k", null),
                new Guard.Task("t1", 1, "k", 4_999L),
                new Guard.Task("x1", 1, null, null),
                new Guard.Epoch(1),
                new Guard.Revision(2),
                new Guard.Generation(FLOW, 1),
                new Guard.DocumentRevision(DRAFT, Document.ABSENT),
                new Guard.DocumentRevision(DRAFT, 2),
                new Guard.FenceCount(3, Fence.Side.SENDER, 1));

        for (Guard guard : failing) {
            List<CommitResult> results = repository.commitWork(List.of(
                    everything().guard(guard).build(),
                    creating(instance(guard.toString())).build()));
            assertThat(results.get(0)).isEqualTo(new CommitResult.Conflict(guard));
            assertCommitted(results.get(1));
        }
        assertThat(live("i")).isEqualTo(instance("i"));
        assertThat(repository.findTasksOfInstances(List.of("i")))
                .extracting(TaskRow::id)
                .containsExactly("t1");
        assertThat(repository.findOutbox("i", 0, 9)).isEmpty();
        assertThat(repository.findFence(3)).isEqualTo(new Fence(3, 0, 0));

        commit(everything()
                .guard(new Guard.Task("t1", 1, "k", 5_000L))
                .guard(new Guard.Epoch(0))
                .guard(new Guard.Revision(1))
                .guard(new Guard.Generation(FLOW, 0))
                .guard(new Guard.DocumentRevision(DRAFT, 1))
                .guard(new Guard.FenceCount(3, Fence.Side.SENDER, 0)));
        assertThat(repository.findTasksOfInstances(List.of("i")))
                .extracting(TaskRow::id)
                .containsExactly("t2");
        assertThat(repository.findFence(3)).isEqualTo(new Fence(3, 0, 1));
    }

    @OnEveryStore
    void unitsOfOneGroupSeeEachOtherInOrder(TestStore store) {
        open(store);
        Guard epoch = new Guard.Epoch(0);
        Guard generation = new Guard.Generation(FLOW, 0);
        List<CommitResult> results = repository.commitWork(Stream.of(
                        creating(instance("i")),
                        pause("i"),
                        update("i").guard(epoch),
                        raiseGeneration(0),
                        creating(instance("j")).guard(generation))
                .map(UnitOfWork.Builder::build)
                .toList());

        assertThat(List.of(results.get(0), results.get(1), results.get(3))).allSatisfy(Rows::assertCommitted);
        assertThat(results.get(2)).isEqualTo(new CommitResult.Conflict(epoch));
        assertThat(results.get(4)).isEqualTo(new CommitResult.Conflict(generation));
    }

    @OnEveryStore
    void aLargeGroupCommitsWhole(TestStore store) {
        open(store);
        List<String> ids = IntStream.range(0, 500).mapToObj(n -> "i" + n).toList();
        Rows.commit(
                repository,
                ids.stream().map(id -> creating(instance(id)).createTask(task("t1" + id, id, locked("k")))));
        Rows.commit(
                repository,
                ids.stream()
                        .map(id -> update(id, set("id", '"' + id + '"'))
                                .guard(new Guard.Task("t1" + id, 1, "k", null))
                                .deleteTask("t1" + id)
                                .createTask(task("t2" + id, id, locked("k")))
                                .history("[]")));

        assertThat(repository.findInstances(InstanceTable.LIVE, ids))
                .hasSize(500)
                .allMatch(row -> row.variables().equals(Map.of("id", '"' + row.id() + '"')));
        assertThat(repository.findTasksOfInstances(ids))
                .hasSize(500)
                .allMatch(task -> task.id().equals("t2" + task.instanceId()));
    }

    private static UnitOfWork.Builder everything() {
        return update("i", set("a", "1"))
                .deleteTask("t1")
                .createTask(pending("t2", 1))
                .history("[]")
                .delete(DRAFT)
                .raise(3, Fence.Side.WAITER);
    }
}
