package dev.sluice.internal.runtime.commit;

import dev.sluice.internal.runtime.commit.CommitQueue.Admission;
import dev.sluice.internal.runtime.commit.CommitQueue.Waiting;
import dev.sluice.internal.runtime.support.Lanes;
import dev.sluice.internal.runtime.support.Loop;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.unit.CommandRepository;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.Homes;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/**
 * Lets the units that wait at the same moment share a transaction. A writer takes whatever has queued up behind the
 * last group, so groups grow with the load and a lone unit goes at once.
 */
public final class GroupCommitter implements Function<UnitOfWork, CommitResult>, AutoCloseable {

    private static final int MOST_ALONE = 4;
    private static final Duration LONGEST_WAIT_FOR_ROOM = Duration.ofSeconds(10);

    private final CommandRepository store;
    private final Homes homes;
    private final CommitQueue queue = new CommitQueue();
    private final List<Thread> writers = new ArrayList<>();
    private final Lanes instancesAlone = new Lanes(ReentrantLock::new);
    private final Semaphore alone = new Semaphore(MOST_ALONE, true);

    public GroupCommitter(CommandRepository store, int writerCount) {
        this.store = store;
        this.homes = store.homes();
        for (int i = 0; i < writerCount; i++) {
            writers.add(Thread.ofPlatform().daemon().name("sluice-commit-" + i).start(this::writeGroups));
        }
    }

    /** Returns once the unit is durable or has failed. An interrupt does not cut that short. */
    @Override
    public CommitResult apply(UnitOfWork unit) {
        Waiting waiting = new Waiting(unit, homes.of(unit), new CompletableFuture<>());
        try {
            Admission admission = queue.add(waiting, LONGEST_WAIT_FOR_ROOM);
            if (admission != Admission.QUEUED) {
                return refusal(
                        admission == Admission.FULL
                                ? "This node has more to write than its store takes"
                                : "This node has been closed");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return refusal("The thread was interrupted while it waited to write");
        }

        CommitResult result = waiting.result().join();
        boolean clashed = result instanceof CommitResult.Failed(StoreException failure)
                && failure.kind() == StoreException.Kind.CONTENTION;
        if (!clashed) {
            return result;
        }
        // The branches of one instance must not take all the turns.
        String instance = waiting.instanceId();
        return instance == null ? commitAlone(unit) : instancesAlone.inside(instance, () -> commitAlone(unit));
    }

    /** Outwaits another transaction, such as a dead node's, on the caller's thread, where it holds up no group. */
    private CommitResult commitAlone(UnitOfWork unit) {
        try {
            if (!alone.tryAcquire(LONGEST_WAIT_FOR_ROOM.toSeconds(), TimeUnit.SECONDS)) {
                return refusal("Too many changes are waiting for another node's transaction to end");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return refusal("The thread was interrupted while it waited to write");
        }
        try {
            return store.commitWork(unit);
        } finally {
            alone.release();
        }
    }

    /** Writes what is queued, and no more. */
    @Override
    public void close() {
        queue.close();
        writers.forEach(Loop::awaitEnd);
    }

    private void writeGroups() {
        for (List<Waiting> group = next(List.of()); !group.isEmpty(); group = next(group)) {
            write(group);
        }
    }

    private List<Waiting> next(List<Waiting> written) {
        while (true) {
            try {
                return queue.exchange(written);
            } catch (OutOfMemoryError e) {
                // Without its writer, the node would never commit again.
                LockSupport.parkNanos(10_000_000);
            }
        }
    }

    private void write(List<Waiting> group) {
        try {
            List<CommitResult> results =
                    store.commitPromptly(group.stream().map(Waiting::unit).toList());
            for (int i = 0; i < group.size(); i++) {
                group.get(i).result().complete(results.get(i));
            }
        } catch (RuntimeException | Error e) {
            // Even out of memory, callers must get an answer and the next group a writer.
            CommitResult failed = new CommitResult.Failed(
                    new StoreException(StoreException.Kind.OUTCOME_UNKNOWN, "A commit broke off: " + e, e));
            group.forEach(waiting -> waiting.result().complete(failed));
        }
    }

    private static CommitResult refusal(String message) {
        return new CommitResult.Failed(new StoreException(StoreException.Kind.UNAVAILABLE, message, null));
    }
}
