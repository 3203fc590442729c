package dev.sluice.internal.store.memory;

import dev.sluice.internal.store.StoreSource;
import dev.sluice.internal.store.row.SchemaVersion;
import dev.sluice.internal.store.row.StoreFormat;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;

/** A database in memory. It outlives the repositories opened on it, and any number of them may share it. */
public final class MemoryStore implements StoreSource {
    private record Listener(MemoryRepository owner, Runnable action) {}

    private final InstantSource clock;
    private final ReadWriteLock lock = new ReentrantReadWriteLock();
    private final Tables tables = new Tables();
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();
    private volatile SchemaVersion schema = SchemaVersion.NEWEST;

    public MemoryStore() {
        this(InstantSource.system());
    }

    public MemoryStore(InstantSource clock) {
        this.clock = clock;
    }

    /** A store that an earlier release may still be using, for tests of what must wait for the upgrade. */
    public static MemoryStore at(StoreFormat format) {
        MemoryStore store = new MemoryStore();
        store.schema = new SchemaVersion(SchemaVersion.NEWEST.applied(), format.number(), format.release());
        return store;
    }

    @Override
    public MemoryRepository open() {
        return new MemoryRepository(this);
    }

    SchemaVersion schema() {
        return schema;
    }

    void finishUpgrade() {
        schema = SchemaVersion.NEWEST;
    }

    long currentTimeMillis() {
        return clock.millis();
    }

    <T> T read(Function<Tables, T> query) {
        lock.readLock().lock();
        try {
            return query.apply(tables);
        } finally {
            lock.readLock().unlock();
        }
    }

    <T> T write(Function<Tables, T> change) {
        lock.writeLock().lock();
        try {
            return change.apply(tables);
        } finally {
            lock.writeLock().unlock();
        }
    }

    void listen(MemoryRepository owner, Runnable action) {
        listeners.add(new Listener(owner, action));
    }

    void stopListening(MemoryRepository owner) {
        listeners.removeIf(listener -> listener.owner().equals(owner));
    }

    void hint(MemoryRepository sender) {
        for (Listener listener : listeners) {
            if (!listener.owner().equals(sender)) {
                listener.action().run();
            }
        }
    }
}
