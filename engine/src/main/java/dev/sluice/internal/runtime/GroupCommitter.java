package dev.sluice.internal.runtime;

import dev.sluice.internal.store.CommandRepository;
import dev.sluice.internal.store.CommitResult;
import dev.sluice.internal.store.StoreException;
import dev.sluice.internal.store.UnitOfWork;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Lets the units that wait at the same moment share a transaction. A writer takes whatever is queued and never waits for
 * more, so groups grow with the load and a lone unit goes at once.
 */
final class GroupCommitter implements Function<UnitOfWork, CommitResult>, AutoCloseable {
    private static final int LARGEST_GROUP = 512;
    private static final int MOST_WAITING = 8 * LARGEST_GROUP;
    private static final int MOST_ALONE = 4;
    private static final long LONGEST_WAIT_FOR_ROOM_SECONDS = 10;

    private record Waiting(UnitOfWork unit, CompletableFuture<CommitResult> result) {}

    private final CommandRepository store;
    private final BlockingQueue<Waiting> queue = new ArrayBlockingQueue<>(MOST_WAITING);
    private final List<Thread> writers = new ArrayList<>();
    private final Semaphore alone = new Semaphore(MOST_ALONE, true);
    private volatile boolean closed;

    GroupCommitter(CommandRepository store, int writerCount) {
        this.store = store;
        for (int i = 0; i < writerCount; i++) {
            writers.add(Thread.ofPlatform().daemon().name("sluice-commit-" + i).start(this::writeGroups));
        }
    }

    /** Returns once the unit is durable or has failed. An interrupt does not cut that short. */
    @Override
    public CommitResult apply(UnitOfWork unit) {
        Waiting waiting = new Waiting(unit, new CompletableFuture<>());
        try {
            if (!queue.offer(waiting) && !queue.offer(waiting, LONGEST_WAIT_FOR_ROOM_SECONDS, TimeUnit.SECONDS)) {
                return refusal("This node has more to write than its store takes");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return refusal("The thread was interrupted while it waited to write");
        }
        if (closed && queue.remove(waiting)) {
            return refusal("This node has been closed");
        }
        CommitResult result = waiting.result().join();
        boolean clashed = result instanceof CommitResult.Failed(StoreException failure)
                && failure.kind() == StoreException.Kind.CONTENTION;
        return clashed ? commitAlone(unit) : result;
    }

    /** Outwaits another transaction, such as a dead node's, on the caller's thread, where it holds up no group. */
    private CommitResult commitAlone(UnitOfWork unit) {
        try {
            if (!alone.tryAcquire(LONGEST_WAIT_FOR_ROOM_SECONDS, TimeUnit.SECONDS)) {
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
        closed = true;
        writers.forEach(Loop::awaitEnd);
    }

    private void writeGroups() {
        List<Waiting> group = new ArrayList<>();
        while (!closed || !queue.isEmpty()) {
            try {
                Waiting first = queue.poll(50, TimeUnit.MILLISECONDS);
                if (first != null) {
                    group.add(first);
                    queue.drainTo(group, LARGEST_GROUP - 1);
                    List<CommitResult> results = store.commitPromptly(
                            group.stream().map(Waiting::unit).toList());
                    for (int i = 0; i < group.size(); i++) {
                        group.get(i).result().complete(results.get(i));
                    }
                }
            } catch (InterruptedException | RuntimeException | Error e) {
                // Even out of memory, callers must get an answer and the next group a writer.
                CommitResult failed = new CommitResult.Failed(
                        new StoreException(StoreException.Kind.OUTCOME_UNKNOWN, "A commit broke off: " + e, e));
                group.forEach(waiting -> waiting.result().complete(failed));
            }
            group.clear();
        }
    }

    private static CommitResult refusal(String message) {
        return new CommitResult.Failed(new StoreException(StoreException.Kind.UNAVAILABLE, message, null));
    }
}
