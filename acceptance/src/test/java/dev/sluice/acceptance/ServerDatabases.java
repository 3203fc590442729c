package dev.sluice.acceptance;

import dev.sluice.internal.store.StoreUrls;
import java.util.Deque;
import java.util.HexFormat;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** Databases on a server. Making one takes long, so each is emptied and lent again, and dropped when the tests end. */
abstract class ServerDatabases {
    private final TestStore store;
    private final Deque<String> idle = new ConcurrentLinkedDeque<>();

    ServerDatabases(TestStore store) {
        this.store = store;
    }

    abstract String urlOf(String name);

    /** Removes all rows but the record of the schema. */
    abstract void empty(String name);

    abstract void drop(String name);

    /** Called before a database is first lent. */
    void prepare(String name) {}

    final TestDatabase lend() {
        String name = idle.pollFirst();
        if (name != null) {
            empty(name);
            return named(name, idle::addFirst);
        }
        String fresh = newName();
        TestDatabase database = named(fresh, idle::addFirst);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> drop(fresh)));
        prepare(fresh);
        return database;
    }

    final TestDatabase createUnused() {
        return named(newName(), this::drop);
    }

    private TestDatabase named(String name, Consumer<String> release) {
        String url = urlOf(name);
        return new TestDatabase(store, url, StoreUrls.resolve(url), () -> release.accept(name));
    }

    private static String newName() {
        return "sluice_test_"
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }
}
