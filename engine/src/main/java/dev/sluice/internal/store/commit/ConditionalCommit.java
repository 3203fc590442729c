package dev.sluice.internal.store.commit;

/** A transaction that reads nothing first, on a database that can check rows by itself. */
public interface ConditionalCommit {
    /**
     * Locks the rows as {@link StoreTransaction#lock} does and, if they are as expected, makes the changes durable.
     * Otherwise it writes nothing and gives false.
     */
    boolean commitIf(Expectation expected, Changes changes);
}
