package dev.sluice.testkit;

import dev.sluice.Handler;
import dev.sluice.TaskContext;
import dev.sluice.internal.runtime.handler.RunningAttempt;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The calls of stubs that have yet to answer. */
final class SlowCalls {
    /**
     * One of them.
     *
     * @param attempt null for a worker's, which has no thread and no slot
     * @param limitAt when its time limit is passed
     */
    private record Call(Stub stub, long dueAt, @Nullable RunningAttempt attempt, long limitAt, Runnable answer) {
        boolean holdsSlot() {
            return attempt != null && attempt.millisLeft() > 0;
        }
    }

    private final ManualClock clock;
    private final List<Call> calls = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> testEnded = new CompletableFuture<>();

    SlowCalls(ManualClock clock) {
        this.clock = clock;
    }

    Handler handlerFor(Stub stub) {
        return task -> {
            long now = clock.millis();
            long dueAt = stub.called(task, now);
            if (dueAt > now) {
                hold(stub, task, dueAt);
            }
            return stub.work(task);
        };
    }

    void holdWorker(Stub stub, long dueAt, Runnable answer) {
        calls.add(new Call(stub, dueAt, null, Long.MAX_VALUE, answer));
    }

    /** How many of the node's slots they take. */
    int slots() {
        return (int) calls.stream().filter(Call::holdsSlot).count();
    }

    /** The times at which one answers or passes its limit. */
    LongStream times() {
        return calls.stream().flatMapToLong(call -> LongStream.of(call.dueAt(), call.limitAt()));
    }

    /** Lets the oldest that is due answer, and gives whether there was one. */
    boolean answerNextDue() {
        return answerOldest(call -> call.dueAt() <= clock.millis());
    }

    boolean answerNextOf(Stub stub) {
        return answerOldest(call -> call.stub().equals(stub));
    }

    /** Those that are left never do their work. */
    void abandon() {
        testEnded.completeExceptionally(new IllegalStateException("The test has ended"));
    }

    private boolean answerOldest(Predicate<Call> wanted) {
        Optional<Call> oldest = calls.stream().filter(wanted).findFirst();
        oldest.ifPresent(call -> {
            calls.remove(call);
            call.answer().run();
        });
        return oldest.isPresent();
    }

    /** It is deaf to interrupts, as a call that has reached a provider is. */
    private void hold(Stub stub, TaskContext task, long dueAt) {
        RunningAttempt attempt = RunningAttempt.of(task);
        if (attempt.isInline()) {
            throw new AssertionError("The step " + task.step()
                    + " runs inline, on the thread before it, so its stub can neither hang nor answer late");
        }
        Thread thread = Thread.currentThread();
        CompletableFuture<Void> released = new CompletableFuture<>();
        calls.add(new Call(stub, dueAt, attempt, attempt.limitByEngineClock(), () -> {
            released.complete(null);
            if (attempt.millisLeft() == 0) {
                // The node has forgotten it, and would be quiet before the late outcome is recorded.
                awaitEnd(thread);
            }
        }));
        CompletableFuture.anyOf(released, testEnded).join();
        Thread.interrupted();
    }

    private static void awaitEnd(Thread handler) {
        try {
            if (!handler.join(TestEngine.PATIENCE)) {
                throw new AssertionError("A stub that was told to answer is still blocked");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError("The test was interrupted", e);
        }
    }
}
