package dev.sluice.internal.runtime.support;

import dev.sluice.SluiceException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A part of the heap, lent to work that holds large data while it waits for something. Nobody knows a row's size before
 * reading it, so work reads first and then asks. If there is no room, it lets go of all it has, waits, and reads again.
 * So nobody waits while holding room, and there can be no deadlock.
 *
 * <p>Owners, mostly flows, take turns. Beyond three eighths the room is rationed, so that work that hangs on to it leaves
 * enough for the others, however large.
 */
public final class Room {
    /** Work with no more than this needs no room, and so never waits behind large work. */
    public static final long FREE_BYTES = 16 << 10;

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final long capacity;
    /** Anything larger counts as this, so no two such are ever held at once. */
    private final long largest;

    private final Lock lock = new ReentrantLock();
    private final Map<String, Long> heldByOwner = new HashMap<>();
    /** The owner that was served longest ago comes first. */
    private final SequencedMap<String, Deque<Waiter>> waiting = new LinkedHashMap<>();

    private long used;

    private record Waiter(Hold hold, long bytes, Condition granted) {}

    Room(long capacity) {
        this.capacity = capacity;
        this.largest = capacity / 8 * 5;
    }

    /** Holds nothing yet. */
    public Hold hold() {
        return new Hold();
    }

    /** What one piece of work holds. */
    public final class Hold implements AutoCloseable {
        private String owner = "";
        private volatile long held;
        private volatile boolean closed;

        /** Grows to so many bytes in all if that needs no wait, and gives whether they are covered. */
        public boolean tryCover(String wantedBy, long bytes) {
            long wanted = Math.min(bytes, largest);
            if (bytes <= FREE_BYTES || wanted <= held) {
                return true;
            }
            lock.lock();
            try {
                if (held == 0) {
                    owner = wantedBy;
                }
                boolean covered = (held > 0 || waiting.isEmpty()) && fits(this, wanted);
                if (covered) {
                    resize(this, wanted);
                }
                return covered;
            } finally {
                lock.unlock();
            }
        }

        /** Gives back what it holds, and waits for so many bytes. The caller must have let go of its data. */
        public void await(String wantedBy, long bytes) {
            Waiter waiter = new Waiter(this, Math.min(bytes, largest), lock.newCondition());
            lock.lock();
            try {
                resize(this, 0);
                owner = wantedBy;
                waiting.computeIfAbsent(owner, none -> new ArrayDeque<>()).add(waiter);
                grant();
                for (long left = PATIENCE.toNanos();
                        held == 0;
                        left = waiter.granted().awaitNanos(left)) {
                    if (left <= 0 || closed) {
                        throw giveUp(waiter, "This node has no room for more large data just now");
                    }
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw giveUp(waiter, "The thread was interrupted while it waited for room");
            } finally {
                lock.unlock();
            }
        }

        /** For work that has yet to get its data, and so nothing to let go of. */
        public void cover(String wantedBy, long bytes) {
            if (!tryCover(wantedBy, bytes)) {
                await(wantedBy, bytes);
            }
        }

        /** Gets something that it then covers. {@code get} is called again after each wait. */
        public <T> T fit(String wantedBy, Supplier<T> get, ToLongFunction<T> bytesOf) {
            return fit(wantedBy, get, bytesOf, () -> {});
        }

        /** The same, for a caller that has more to let go of before a wait. */
        public <T> T fit(String wantedBy, Supplier<T> get, ToLongFunction<T> bytesOf, Runnable letGo) {
            while (true) {
                // A local variable could keep it from being collected during the wait.
                List<T> got = new ArrayList<>(List.of(get.get()));
                long bytes = bytesOf.applyAsLong(got.getFirst());
                if (tryCover(wantedBy, bytes)) {
                    return got.getFirst();
                }
                got.clear();
                letGo.run();
                await(wantedBy, bytes);
            }
        }

        public boolean isEmpty() {
            return held == 0;
        }

        /** Any thread may call it. From then on it holds nothing, whatever it is asked. */
        @Override
        public void close() {
            closed = true;
            release();
        }

        public void release() {
            if (held > 0) {
                lock.lock();
                try {
                    resize(this, 0);
                    grant();
                } finally {
                    lock.unlock();
                }
            }
        }
    }

    private boolean fits(Hold hold, long bytes) {
        long usedAfter = used - hold.held + bytes;
        return holdsMore(hold) ? usedAfter <= capacity - largest || isWithinRation(hold, bytes) : usedAfter <= capacity;
    }

    /** Whether its owner would have no more than a quarter of what is then left. */
    private boolean isWithinRation(Hold hold, long bytes) {
        long more = bytes - hold.held;
        return 4 * (heldByOwner.getOrDefault(hold.owner, 0L) + more) <= capacity - used - more;
    }

    private boolean holdsMore(Hold hold) {
        return heldByOwner.getOrDefault(hold.owner, 0L) > hold.held;
    }

    private void resize(Hold hold, long bytes) {
        long before = hold.held;
        hold.held = bytes;
        // Read after that write, as close writes before it reads: one of the two sees the other.
        if (hold.closed) {
            hold.held = 0;
        }
        long more = hold.held - before;
        used += more;
        heldByOwner.compute(
                hold.owner,
                (owner, sum) -> (sum == null ? 0 : sum) + more == 0 ? null : (sum == null ? 0 : sum) + more);
    }

    private void grant() {
        for (Waiter next = nextThatFits(); next != null; next = nextThatFits()) {
            Deque<Waiter> line = Objects.requireNonNull(waiting.remove(next.hold().owner));
            line.removeFirst();
            if (!line.isEmpty()) {
                waiting.put(next.hold().owner, line);
            }
            resize(next.hold(), next.bytes());
            next.granted().signal();
        }
    }

    /** Beyond its ration, an owner does not pass one that holds nothing, or something very large might never fit. */
    private @Nullable Waiter nextThatFits() {
        boolean oneHasNothing = false;
        for (Deque<Waiter> line : waiting.values()) {
            Waiter first = line.getFirst();
            boolean holds = holdsMore(first.hold());
            if ((!holds || !oneHasNothing || isWithinRation(first.hold(), first.bytes()))
                    && fits(first.hold(), first.bytes())) {
                return first;
            }
            oneHasNothing |= !holds;
        }
        return null;
    }

    private SluiceException giveUp(Waiter waiter, String reason) {
        waiting.computeIfPresent(waiter.hold().owner, (owner, line) -> {
            line.remove(waiter);
            return line.isEmpty() ? null : line;
        });
        grant();
        return new SluiceException(SluiceException.Code.UNAVAILABLE, reason);
    }
}
