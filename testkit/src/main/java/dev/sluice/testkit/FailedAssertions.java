package dev.sluice.testkit;

import dev.sluice.Handler;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings an assertion that fails in a handler to the test's thread. The engine would only try the step again. */
final class FailedAssertions {
    private final AtomicReference<@Nullable AssertionError> first = new AtomicReference<>();
    private volatile boolean thrown;

    Handler watching(Handler handler) {
        return task -> {
            try {
                return handler.handle(task);
            } catch (Exception | AssertionError e) {
                Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
                Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                        .takeWhile(seen::add)
                        .filter(AssertionError.class::isInstance)
                        .findFirst()
                        .ifPresent(failure -> first.compareAndSet(null, (AssertionError) failure));
                throw e;
            }
        };
    }

    /** Throws the first, once. */
    void check() {
        AssertionError failure = first.get();
        if (failure != null && !thrown) {
            thrown = true;
            throw failure;
        }
    }
}
