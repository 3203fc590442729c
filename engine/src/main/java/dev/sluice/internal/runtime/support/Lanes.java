package dev.sluice.internal.runtime.support;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;

/** Locks by name. They only spare a node from clashing with itself: correctness rests on the guards alone. */
public final class Lanes {
    /** A lane that is held. */
    public final class Held implements AutoCloseable {
        public final String name;
        /** Someone else was in it, so what was read before is likely stale. */
        public final boolean waited;

        private final Lane lane;

        private Held(String name, Lane lane, boolean waited) {
            this.name = name;
            this.lane = lane;
            this.waited = waited;
        }

        @Override
        public void close() {
            lane.lock.unlock();
            lanes.computeIfPresent(name, (key, used) -> --used.users == 0 ? null : used);
        }
    }

    private static final class Lane {
        final Lock lock;
        int users;

        Lane(Lock lock) {
            this.lock = lock;
        }
    }

    private final Map<String, Lane> lanes = new ConcurrentHashMap<>();
    private final Supplier<Lock> newLock;

    public Lanes(Supplier<Lock> newLock) {
        this.newLock = newLock;
    }

    public Held enter(String name) {
        boolean[] shared = {false};
        Lane lane = lanes.compute(name, (key, existing) -> {
            Lane used = existing == null ? new Lane(newLock.get()) : existing;
            shared[0] = used.users++ > 0;
            return used;
        });
        lane.lock.lock();
        return new Held(name, Objects.requireNonNull(lane), shared[0]);
    }

    public <T> T inside(String name, Supplier<T> work) {
        Held held = enter(name);
        try {
            return work.get();
        } finally {
            held.close();
        }
    }
}
