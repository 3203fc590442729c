package dev.sluice.internal.store.unit;

import dev.sluice.internal.store.task.Claim;
import dev.sluice.internal.store.task.Lease;
import dev.sluice.internal.store.task.TaskRow;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** The write side: units of work, and leases. */
public interface CommandRepository {
    /** Applies each unit wholly or not at all, sharing transactions. Gives a result for each, in order; never throws. */
    List<CommitResult> commitWork(List<UnitOfWork> group);

    /** As {@link #commitWork(List)}, but a unit that clashes with another transaction soon fails with {@code CONTENTION}. */
    default List<CommitResult> commitPromptly(List<UnitOfWork> group) {
        return commitWork(group);
    }

    /** Tells which units are best grouped. */
    default Homes homes() {
        return Homes.ONE;
    }

    default CommitResult commitWork(UnitOfWork unit) {
        return commitWork(List.of(unit)).getFirst();
    }

    /**
     * Leases {@code PENDING} tasks of one queue that are due, oldest first, and gives them {@link Skim skimmed}. Takes
     * nothing unless the flow is at the claim's generation, which it guards as a unit of work would.
     */
    List<TaskRow> findAndLockDueTasks(Claim claim);

    /** Moves the expiry of those tasks that are still {@code LOCKED} under their token, and gives their ids. */
    Set<String> renewLeases(Collection<Lease> leases, long until);

    /** Makes those tasks that are still {@code LOCKED} under their token {@code PENDING} again, with no owner. */
    void releaseLeases(Collection<Lease> leases, long dueAt);

    /** Deletes up to {@code limit} rows of flows' own outbox streams from before that time, and gives their number. */
    int eraseFlowEvents(long before, int limit);

    /**
     * Returns once no unit or claim can still commit that is guarded by a flow generation already replaced. A commit
     * that raises a generation ends the same way; this is for whoever carries on after its node died in between.
     */
    default void awaitEarlierGenerations() {}
}
