package dev.sluice.internal.runtime.support;

import dev.sluice.internal.store.EngineRepository;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * The database's time, sampled now and then and carried on by this machine's monotonic clock. Leases, timers and events
 * thus go by one clock on all nodes, whatever the nodes' own say. It never goes back.
 */
public final class StoreClock implements LongSupplier {
    private static final long MILLISECOND = 1_000_000;
    private static final long SLOWEST_TRUSTED_NANOS = 20 * MILLISECOND;

    private record Sample(long millis, long atNanos, long roundTripNanos) {}

    private final EngineRepository store;
    private final AtomicLong latest = new AtomicLong();
    private volatile Sample sample;

    public StoreClock(EngineRepository store) {
        this.store = store;
        this.sample = Stream.generate(() -> sample(store))
                .limit(3)
                .min(Comparator.comparingLong(Sample::roundTripNanos))
                .orElseThrow();
    }

    public void resample() {
        Sample fresh = sample(store);
        if (fresh.roundTripNanos() <= Math.max(SLOWEST_TRUSTED_NANOS, 2 * sample.roundTripNanos())) {
            sample = fresh;
        }
    }

    @Override
    public long getAsLong() {
        Sample base = sample;
        long now = base.millis() + (System.nanoTime() - base.atNanos()) / MILLISECOND;
        long before = latest.get();
        return now <= before ? before : latest.accumulateAndGet(now, Math::max);
    }

    private static Sample sample(EngineRepository store) {
        long asked = System.nanoTime();
        long millis = store.currentTimeMillis();
        long roundTrip = System.nanoTime() - asked;
        return new Sample(millis, asked + roundTrip / 2, roundTrip);
    }
}
