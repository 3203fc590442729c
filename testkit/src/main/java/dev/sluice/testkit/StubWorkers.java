package dev.sluice.testkit;

import dev.sluice.BusinessError;
import dev.sluice.Fetch;
import dev.sluice.FetchedTask;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.Tasks;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.runtime.Node;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Does the tasks of topics with stubs, on the test's thread. */
final class StubWorkers {
    private final Sluice sluice;
    private final SlowCalls slowCalls;
    private final Map<String, Stub> byTopic = new TreeMap<>();

    StubWorkers(Sluice sluice, SlowCalls slowCalls) {
        this.sluice = sluice;
        this.slowCalls = slowCalls;
    }

    void put(String topic, Stub stub) {
        byTopic.put(topic, stub);
    }

    /** Takes one task, and gives whether there was any. */
    boolean fetchNext() {
        for (Map.Entry<String, Stub> worker : byTopic.entrySet()) {
            List<FetchedTask> fetched = sluice.tasks().fetch(Fetch.of("stub", worker.getKey()));
            if (!fetched.isEmpty()) {
                begin(worker.getValue(), fetched.getFirst());
                return true;
            }
        }
        return false;
    }

    private void begin(Stub stub, FetchedTask task) {
        Node node = Internals.of(sluice).node();
        WorkerContext context = new WorkerContext(
                task,
                () -> node.store
                        .findTask(task.id())
                        .filter(row -> task.token().equals(row.state().token()))
                        .isEmpty());
        slowCalls.holdWorker(stub, stub.called(context, node.now()), () -> {
            try {
                answerOf(stub, task, context).accept(sluice.tasks());
            } catch (SluiceException e) {
                if (e.code() != SluiceException.Code.NOT_FOUND && e.code() != SluiceException.Code.LEASE_LOST) {
                    throw e;
                }
            }
        });
    }

    private static Consumer<Tasks> answerOf(Stub stub, FetchedTask task, WorkerContext context) {
        try {
            Map<String, @Nullable Object> variables = context.completion(stub.work(context));
            return tasks -> tasks.complete(task.id(), task.token(), variables);
        } catch (BusinessError e) {
            return tasks -> tasks.fail(task.id(), task.token(), e);
        } catch (Exception e) {
            return tasks -> tasks.fail(task.id(), task.token(), e.toString());
        }
    }
}
