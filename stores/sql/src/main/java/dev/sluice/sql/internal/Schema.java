package dev.sluice.sql.internal;

import dev.sluice.internal.store.row.SchemaVersion;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * The tables, for both databases. Placeholders: {schema} qualifies a table; {key} is text in byte order; {json} holds
 * JSON; {id} is the id as an index's last key; {churning} and {updated} tune a table whose rows come and go, or change,
 * and {room in …} is a statement that lets a table's rows be rewritten where they are.
 */
final class Schema {
    private static final String INSTANCES = """
        CREATE TABLE {schema}{table} (
          started_at bigint NOT NULL, ended_at bigint, epoch bigint NOT NULL, revision bigint NOT NULL,
          version integer NOT NULL, rollout integer NOT NULL, visits integer NOT NULL, kept_events integer NOT NULL,
          id {key} NOT NULL PRIMARY KEY, flow {key} NOT NULL, business_key {key}, status {key} NOT NULL,
          body text NOT NULL, variables {json} NOT NULL) {tuning};
        CREATE INDEX {table}_by_start ON {schema}{table} (started_at, {id});
        CREATE INDEX {table}_by_flow ON {schema}{table} (flow, started_at, {id});
        CREATE INDEX {table}_by_business_key ON {schema}{table} (business_key, started_at, {id})
          WHERE business_key IS NOT NULL;
        """;
    private static final String TASKS = """
        CREATE TABLE {schema}{table} (
          created_at bigint NOT NULL, due_at bigint NOT NULL, revision bigint NOT NULL,
          id {key} NOT NULL PRIMARY KEY, kind {key} NOT NULL, flow {key} NOT NULL, instance_id {key},
          status {key} NOT NULL, token text, owner text, queue {key} NOT NULL,
          step {key}, topic {key}, assignee {key}, pending_branches {json}, any_arrived boolean,
          body text NOT NULL) {churning};
        CREATE INDEX {table}_by_instance ON {schema}{table} (instance_id);
        CREATE INDEX {table}_pending ON {schema}{table} (queue, due_at) WHERE status = 'PENDING';
        CREATE INDEX {table}_locked ON {schema}{table} (due_at) WHERE status = 'LOCKED';
        """;
    private static final String OTHERS = """
        CREATE INDEX external_tasks_waiting ON {schema}external_tasks (queue, due_at, {id})
          WHERE status = 'WAITING';
        CREATE INDEX external_tasks_listed ON {schema}external_tasks (created_at, {id})
          WHERE kind IN ('WORKER', 'PERSON');
        CREATE INDEX external_tasks_by_assignee ON {schema}external_tasks (assignee, created_at, {id})
          WHERE assignee IS NOT NULL;
        CREATE TABLE {schema}incidents (
          opened_at bigint NOT NULL, resolved_at bigint, id {key} NOT NULL PRIMARY KEY, flow {key} NOT NULL,
          instance_id {key} NOT NULL, step {key} NOT NULL, body text NOT NULL);
        CREATE INDEX incidents_by_instance ON {schema}incidents (instance_id);
        CREATE INDEX incidents_by_opening ON {schema}incidents (opened_at, {id});
        CREATE INDEX incidents_by_flow ON {schema}incidents (flow, opened_at, {id});
        CREATE INDEX incidents_open ON {schema}incidents (opened_at, {id}) WHERE resolved_at IS NULL;
        CREATE TABLE {schema}outbox_events (
          position bigint NOT NULL, created_at bigint NOT NULL, stream {key} NOT NULL, flow {key} NOT NULL,
          body text NOT NULL, PRIMARY KEY (stream, position));
        CREATE TABLE {schema}mailbox_fences (
          sent bigint NOT NULL, waited bigint NOT NULL, stripe integer PRIMARY KEY) {updated};
        CREATE TABLE {schema}schema_version (
          applied integer NOT NULL, required integer NOT NULL, oldest_release text NOT NULL);
        INSERT INTO {schema}schema_version VALUES (0, 0, '');
        """;
    private static final String EARLIEST =
            "CREATE INDEX executable_tasks_earliest ON {schema}executable_tasks ((due_at + 0)) WHERE status ="
                    + " 'PENDING';";

    /** See {@link TaskRows}. */
    private static final String SUCCESSORS = """
        ALTER TABLE {schema}executable_tasks ADD COLUMN later_id {key};
        ALTER TABLE {schema}executable_tasks ADD COLUMN later_queue {key};
            {room in executable_tasks};
        """;

