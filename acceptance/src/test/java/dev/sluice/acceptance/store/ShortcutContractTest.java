package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.FLOW;
import static dev.sluice.acceptance.store.Rows.answers;
import static dev.sluice.acceptance.store.Rows.creating;
import static dev.sluice.acceptance.store.Rows.document;
import static dev.sluice.acceptance.store.Rows.instance;
import static dev.sluice.acceptance.store.Rows.task;
import static dev.sluice.acceptance.store.Rows.unit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.decision.UsableEvents;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.query.Shortcuts;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.task.TaskContent;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

class ShortcutContractTest extends StoreTest {
    private static final String LARGE = "\"" + "x".repeat(Skim.FEW.mostBytes()) + "\"";

    @OnEveryStore
    void eachAnswerIsWhatItsReadGivesAlsoWhenManyShareAQuery(TestStore store) {
        open(store);
        commit(
                waiting("small", "xsmall", "{}"),
                waiting("large", "xlarge", LARGE),
                waiting("timer", "ttimer", "{}"),
                unit().raise(7, Fence.Side.SENDER).put(document(Shelf.INBOX, "filled/1")),
                unit().raise(8, Fence.Side.WAITER).put(document(Shelf.INBOX, "empty0")));
        List<Read<?>> guarded = List.of(
                new Read.LongestWait("small"),
                new Read.LongestWait("large"),
                new Read.LongestWait("timer"),
                new Read.LongestWait("none"),
                kept("filled/"),
                kept("empty/"));

        List<Map<Read<?>, Object>> answered;
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            answered = IntStream.range(0, 180)
                    .mapToObj(n -> CompletableFuture.supplyAsync(
                            () -> answers(repository, new Read.FenceOf(6 + n % 5), guarded.get(n % guarded.size())),
                            threads))
                    .toList()
                    .stream()
                    .map(CompletableFuture::join)
                    .toList();
        }

        answered.stream()
                .distinct()
                .forEach(some -> some.forEach(
                        (read, answer) -> assertThat(answer).as("%s", read).isEqualTo(read.from(repository))));
        if (!repository.shortcuts().equals(Shortcuts.NONE)) {
            assertThat(answered.get(0)).containsKeys(new Read.LiveInstance("small"), new Read.Task("xsmall"));
            assertThat(answered.get(5)).containsKey(kept("empty/"));
        }
    }

    private static Read.Sift kept(String inbox) {
        return new Read.Sift(Shelf.INBOX.key(inbox), "", 5, UsableEvents.unexpired(0));
    }

    /** An instance whose visit waits at the queue of its own name. */
    private static UnitOfWork.Builder waiting(String id, String visitId, String variable) {
        TaskState waits = TaskState.of(TaskStatus.WAITING, 1);
        return creating(instance(id, Map.of("v", variable)))
                .createTask(task(visitId, id, waits))
                .createTask(new TaskRow(
                        "x" + id + "-event0",
                        TaskKind.SUBSCRIPTION,
                        FLOW,
                        id,
                        1,
                        waits,
                        new TaskContent(1, id, null, null, null, visitId),
                        null));
    }
}
