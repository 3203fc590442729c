package dev.sluice.sql.internal;

import java.util.Set;
import java.util.function.Consumer;

/** One transaction. Statements run in order, at the latest when it is flushed, which takes one round trip. */
interface Session extends Writes, AutoCloseable {
    /** Holds each flow's generation against change, or takes the right to change it. */
    void lockFlows(Set<String> shared, Set<String> exclusive);

    void query(Sql query, Consumer<Row> eachRow);

    void execute(Sql statement);

    /** Says that most changes to come have one row, for which a database may have a cheaper form. */
    default void expectSingleRows() {}

    void flush();

    void commit();

    /** Rolls back what was not committed. Never throws. */
    @Override
    void close();
}
