package dev.sluice.bench.harness;

/** An engine with the flows chain, straight, fanout, wait, events and order, or those of them that it is measured on. */
public interface Contender {
    /** Starts an instance and gives its id. */
    String start(String flow) throws Exception;

    /** Starts an instance of wait, looks up its task and completes it. */
    default void startAndComplete() throws Exception {
        throw new UnsupportedOperationException();
    }

    /** Starts an instance of events by one event, and sends it another by the key, which is also that one's data. */
    default void openAndClose(String key) throws Exception {
        throw new UnsupportedOperationException();
    }

    /** Starts an instance of order, with {@link Orders#PARCELS}. */
    default void order(String key, int total) throws Exception {
        throw new UnsupportedOperationException();
    }

    /** The orders that have ended as abandoned, counted in the engine's store. */
    default long abandonedOrders() throws Exception {
        return 0;
    }

    /** Counted in the engine's store, at a cost that does not grow with history. */
    long unfinished(String flow) throws Exception;

    /** Counted in the engine's store, with the orders that were abandoned. */
    long completed(String flow) throws Exception;

    /** Whether the instance's end is committed. */
    boolean isCompleted(String id) throws Exception;

    /** Called between measurements, off the clock. */
    default void settle() throws Exception {}

    /** Its operations on all waiting instances of the flow timer. */
    default Control control() {
        throw new UnsupportedOperationException();
    }

    /** Each operation returns once it has taken effect on every instance. The counts check that, off the clock. */
    interface Control {
        void stop() throws Exception;

        long countStopped() throws Exception;

        void resume() throws Exception;

        /** Makes every timer a day longer. */
        void retime() throws Exception;

        long countRetimed() throws Exception;

        /** Moves every instance to a new version. */
        void migrate() throws Exception;

        long countMigrated() throws Exception;
    }
}
