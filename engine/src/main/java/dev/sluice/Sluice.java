package dev.sluice;

/**
 * One node of the engine. It is safe to share between threads. A method that changes something returns once the change
 * is durable; one that cannot throws {@link SluiceException}.
 *
 * <p>Variables go in as anything that has a JSON form, and come out as null, Boolean, String, Integer, Long, BigInteger,
 * BigDecimal, List and Map. Of this package's interfaces only {@link Handler}, {@link Source} and {@link Sink} are for
 * applications to implement. A stand-in for another keeps compiling, but a method that is added later may throw
 * {@link UnsupportedOperationException} until the stand-in overrides it.
 */
public interface Sluice extends AutoCloseable {
    static SluiceBuilder builder() {
        return new SluiceBuilder();
    }

    Flows flows();

    Instances instances();

    default Batches batches() {
        throw new UnsupportedOperationException("Batches");
    }

    Tasks tasks();

    Events events();

    Incidents incidents();

    default Throttles throttles() {
        throw new UnsupportedOperationException("Throttles");
    }

    default Grants grants() {
        throw new UnsupportedOperationException("Grants");
    }

    Connectors connectors();

    default Upgrade upgrade() {
        throw new UnsupportedOperationException("Upgrading the store");
    }

    /**
     * For requests that happen if and only if the caller's own transaction commits.
     *
     * @param transaction a {@code java.sql.Connection} to the store's PostgreSQL database that is not in auto-commit mode, or a
     *     {@code ClientSession} of the store's {@code MongoClient} that has started a transaction
     */
    default InTransaction within(AutoCloseable transaction) {
        throw new UnsupportedOperationException("Sharing a transaction");
    }

    default FailedRequests failedRequests() {
        throw new UnsupportedOperationException("Failed requests");
    }

    /** The same node, recording {@code author} as the one who publishes, edits, stops and repairs. */
    Sluice actingAs(String author);

    /** The same node, which also holds the actor to its flows and to the tasks that are its own. */
    default Sluice actingAs(Actor actor) {
        throw new UnsupportedOperationException("Acting as an actor");
    }

    /** Has a node from {@link SluiceBuilder#build} begin to work, and start its sources. Does nothing a second time. */
    void start();

    /** Whether the node is running and can commit, which it tries every two seconds. */
    boolean isReady();

    /** Stops claiming work, waits for running handlers up to the shutdown timeout, and lets go of the store. */
    @Override
    void close();
}
