package dev.sluice.internal.runtime.handler;

import dev.sluice.TaskContext;
import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.store.task.Lease;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a handler on this node: how long it has left, and whether its step still wants it. */
public final class RunningAttempt {
    private static final long HTTP_TIME_LIMIT_MILLIS = 30_000;

    final Assignment assignment;
    final @Nullable Lease lease;
    final StepWrites writes;
    final @Nullable Long limitMillis;

    private final NodeBase node;
    private final Cancellations cancellations;
    private final long beganAt;
    private final long beganAtRealTime = System.currentTimeMillis();

    private boolean goesByRealTime;
    private boolean hasRunOut;
    private boolean isWatched;
    private volatile boolean isKnownCancelled;

    /** Set while the handler runs. */
    private volatile @Nullable Thread thread;

    /** {@code lease} is null for an inline step. */
    RunningAttempt(
            NodeBase node,
            Cancellations cancellations,
            Assignment assignment,
            @Nullable Lease lease,
            StepWrites writes) {
        this.writes = writes;
        this.node = node;
        this.cancellations = cancellations;
        this.assignment = assignment;
        this.lease = lease;
        this.limitMillis = assignment.timeLimitMillis() == null && assignment.channel() == null
                ? Long.valueOf(HTTP_TIME_LIMIT_MILLIS)
                : assignment.timeLimitMillis();
        this.beganAt = node.now();
        this.goesByRealTime = node.settings.timeLimitsGoByRealTime;
    }

    /** For the test kit, as are the other public methods. */
    public static RunningAttempt of(TaskContext task) {
        return ((HandlerContext) task).attempt;
    }

    public boolean isInline() {
        return lease == null;
    }

    /** Has the time limit go by the engine's clock, and gives when it is passed. */
    public synchronized long limitByEngineClock() {
        goesByRealTime = false;
        return limitMillis == null ? Long.MAX_VALUE : beganAt + limitMillis;
    }

    /** Zero once the time limit has been passed. */
    public synchronized long millisLeft() {
        long passed = goesByRealTime ? System.currentTimeMillis() - beganAtRealTime : node.now() - beganAt;
        long left = limitMillis == null ? Long.MAX_VALUE : limitMillis - passed;
        hasRunOut |= left <= 0;
        return hasRunOut ? 0 : left;
    }

    /** It stays true once it has been, as an interrupted thread may not get to ask the store. */
    boolean isCancelled() {
        if (!isKnownCancelled && cancellations.isCancelled(assignment.instanceId(), lease)) {
            giveUp();
        }
        return isKnownCancelled;
    }

    void giveUp() {
        isKnownCancelled = true;
    }

    /** Runs the handler on this thread. No interrupt that it has asked for comes after that. */
    Outcome run(Supplier<Outcome> handler) {
        thread = Thread.currentThread();
        try {
            return handler.get();
        } finally {
            synchronized (this) {
                thread = null;
            }
        }
    }

    synchronized void interruptWhenCancelled() {
        if (!isWatched) {
            isWatched = true;
            Thread.ofVirtual().name("sluice-cancellation").start(this::watch);
        }
    }

    private void watch() {
        try {
            node.watches.await(
                    assignment.instanceId(), any -> true, () -> thread == null || isCancelled(), Long.MAX_VALUE);
        } catch (InterruptedException e) {
            return;
        }
        synchronized (this) {
            Optional.ofNullable(thread).ifPresent(Thread::interrupt);
        }
    }
}
