package dev.sluice.sql.internal;

import dev.sluice.internal.store.commit.ConditionalCommit;
import dev.sluice.internal.store.commit.HandlersPart;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.shared.JoinedTransaction;
import dev.sluice.internal.store.shared.StepTransaction;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Connections to one SQL database. Its methods, and those of its sessions, throw {@link StoreException}. */
interface Database extends AutoCloseable {
    /** How a query is to be planned. */
    enum Access {
        /** It has one right plan, along an index, whatever the statistics say. */
        KEYED,
        /** It walks an index in order, and its values decide which. */
        PAGED,
        /** The planner knows best, and it may take long. */
        FREE
    }

    Dialect dialect();

    /** Runs one statement outside any transaction. */
    <T> List<T> read(Access access, Sql query, Function<Row, T> reader);

    /** Begins a transaction in which each statement sees all that was committed before it. */
    Session begin();

    /** Begins a transaction that no other node's can overlap, in a schema that exists. */
    Session beginMigration();

    /** Null if round trips cost this database nothing. */
    default @Nullable ConditionalCommit conditionalCommit(Statements sql) {
        return null;
    }

    JoinedTransaction join(AutoCloseable transaction, Statements sql);

    HandlersPart beginForHandler(StepTransaction.Terms terms, Statements sql);

    int writers();

    boolean isExclusive();

    long currentTimeMillis();

    default void hintDueWork() {}

    default void onDueWorkHint(Runnable listener) {}

    @Override
    void close();
}
