package dev.sluice.acceptance;

import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.StoreSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;

/** One test's database. Closing it closes whatever was opened through {@link #source()}, and gives up the data. */
public final class TestDatabase implements AutoCloseable {
    private final TestStore store;
    private final String url;
    private final StoreSource source;
    private final Runnable release;
    private final List<EngineRepository> opened = new CopyOnWriteArrayList<>();
    private final AtomicBoolean closed = new AtomicBoolean();

    TestDatabase(TestStore store, String url, StoreSource source, Runnable release) {
        this.store = store;
        this.url = url;
        this.source = source;
        this.release = release;
    }

    /** Names this database, except that {@code memory:} is a new one each time it is used. */
    public String url() {
        return url;
    }

    /** Can be opened again after a close, and finds the same data. */
    public StoreSource source() {
        return () -> {
            EngineRepository repository = source.open();
            opened.add(repository);
            return repository;
        };
    }

    /** A repository that is ready for use. */
    public EngineRepository open() {
        EngineRepository repository = source().open();
        repository.ensureIndexes();
        return repository;
    }

    /** Whether it can be open more than once at a time. */
    public boolean allowsSeveralNodes() {
        return store != TestStore.SQLITE;
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            opened.forEach(EngineRepository::close);
            release.run();
        }
    }
}
