package dev.sluice.internal.runtime.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.store.unit.InstanceChange;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class WatchesTest {
    /** Each look commits a change. Were it not woken by those, this many looks would take it most of an hour. */
    @Test
    void aCommitOnThisNodeIsSeenWithNoPause() throws InterruptedException {
        Watches watches = new Watches();
        UnitOfWork change = UnitOfWork.builder("flow", 0)
                .instance(new InstanceChange.Erase("a"))
                .build();
        AtomicInteger looks = new AtomicInteger();
        BooleanSupplier condition = () -> {
            watches.committed(change);
            return looks.incrementAndGet() == 10_000;
        };

        assertThat(watches.await("a", any -> true, condition, TimeUnit.MINUTES.toNanos(1)))
                .isTrue();
    }
}
