package dev.sluice.sql.internal;

import dev.sluice.internal.store.row.StoredRow;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One row of a result. Each call reads the next column. */
final class Row {
    /** Carries a driver's failure through the code that reads a row. */
    private static final class ReadFailure extends RuntimeException {
        private static final long serialVersionUID = 1;
        private final SQLException failure;

        ReadFailure(SQLException failure) {
            super(failure);
            this.failure = failure;
        }
    }

    private final ResultSet results;
    private int column;

    private Row(ResultSet results) {
        this.results = results;
    }

    /** Reads all rows, and closes the result. */
    static void forEach(ResultSet results, Consumer<Row> action) throws SQLException {
        try (results) {
            while (results.next()) {
                action.accept(new Row(results));
            }
        } catch (ReadFailure e) {
            throw e.failure;
        }
    }

    Row skip(int columns) {
        column += columns;
        return this;
    }

    String text() {
        return Objects.requireNonNull(textOrNull());
    }

    /** A body that may have been skimmed. */
    String body() {
        return Objects.requireNonNullElse(textOrNull(), StoredRow.UNREAD);
    }

    @Nullable
    String textOrNull() {
        try {
            String stored = results.getString(++column);
            return stored == null ? null : NulEscape.undo(stored);
        } catch (SQLException e) {
            throw new ReadFailure(e);
        }
    }

    long number() {
        try {
            return results.getLong(++column);
        } catch (SQLException e) {
            throw new ReadFailure(e);
        }
    }

    int integer() {
        return Math.toIntExact(number());
    }

    @Nullable
    Long numberOrNull() {
        try {
            long number = results.getLong(++column);
            return results.wasNull() ? null : number;
        } catch (SQLException e) {
            throw new ReadFailure(e);
        }
    }

    boolean flag() {
        try {
            return results.getBoolean(++column);
        } catch (SQLException e) {
            throw new ReadFailure(e);
        }
    }
}
