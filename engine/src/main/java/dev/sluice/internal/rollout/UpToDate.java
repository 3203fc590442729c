package dev.sluice.internal.rollout;

import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.instance.Broadcasts;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.StepContext;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.Optional;
import java.util.function.Function;

/** The way to a live instance. What is owed to it is committed first, and the decision is then made again. */
public final class UpToDate {
    private UpToDate() {}

    /**
     * Decides a change. An instance that is being cancelled, or that a rollout has yet to reach, has that done first: so
     * no timer fires at its old time, however far behind the rollout is. So too with the events that are still kept for
     * a wait that the change would end or hand a new one, and with the broadcasts that its waits are owed.
     */
    public static <T> Decision<T> change(Facts facts, InstanceRow row, Function<InstanceEdit, Decision<T>> change) {
        InstanceEdit edit = new InstanceEdit(facts, row);
        if (edit.status() == InstanceStatus.CANCELLING) {
            edit.history().leaveUnsigned();
            edit.end(InstanceStatus.CANCELLED, null);
            return new Decision.First<>(edit.build());
        }
        if (edit.rollout() < edit.flow().rollouts().size()) {
            edit.history().leaveUnsigned();
            new CatchUp(edit).run();
            return new Decision.First<>(edit.build());
        }
        Decision<T> decision = Broadcasts.deliverOldest(edit)
                .<Decision<T>>map(Decision.First::new)
                .orElseGet(() -> change.apply(edit));
        return edit.visits()
                .aheadOfKeptEvents()
                .<Decision<T>>map(behind -> new Decision.First<>(takeKept(facts, row, behind)))
                .orElse(decision);
    }

    /** The same for a step's decision about one of its visits. Empty if that has ended. */
    public static <T> Optional<Decision<T>> changeVisit(
            Facts facts, String instanceId, String visitId, Function<StepContext, Decision<T>> change) {
        Optional<InstanceRow> instance = facts.get(new Read.LiveInstance(instanceId));
        Optional<TaskRow> visit = facts.get(new Read.Task(visitId));
        return instance.flatMap(row -> visit.map(task -> change(
                facts,
                row,
                edit -> change.apply(new StepContext(edit, edit.visits().take(task))))));
    }

    private static UnitOfWork takeKept(Facts facts, InstanceRow row, TaskRow behind) {
        InstanceEdit edit = new InstanceEdit(facts, row);
        edit.history().leaveUnsigned();
        edit.inbox().takeKept(edit.visits().take(behind));
        edit.walk().run();
        return edit.build();
    }
}
