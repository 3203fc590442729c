package dev.sluice.sql.internal;

import java.util.List;

/** Takes the writes of a transaction. */
interface Writes {
    /** Does nothing if there are no rows. */
    <R> void change(Bulk<R> statement, List<R> rows);
}
