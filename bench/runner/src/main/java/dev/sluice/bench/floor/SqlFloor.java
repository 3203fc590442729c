package dev.sluice.bench.floor;

import dev.sluice.bench.harness.Jdbc;
import dev.sluice.bench.harness.Trial;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Four statements and a commit: with arrays on PostgreSQL, and with batches on SQLite's one connection. */
final class SqlFloor implements Floor {
    private final Jdbc database;
    private final boolean sqlite;

    SqlFloor(String url, boolean sqlite) {
        this.sqlite = sqlite;
        database = new Jdbc(url, sqlite ? 1 : 50);
        if (sqlite) {
            Map.of(
                            "journal_mode",
                            "WAL",
                            "synchronous",
                            "FULL",
                            "cache_size",
                            "-262144",
                            "jdbc.get_generated_keys",
                            "false")
                    .forEach(database.pool::addDataSourceProperty);
        } else {
            database.pool.setConnectionInitSql("SET enable_hashjoin = off; SET enable_mergejoin = off");
        }
    }

    @Override
    public void reset(List<Step> first) throws SQLException {
        for (String table : List.of("task", "instance", "history")) {
            database.execute("DROP TABLE IF EXISTS " + table);
        }
        String id = sqlite ? "id integer PRIMARY KEY" : "id bigint PRIMARY KEY";
        database.execute("CREATE TABLE task (" + id + ", instance bigint, token bigint, due bigint)");
        database.execute("CREATE INDEX task_by_due ON task (due)");
        database.execute("CREATE TABLE instance (" + id + ", version bigint, updated bigint)");
        database.execute(
                "CREATE TABLE history (instance bigint, n bigint, at bigint, body text, PRIMARY KEY (instance, n))");
        try (Connection connection = database.pool.getConnection()) {
            connection.setAutoCommit(false);
            batch(
                    connection,
                    "INSERT INTO task VALUES (?, ?, ?, 0)",
                    first,
                    List.of(Step::task, Step::instance, Step::token));
            batch(connection, "INSERT INTO instance VALUES (?, 0, 0)", first, List.of(Step::instance));
            connection.commit();
        }
        if (!sqlite) {
            database.execute("ANALYZE");
        }
    }

    @Override
    public void commit(List<Step> steps) throws SQLException {
        long time = System.currentTimeMillis();
        ToLongFunction<Step> now = step -> time;
        try (Connection connection = database.pool.getConnection()) {
            connection.setAutoCommit(false);
            write(
                    connection,
                    steps,
                    List.of(Step::task, Step::token),
                    "DELETE FROM task WHERE id = ? AND token = ?",
                    "DELETE FROM task t USING unnest(?, ?) u(id, token) WHERE t.id = u.id AND t.token = u.token");
            write(
                    connection,
                    steps,
                    List.of(
                            step -> step.next().task(),
                            Step::instance,
                            step -> step.next().token(),
                            now),
                    "INSERT INTO task VALUES (?, ?, ?, ?)",
                    "INSERT INTO task SELECT * FROM unnest(?, ?, ?, ?)");
            write(
                    connection,
                    steps,
                    List.of(now, Step::instance),
                    "UPDATE instance SET version = version + 1, updated = ? WHERE id = ?",
                    "UPDATE instance i SET version = version + 1, updated = at FROM unnest(?, ?) u(at, id) WHERE i.id = u.id");
            write(
                    connection,
                    steps,
                    List.of(Step::instance, Step::number, now),
                    "INSERT INTO history VALUES (?, ?, ?, '" + HISTORY + "')",
                    "INSERT INTO history SELECT *, '" + HISTORY + "' FROM unnest(?, ?, ?)");
            connection.commit();
        }
    }

    @Override
    public long countHistory() throws SQLException {
        return database.count("history");
    }

    private void write(
            Connection connection, List<Step> steps, List<ToLongFunction<Step>> columns, String perRow, String perSet)
            throws SQLException {
        int written = sqlite || steps.size() == 1
                ? batch(connection, perRow, steps, columns)
                : arrays(connection, perSet, steps, columns);
        Trial.expect("rows written", steps.size(), written);
    }

    private static int batch(Connection connection, String sql, List<Step> steps, List<ToLongFunction<Step>> columns)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (Step step : steps) {
                for (int i = 0; i < columns.size(); i++) {
                    statement.setLong(i + 1, columns.get(i).applyAsLong(step));
                }
                statement.addBatch();
            }
            return Arrays.stream(statement.executeBatch()).sum();
        }
    }

    private static int arrays(Connection connection, String sql, List<Step> steps, List<ToLongFunction<Step>> columns)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < columns.size(); i++) {
                statement.setObject(
                        i + 1, steps.stream().mapToLong(columns.get(i)).toArray());
            }
            return statement.executeUpdate();
        }
    }
}
