package dev.sluice.sql.internal;

import java.util.List;

/**
 * A write of many rows: one statement over arrays on PostgreSQL, and a statement repeated on SQLite. Its clauses call
 * the stored row {@code t} and the given one {@code v}. Each is made once, so a database may cache by identity.
 */
final class Bulk<R> {
    enum Verb {
        INSERT,
        UPDATE,
        DELETE
    }

    final Verb verb;
    final String table;
    final List<Column<R>> columns;
    /** Empty unless it updates. */
    final String assignments;
    /** Which rows it changes or, for an insert, what it does on a conflict. */
    final String condition;

    private Bulk(Verb verb, String table, List<Column<R>> columns, String assignments, String condition) {
        this.verb = verb;
        this.table = table;
        this.columns = columns;
        this.assignments = assignments;
        this.condition = condition;
    }

    static <R> Bulk<R> insert(String table, List<Column<R>> columns) {
        return insert(table, columns, "");
    }

    static <R> Bulk<R> insert(String table, List<Column<R>> columns, String onConflict) {
        return new Bulk<>(Verb.INSERT, table, columns, "", onConflict);
    }

    /** Inserts, or replaces the row with the same value in the first column. */
    static <R> Bulk<R> upsert(String table, List<Column<R>> columns) {
        return insert(
                table,
                columns,
                "ON CONFLICT (" + columns.getFirst().name() + ") DO UPDATE SET "
                        + Column.each(columns.subList(1, columns.size()), "# = excluded.#"));
    }

    static <R> Bulk<R> update(String table, List<Column<R>> columns, String assignments, String condition) {
        return new Bulk<>(Verb.UPDATE, table, columns, assignments, condition);
    }

    static <R> Bulk<R> delete(String table, List<Column<R>> columns, String condition) {
        return new Bulk<>(Verb.DELETE, table, columns, "", condition);
    }

    static Bulk<String> deleteBy(Dialect dialect, String table, String column) {
        return delete(
                table, List.of(Column.text(column, value -> value)), dialect.hasKey("t." + column, "v." + column));
    }
}
