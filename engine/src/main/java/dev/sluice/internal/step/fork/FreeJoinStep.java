package dev.sluice.internal.step.fork;

import dev.sluice.internal.flow.Action;
import dev.sluice.internal.instance.Waiting;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.task.TaskKind;
import org.jspecify.annotations.Nullable;

/** A join that no fork names. The engine lets its paths go on. */
public record FreeJoinStep(
        boolean takesWhatCanCome, @Nullable Integer count, String next) implements Waiting, Action.FreeJoin {
    @Override
    public TaskKind kind() {
        return TaskKind.STEP;
    }

    @Override
    public String describe(Visit visit) {
        return takesWhatCanCome
                ? "Waiting for the other paths that can still come."
                : "Waiting for more paths to come.";
    }
}
