package dev.sluice.testkit;

import dev.sluice.Handler;
import dev.sluice.TaskContext;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A handler that remembers its calls. */
public final class Stub {

    private final Handler behaviour;
    private final List<TaskContext> calls = new CopyOnWriteArrayList<>();

    Stub(Handler behaviour) {
        this.behaviour = behaviour;
    }

    /** One for each attempt so far, oldest first. */
    public List<TaskContext> calls() {
        return List.copyOf(calls);
    }

    @Nullable
    Object handle(TaskContext task) throws Exception {
        calls.add(task);
        return behaviour.handle(task);
    }
}
