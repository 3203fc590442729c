package dev.sluice.testkit;

import dev.sluice.Handler;
import dev.sluice.TaskContext;
import dev.sluice.internal.expression.Span;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A handler or a worker that remembers its calls, and can be told to misbehave. Tell it before the step is reached. */
public final class Stub {
    private final TestEngine engine;
    private final Handler behaviour;
    private final List<TaskContext> calls = new CopyOnWriteArrayList<>();
    private final AtomicInteger failuresLeft = new AtomicInteger();
    private volatile long delayMillis;

    Stub(TestEngine engine, Handler behaviour) {
        this.engine = engine;
        this.behaviour = behaviour;
    }

    /** One for each attempt so far, oldest first. */
    public List<TaskContext> calls() {
        return List.copyOf(calls);
    }

    /** Has the next attempts fail, as an exception would. */
    public Stub failNext(int attempts) {
        if (attempts < 0) {
            throw new IllegalArgumentException("The number of attempts cannot be negative, as " + attempts + " is");
        }
        failuresLeft.set(attempts);
        return this;
    }

    /** Has each call from now on take that long by the test's clock, such as {@code 10s}. It does its work at the end. */
    public Stub answerAfter(String duration) {
        delayMillis = Span.parse(duration).toDuration().toMillis();
        return this;
    }

    /** Has calls from now on hang until {@link #answer}. The test goes on meanwhile, and may move the clock. */
    public Stub hang() {
        delayMillis = Long.MAX_VALUE;
        return this;
    }

    /** Has the calls that hang or take their time answer now, oldest first and however late, and later ones at once. */
    public Stub answer() {
        delayMillis = 0;
        engine.answerCallsOf(this);
        return this;
    }

    /** Notes a call, and gives the time at which it is to answer. */
    long called(TaskContext task, long now) {
        calls.add(task);
        long delay = delayMillis;
        return delay > Long.MAX_VALUE - now ? Long.MAX_VALUE : now + delay;
    }

    @Nullable
    Object work(TaskContext task) throws Exception {
        if (failuresLeft.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
            throw new IllegalStateException("The stub was told to fail");
        }
        return behaviour.handle(task);
    }
}
