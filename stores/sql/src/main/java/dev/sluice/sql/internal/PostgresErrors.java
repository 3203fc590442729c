package dev.sluice.sql.internal;

import dev.sluice.SluiceException;
import dev.sluice.internal.store.row.StoreException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.postgresql.util.PSQLException;

/** What PostgreSQL's errors mean to the engine. */
final class PostgresErrors {
    static final String READ_ONLY = "25006";

    /**
     * Serialization failure, deadlock, duplicate key, lock not available, a transaction that stood idle too long; and a
     * server that has become read-only, as the next try goes to the new primary.
     */
    private static final Set<String> CONTENTION = Set.of("40001", "40P01", "23505", "55P03", "25P03", READ_ONLY);

    private static final String PAST_A_LIMIT = "54000";
    /** The classes that blame the data: cardinality, bad value, constraint, too large. */
    private static final List<String> BAD_DATA = List.of("21", "22", "23", "54");

    /** The classes that may come after a commit has taken effect: connection, shutdown, system and internal errors. */
    private static final List<String> BREAKDOWN = List.of("08", "57P", "58", "XX");

    private PostgresErrors() {}

    /** Whether the server has answered, and so has rolled the transaction back. */
    static boolean isRefusal(SQLException e) {
        return e instanceof PSQLException failure
                && failure.getServerErrorMessage() != null
                && BREAKDOWN.stream().noneMatch(String.valueOf(e.getSQLState())::startsWith);
    }

    static RuntimeException translate(SQLException e) {
        String state = Objects.requireNonNullElse(e.getSQLState(), "");
        if (CONTENTION.contains(state)) {
            return new StoreException(StoreException.Kind.CONTENTION, reason(e), e);
        }
        if (state.equals(PAST_A_LIMIT)) {
            return new SluiceException(
                    SluiceException.Code.TOO_LARGE,
                    "PostgreSQL indexes about 2,700 bytes of keys and ids together, whatever the limit NAME_BYTES is: "
                            + reason(e),
                    e);
        }
        return BAD_DATA.stream().anyMatch(state::startsWith)
                ? new IllegalArgumentException("PostgreSQL refused the data: " + reason(e), e)
                : new StoreException(StoreException.Kind.UNAVAILABLE, "The PostgreSQL store failed: " + reason(e), e);
    }

    /** One line, from the driver's own error rather than a pool's wrapping of it. */
    static String reason(Throwable failure) {
        Throwable cause = failure.getCause();
        if (cause instanceof SQLException) {
            return reason(cause);
        }
        return cause instanceof UnknownHostException
                ? "the host's name is unknown"
                : String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    }
}
