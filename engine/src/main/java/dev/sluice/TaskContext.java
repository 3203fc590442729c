package dev.sluice;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a handler is given. Changes to variables are committed with the step's outcome; only they are written. */
public interface TaskContext {
    String instanceId();

    String flow();

    String step();

    @Nullable
    String businessKey();

    /** From 1; it starts again when an incident is retried. */
    int attempt();

    /** The same for every attempt of this visit of the step, and for no other visit. */
    String idempotencyKey();

    /**
     * Whether the step has gone on without this attempt: it was interrupted, its instance was cancelled, or the attempt has
     * passed its time limit or lost its lease. Ask just before what cannot be taken back. Each call asks the store. What the
     * handler returns from then on is put into history as {@code attempt.late}, and changes nothing.
     */
    default boolean isCancelled() {
        return false;
    }

    /**
     * Has the handler's thread interrupted once {@link #isCancelled} would be true, from now until the handler returns. Without
     * this, only a time limit or the node's shutdown interrupts it. Ask for it before work that is safe to break off.
     */
    default void interruptWhenCancelled() {}

    /**
     * The step's transaction, which the first call begins: a {@code java.sql.Connection} on PostgreSQL, or a
     * {@code ClientSession} on MongoDB. What the handler writes through it is committed together with the step's success, and
     * rolled back on any other end, a {@link BusinessError} too. Sluice alone commits it. If it loses to another transaction, the
     * handler is run again at no cost of an attempt, so it should have no other effect.
     */
    default <T extends AutoCloseable> T transaction(Class<T> type) {
        throw new UnsupportedOperationException("Only a node gives a step a transaction");
    }

    /** The step's {@code input}, as it was when the step was entered. */
    <T> @Nullable T input(Class<T> type);

    /** The variable as {@code type}, such as String, BigDecimal, Map or a record; null if it is null or missing. */
    <T> @Nullable T variable(String name, Class<T> type);

    /** A copy of all variables. */
    Map<String, @Nullable Object> variables();

    void set(String name, @Nullable Object value);

    void unset(String name);
}
