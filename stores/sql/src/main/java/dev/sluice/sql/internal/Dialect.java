package dev.sluice.sql.internal;

import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;

/** The words in which SQLite and PostgreSQL differ. */
interface Dialect {
    String table(String name);

    /** A query for the names of the tables that exist. */
    Sql tableNames();

    Sql columnNames(String table);

    /** Puts this database's words for the placeholders of {@link Schema} into a statement. */
    String definition(String template);

    /** Statements after which a table without a key can be updated, where changes are published for replication. */
    default List<Sql> identifyRowsByContent(String table) {
        return List.of();
    }

    /** Statements after which no node of an earlier release can write, even one that is running. */
    default List<Sql> shutOutEarlierReleases() {
        return List.of();
    }

    /** A condition: the column has one of the values. */
    Sql isAnyOf(String column, Collection<String> values);

    /** As {@link #isAnyOf}, for numbers. */
    Sql isAnyNumberOf(String column, Collection<Integer> values);

    /** A condition that must be answered from the column's index: it has one of the few values that the query gives. */
    String isAmong(String column, String query);

    /** The rows of a query for each of the values, which it is given as an expression. */
    Sql forEachOf(Collection<String> values, UnaryOperator<Sql> query);

    /** A condition of a {@link Bulk} that must be answered from the column's index. */
    String hasKey(String column, String value);

    /** The column {@code id} as the last key of an order. */
    String idInOrder();

    /** Ends a query whose rows must not change until the transaction ends. */
    String locking();

    /** As {@link #locking}, but passes over rows that another transaction holds. */
    String lockingFreeRows();

    /** The text in one field of the column {@code variables}. */
    Sql variable(String field);

    /** A condition: the text of the column {@code variables} is no longer than this. */
    String variablesFit(int bytes);

    /** A JSON object with the fields of {@code patch}, less those that are null there. Null if the patch is. */
    String patched(String object, String patch);

    /** A JSON array of numbers, less those that are in {@code removed}. */
    String without(String array, String removed);
}