    private static final String SHELF = """
        CREATE TABLE {schema}{table} (
          revision bigint NOT NULL, expires_at bigint, id {key} NOT NULL PRIMARY KEY, body text NOT NULL) {churning};
        """;
    private static final String SHELF_EXPIRY =
            "CREATE INDEX {table}_by_expiry ON {schema}{table} (expires_at) WHERE expires_at IS NOT NULL;";

    private Schema() {}

    /** A migration only adds, so that the release before it works on. Once released, it never changes. */
    private static String migrationTo(StoreFormat format) {
        return switch (format) {
            case V0_1 ->
                INSTANCES.replace("{table}", "process_instances").replace("{tuning}", "{updated}")
                        + INSTANCES.replace("{table}", "finished_instances").replace("{tuning}", "")
                        + TASKS.replace("{table}", "executable_tasks")
                        + TASKS.replace("{table}", "external_tasks")
                        + OTHERS;
            case V0_2 -> EARLIEST + unlisted(TaskKind.WORKER) + unlisted(TaskKind.PERSON);
        };
    }

    private static String unlisted(TaskKind kind) {
        return "CREATE INDEX external_tasks_unlisted_" + kind.name().toLowerCase(Locale.ROOT)
                + " ON {schema}external_tasks (created_at, {id}) WHERE " + TaskSql.isUnlisted(kind) + ";";
    }

    static void migrate(Database database) {
        addTablesAndIndexes(database);
        addColumns(database);
    }

    /** Even reads wait for this transaction, so it is apart from the one that builds indexes. */
    private static void addColumns(Database database) {
        try (Session session = database.beginMigration()) {
            Set<String> columns = new HashSet<>();
            session.query(
                    database.dialect().columnNames(TaskTable.EXECUTABLE.tableName()), row -> columns.add(row.text()));
            session.flush();
            if (!columns.contains("later_id")) {
                run(session, database.dialect(), SUCCESSORS);
            }
            session.commit();
        }
    }

    /** Applies what is missing in one transaction. A new shelf needs no migration, as all have one shape. */
    private static void addTablesAndIndexes(Database database) {
        Dialect dialect = database.dialect();
        try (Session session = database.beginMigration()) {
            Set<String> tables = new HashSet<>();
            session.query(dialect.tableNames(), row -> tables.add(row.text()));
            session.flush();
            boolean isNew = !tables.contains("schema_version");
            for (StoreFormat format : (isNew ? SchemaVersion.EMPTY : readVersion(session, dialect)).pending()) {
                run(session, dialect, migrationTo(format));
                dialect.identifyRowsByContent("schema_version").forEach(session::execute);
                session.execute(
                        Sql.of("UPDATE " + dialect.table("schema_version") + " SET applied = ?", format.number()));
            }
            for (Shelf shelf : Shelf.values()) {
                if (!tables.contains(shelf.tableName())) {
                    // Committers are few, and every commit moves the expiry of one.
                    String script = shelf == Shelf.COMMITTERS ? SHELF : SHELF + SHELF_EXPIRY;
                    run(session, dialect, script.replace("{table}", shelf.tableName()));
                }
            }
            if (isNew) {
                raiseFormat(session, dialect);
            }
            session.commit();
        }
    }

    static void finishUpgrade(Database database) {
        try (Session session = database.beginMigration()) {
            if (readVersion(session, database.dialect()).format() != StoreFormat.NEWEST) {
                raiseFormat(session, database.dialect());
            }
            session.commit();
        }
    }

    static Sql versionQuery(Dialect dialect) {
        return Sql.of("SELECT applied, required, oldest_release FROM " + dialect.table("schema_version"));
    }

    static SchemaVersion version(Row row) {
        return new SchemaVersion(row.integer(), row.integer(), row.text());
    }

    private static void raiseFormat(Session session, Dialect dialect) {
        dialect.shutOutEarlierReleases().forEach(session::execute);
        session.execute(Sql.of(
                "UPDATE " + dialect.table("schema_version") + " SET required = ?, oldest_release = ?",
                SchemaVersion.NEWEST.required(),
                SchemaVersion.NEWEST.oldestRelease()));
    }

    private static SchemaVersion readVersion(Session session, Dialect dialect) {
        List<SchemaVersion> found = new ArrayList<>();
        session.query(versionQuery(dialect), row -> found.add(version(row)));
        session.flush();
        return found.getFirst();
    }

    private static void run(Session session, Dialect dialect, String script) {
        for (String statement : dialect.definition(script).split(";", -1)) {
            if (!statement.isBlank()) {
                session.execute(Sql.of(statement));
            }
        }
    }
}
