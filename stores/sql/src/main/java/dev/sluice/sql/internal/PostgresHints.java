package dev.sluice.sql.internal;

import dev.sluice.internal.store.commit.Hints;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.postgresql.PGNotification;

/** Hints by NOTIFY, on a channel named after the schema. Notifying commits take turns, so none of them carries state. */
final class PostgresHints implements Hints.Channel {
    /** How soon it notices that the store is closing. Nothing is sent meanwhile. */
    private static final int LISTEN_MILLIS = 50;
    /** A connection that only listens would never learn that it was cut. */
    private static final int LISTENS_BETWEEN_CHECKS = 30_000 / LISTEN_MILLIS;

    private final PostgresPool pool;
    private final PostgresDialect dialect;
    private final String sender = UUID.randomUUID().toString();

    PostgresHints(PostgresPool pool, PostgresDialect dialect) {
        this.pool = pool;
        this.dialect = dialect;
    }

    @Override
    public void send() {
        try (PostgresConnection connection = pool.borrow(true)) {
            run(connection, Sql.of("SELECT pg_notify(?, ?)", dialect.schema(), sender));
        } catch (SQLException e) {
            throw PostgresErrors.translate(e);
        }
    }

    @Override
    public void listen(Runnable onHint, BooleanSupplier isOpen) {
        int era = pool.era();
        try (PostgresConnection connection = pool.borrowForLong()) {
            if (!connection.keepsItsSession()) {
                // The pooler would hand the notifications to whichever client had the session next.
                return;
            }
            try {
                for (long round = 0; isOpen.getAsBoolean() && pool.era() == era; round++) {
                    if (round % LISTENS_BETWEEN_CHECKS == 0) {
                        run(connection, Sql.of("LISTEN " + dialect.quotedSchema()));
                    }
                    PGNotification[] heard = connection.driver().getNotifications(LISTEN_MILLIS);
                    if (heard != null && Arrays.stream(heard).anyMatch(hint -> !sender.equals(hint.getParameter()))) {
                        onHint.run();
                    }
                }
            } finally {
                // On a broken connection this fails too, which is how the pool learns to drop it.
                run(connection, Sql.of("UNLISTEN " + dialect.quotedSchema()));
            }
        } catch (SQLException e) {
            throw PostgresErrors.translate(e);
        }
    }

    private static void run(PostgresConnection connection, Sql statement) throws SQLException {
        connection.add(statement);
        connection.send();
    }
}
