package dev.sluice.internal.runtime.commit;

import dev.sluice.internal.runtime.support.Room;
import dev.sluice.internal.store.commit.Gathering;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The units that wait for a writer. No two writers get units of one instance, as they would clash in the store. A group has only
 * units of one home: that of the unit which has waited longest.
 */
final class CommitQueue {
    private static final int LARGEST_GROUP = 512;
    private static final int MOST_WAITING = 8 * LARGEST_GROUP;

    /** How long a small group waits for the one ahead of it. Two small ones side by side cost nearly twice as much as one. */
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(3);

    record Waiting(UnitOfWork unit, int home, long bytes, CompletableFuture<CommitResult> result) {
        Waiting(UnitOfWork unit, int home, CompletableFuture<CommitResult> result) {
            this(unit, home, unit.bytes(), result);
        }

        @Nullable
        String instanceId() {
            return unit.instance() == null ? null : unit.instance().id();
        }
    }

    enum Admission {
        QUEUED,
        FULL,
        CLOSED
    }

    private final Lock lock = new ReentrantLock();
    /** The writer that rested last is woken first: it and its connection's server process are still in the caches. */
    private final Deque<Condition> restingWriters = new ArrayDeque<>();

    private final Condition hasRoom = lock.newCondition();
    private final IdentityHashMap<List<Waiting>, Set<@Nullable String>> instancesByGroupBeingWritten =
            new IdentityHashMap<>();
    private List<Waiting> queued = new ArrayList<>();
    private boolean closed;
    private boolean isGathering;
    private boolean wasShared;
    private boolean isWatched;
    /** The group that was taken last, while it is being written. */
    private List<Waiting> ahead = List.of();

    private long aheadSince;

    Admission add(Waiting waiting, Duration patience) throws InterruptedException {
        lock.lock();
        try {
            long nanosLeft = patience.toNanos();
            while (!closed && queued.size() == MOST_WAITING) {
                if (nanosLeft <= 0) {
                    return Admission.FULL;
                }
                nanosLeft = hasRoom.awaitNanos(nanosLeft);
            }
            if (closed) {
                return Admission.CLOSED;
            }
            queued.add(waiting);
            wakeOneWriter();
            return Admission.QUEUED;
        } finally {
            lock.unlock();
        }
    }

    /** Takes back a writer's last group and waits for its next, which is empty only once the queue has closed. */
    List<Waiting> exchange(List<Waiting> written) {
        lock.lock();
        try {
            instancesByGroupBeingWritten.remove(written);
            if (!instancesByGroupBeingWritten.containsKey(ahead)) {
                ahead = List.of();
            }
            while (true) {
                long heldBack = heldBackNanos();
                List<Waiting> group = heldBack > 0 ? List.of() : gather();
                if (!group.isEmpty() || closed) {
                    return group;
                }
                rest(heldBack);
            }
        } finally {
            lock.unlock();
        }
    }

    void close() {
        lock.lock();
        try {
            closed = true;
            restingWriters.forEach(Condition::signal);
            hasRoom.signalAll();
        } finally {
            lock.unlock();
        }
    }

    /** One writer watches over units that are held back, in case the transaction ahead of them takes long. */
    @SuppressWarnings("WaitNotInLoop") // The loop is its caller's.
    private void rest(long heldBackNanos) {
        Condition woken = lock.newCondition();
        restingWriters.push(woken);
        if (heldBackNanos > 0 && !isWatched) {
            isWatched = true;
            try {
                var unused = woken.awaitNanos(heldBackNanos);
            } catch (InterruptedException e) {
                // A writer ends only with its queue.
            } finally {
                isWatched = false;
            }
        } else {
            woken.awaitUninterruptibly();
        }
        restingWriters.remove(woken);
    }

    /** Under a light load, when groups have one unit, nothing is held back. */
    private long heldBackNanos() {
        boolean mayWait = ahead.size() > 1
                && !closed
                && !queued.isEmpty()
                && queued.size() < Gathering.ENOUGH
                && isAllOfHome(ahead.getFirst().home());
        return mayWait ? aheadSince + PATIENCE_NANOS - System.nanoTime() : 0;
    }

    private boolean isAllOfHome(int home) {
        for (Waiting waiting : queued) {
            if (waiting.home() != home) {
                return false;
            }
        }
        return true;
    }

    /** One writer at a time lets its group grow, and the others leave the queue to it meanwhile. */
    private List<Waiting> gather() {
        if (isGathering && !closed) {
            return new ArrayList<>();
        }
        if (wasShared && !closed && !queued.isEmpty() && queued.size() < Gathering.ENOUGH) {
            isGathering = true;
            lock.unlock();
            try {
                Gathering.whileItGrows(this::size);
            } finally {
                lock.lock();
                isGathering = false;
            }
        }
        List<Waiting> group = takeFree();
        wasShared = group.isEmpty() ? wasShared : group.size() > 1;
        return group;
    }

    private int size() {
        lock.lock();
        try {
            return queued.size();
        } finally {
            lock.unlock();
        }
    }

    private void wakeOneWriter() {
        if (!restingWriters.isEmpty() && !isGathering && !(isWatched && heldBackNanos() > 0)) {
            restingWriters.pop().signal();
        }
    }

    /** It changes nothing until it has all the memory that it needs. */
    private List<Waiting> takeFree() {
        List<Waiting> group = new ArrayList<>();
        List<Waiting> left = new ArrayList<>();
        Set<@Nullable String> instances = new HashSet<>();
        long bytes = 0;
        boolean leavesOtherHomes = false;
        for (Waiting waiting : queued) {
            // Small units go along with large ones that are ahead of them.
            boolean fits =
                    group.size() < LARGEST_GROUP && (bytes < Batch.MOST_BYTES || waiting.bytes() <= Room.FREE_BYTES);
            boolean isElsewhere =
                    !group.isEmpty() && waiting.home() != group.getFirst().home();
            leavesOtherHomes |= isElsewhere;
            if (fits && !isElsewhere && !isBeingWritten(waiting.instanceId())) {
                bytes += waiting.bytes();
                group.add(waiting);
                instances.add(waiting.instanceId());
            } else {
                left.add(waiting);
            }
        }
        if (!group.isEmpty()) {
            instancesByGroupBeingWritten.put(group, instances);
            queued = left;
            ahead = group;
            aheadSince = System.nanoTime();
            hasRoom.signalAll();
        }
        if (leavesOtherHomes || group.size() == LARGEST_GROUP || bytes >= Batch.MOST_BYTES) {
            wakeOneWriter();
        }
        return group;
    }

    private boolean isBeingWritten(@Nullable String instanceId) {
        return instanceId != null
                && instancesByGroupBeingWritten.values().stream().anyMatch(ids -> ids.contains(instanceId));
    }
}
