package dev.sluice.sql.internal;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** Where connections come from, and go back to. */
interface ConnectionSource {
    Connection take() throws SQLException;

    /** Takes back one that can be used again. */
    default void giveBack(Connection connection) throws SQLException {
        connection.close();
    }

    /** Takes back one that may be broken. */
    default void discard(Connection connection) throws SQLException {
        connection.close();
    }

    /** For a connection that is held for long. */
    default ConnectionSource direct() {
        return this;
    }

    static ConnectionSource of(DataSource pool) {
        return pool::getConnection;
    }
}
