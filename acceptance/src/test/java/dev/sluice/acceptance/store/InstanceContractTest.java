package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.FLOW;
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
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.instance.InstanceHead;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceSnapshot;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.query.VariableFilter;
import dev.sluice.internal.store.row.IncidentRow;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.InstanceChange;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class InstanceContractTest extends StoreTest {
    private static final List<String> AWKWARD = List.of(
            "a.b", "$set", "$", "", "%", "%002e", "0", "a\0b", "\1\1", "\"'\\", "a b;--?", "_id", "é", "😀", "\uffff",
            "{a,b}", "NULL");

    @OnEveryStore
    void aSnapshotHasTheInstanceFromEitherTableWithItsOwnTasks(TestStore store) {
        open(store);
        InstanceRow live = instance("i", Map.of("a", "1"));
        commit(
                creating(live).createTask(join("t1", 1, 2)).createTask(pending("x1", 5)),
                creating(instance("other")).createTask(task("t2", "other", locked("k"))),
                creating(finished("done", 1)));

        List<InstanceSnapshot> found = repository.findSnapshots(List.of("i", "done", "i", "absent"));

        assertThat(found).extracting(InstanceSnapshot::row).containsExactlyInAnyOrder(live, finished("done", 1));
        assertThat(found).contains(new InstanceSnapshot(finished("done", 1), List.of()));
        assertThat(repository.findSnapshot("i").orElseThrow().tasks())
                .containsExactlyInAnyOrder(join("t1", 1, 2), pending("x1", 5));
        assertThat(repository.findSnapshots(List.of())).isEmpty();
    }

    @OnEveryStore
    void aSnapshotShowsNoCommitInPart(TestStore store) {
        open(store);
        IntFunction<String> taskAt = step -> (step % 2 == 0 ? "t" : "x") + step;
        commit(creating(instance("i", Map.of("step", "0"))).createTask(pending(taskAt.apply(0), 1)));

        CompletableFuture<Void> steps = CompletableFuture.runAsync(() -> IntStream.range(1, 200)
                .forEach(step -> commit(update("i", set("step", String.valueOf(step)))
                        .deleteTask(taskAt.apply(step - 1))
                        .createTask(pending(taskAt.apply(step), 1)))));
        do {
            InstanceSnapshot seen = repository.findSnapshot("i").orElseThrow();
            assertThat(seen.tasks())
                    .extracting(TaskRow::id)
                    .containsExactly(
                            taskAt.apply(Integer.parseInt(seen.row().variables().get("step"))));
        } while (!steps.isDone());
        steps.join();
    }

    @OnEveryStore
    void anInstanceComesBackAsItWasWritten(TestStore store) {
        open(store);
        InstanceRow row = new InstanceRow(
                "i",
                FLOW,
                "key",
                -5,
                null,
                new InstanceHead(InstanceStatus.PAUSED, 2, 3, 4L << 40, 5, 6, 7),
                "{\"b\": 1,  \"a\": 2}",
                Map.of(
                        "price",
                        "1.10",
                        "huge",
                        "1" + "0".repeat(400),
                        "nothing",
                        "null",
                        "text",
                        "\"\\u0000\"",
                        "order",
                        "{\"z\":1,\"a\":2}"));
        assertThat(attempt(creating(row))).isEqualTo(new CommitResult.Committed(row.head()));

        assertThat(repository.findInstances(InstanceTable.LIVE, List.of("i", "i", "other")))
                .containsExactly(row);
        assertThat(repository.findInstances(InstanceTable.LIVE, List.of())).isEmpty();
        assertThat(repository.findInstance(InstanceTable.FINISHED, "i")).isEmpty();
    }

    @OnEveryStore
    void anyTextCanBeAnIdAKeyOrAName(TestStore store) {
        open(store);
        for (String text : AWKWARD) {
            InstanceRow row = new InstanceRow(
                    text, text, text, 1, null, head(InstanceStatus.ACTIVE, 1), text, Map.of(text, "1", "kept", "0"));
            commit(creating(row), update(text, set(text, "\"$kept\"")));
            InstanceFilter filter = new InstanceFilter();
            filter.businessKey = text;
            filter.variables.add(new VariableFilter(text, "\"$kept\"", false));
            assertThat(repository.searchInstances(InstanceTable.LIVE, filter, null, 9))
                    .containsExactly(row.after(head(InstanceStatus.ACTIVE, 2), set(text, "\"$kept\"")));

            commit(update(text, new VariableDelta(Map.of(), Set.of(text))));
            assertThat(live(text).variables()).isEqualTo(Map.of("kept", "0"));
        }
        assertThat(repository.findInstances(InstanceTable.LIVE, AWKWARD))
                .extracting(InstanceRow::id)
                .containsExactlyInAnyOrderElementsOf(AWKWARD);
    }

    @OnEveryStore
    void aDeltaLeavesOtherVariablesAlone(TestStore store) {
        open(store);
        commit(creating(instance("i", Map.of("a", "1", "b", "2", "c", "3"))));
        commit(
                update("i", set("a", "null")),
                update("i", new VariableDelta(Map.of("d", "{}"), Set.of("b", "absent"))),
                update("i"));

        assertThat(live("i").variables()).isEqualTo(Map.of("a", "null", "c", "3", "d", "{}"));
        assertThat(live("i").head().revision()).isEqualTo(4);
    }

    @OnEveryStore
    void variablesUpToTheDefaultLimitFit(TestStore store) {
        open(store);
        String megabyte = '"' + "\\\"".repeat((1 << 19) - 4) + '"';
        Map<String, String> variables =
                IntStream.range(0, 8).boxed().collect(Collectors.toMap(n -> "v" + n, n -> megabyte));
        commit(creating(instance("i", variables)), update("i", set("v0", megabyte)));

        assertThat(live("i").variables().equals(variables)).isTrue();
    }

    @OnEveryStore
    void aFinishedInstanceMovesAndKeepsItsHistoryUntilItIsErased(TestStore store) {
        open(store);
        IncidentRow incident = new IncidentRow("n", FLOW, "i", "ship", 1, null, "{}");
        commit(
                creating(instance("i")).history("[1]"),
                update("i").history("[2]").putIncident(incident),
                creating(finished("j", 1)).history("[9]"));
        commit(unit().guard(new Guard.Revision(2))
                .instance(new InstanceChange.Finish(finished("i", 3)))
                .history("[3]"));

        assertThat(repository.findInstance(InstanceTable.LIVE, "i")).isEmpty();
        assertThat(repository.findInstance(InstanceTable.FINISHED, "i")).contains(finished("i", 3));
        assertThat(repository.findOutbox("i", 0, 9)).extracting(OutboxRow::body).containsExactly("[1]", "[2]", "[3]");
        assertThat(repository.findOutbox("i", 2, 1)).containsExactly(new OutboxRow("i", 2, FLOW, 1_000, "[2]"));
        assertThat(repository.findIncident("n")).contains(incident);
        assertThat(attempt(update("i"))).isEqualTo(new CommitResult.Conflict(null));

        commit(unit().instance(new InstanceChange.Erase("i")));
        assertThat(repository.findInstances(InstanceTable.FINISHED, List.of("i", "j")))
                .containsExactly(finished("j", 1));
        assertThat(repository.findOutbox("i", 0, 9)).isEmpty();
        assertThat(repository.findOutbox("j", 0, 9)).hasSize(1);
        assertThat(repository.findIncident("n")).isEmpty();
    }

    @OnEveryStore
    void aNumberMatchesWhateverZerosEndItsFraction(TestStore store) {
        open(store);
        Rows.commit(
                repository,
                Stream.of("250", "250.00", "2500", "25", "250.5", "250.50", "250.05", "\"250\"", "-250", "0", "0.0")
                        .map(json -> creating(instance(json, Map.of("n", json)))));

        assertThat(withNumber("250")).containsExactlyInAnyOrder("250", "250.00");
        assertThat(withNumber("250.5")).containsExactlyInAnyOrder("250.5", "250.50");
        assertThat(withNumber("0")).containsExactlyInAnyOrder("0", "0.0");
    }

    @OnEveryStore
    void searchesGoNewestFirstAndPageThroughEqualTimes(TestStore store) {
        open(store);
        InstanceRow newest =
                new InstanceRow("0", FLOW, null, 101, null, head(InstanceStatus.ACTIVE, 1), "{}", Map.of());
        commit(
                creating(instance("a")),
                creating(instance("😀")),
                creating(newest),
                creating(instance("B")),
                creating(instance("\uffff")));

        assertThat(repository.searchInstances(InstanceTable.LIVE, new InstanceFilter(), null, 2))
                .extracting(InstanceRow::id)
                .containsExactly("0", "😀");
        assertThat(repository.searchInstances(InstanceTable.LIVE, new InstanceFilter(), new Position(100, "😀"), 9))
                .extracting(InstanceRow::id)
                .containsExactly("\uffff", "a", "B");
    }

    private List<String> withNumber(String json) {
        InstanceFilter filter = new InstanceFilter();
        filter.variables.add(new VariableFilter("n", json, true));
        return repository.searchInstances(InstanceTable.LIVE, filter, null, 99).stream()
                .map(InstanceRow::id)
                .toList();
    }
}
