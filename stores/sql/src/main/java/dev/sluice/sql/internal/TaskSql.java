package dev.sluice.sql.internal;

import static dev.sluice.sql.internal.Column.flag;
import static dev.sluice.sql.internal.Column.json;
import static dev.sluice.sql.internal.Column.number;
import static dev.sluice.sql.internal.Column.text;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.NotUnderstood;
import dev.sluice.internal.store.commit.GuardedRows;
import dev.sluice.internal.store.commit.JoinPulls;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.query.TaskFilter;
import dev.sluice.internal.store.query.TimeRange;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.task.Branches;
import dev.sluice.internal.store.task.Claim;
import dev.sluice.internal.store.task.TaskContent;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.task.TaskUpdate;
import dev.sluice.internal.store.unit.Guard;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The statements on one table of tasks. A status is written out, as only then can a partial index be used. */
final class TaskSql {
    /** A change of state alone, as a lease makes. */
    record NewState(String id, TaskState state) {}

    static final List<Column<TaskState>> STATE = List.of(
            text("status", state -> state.status().name()),
            number("due_at", TaskState::dueAt),
            text("token", TaskState::token),
            text("owner", TaskState::owner));
    private static final List<Column<TaskContent>> CONTENT = List.of(
            number("revision", TaskContent::revision),
            text("queue", TaskContent::queue),
            text("step", TaskContent::step),
            text("topic", TaskContent::topic),
            text("assignee", TaskContent::assignee),
            text("body", TaskContent::body));
    private static final List<Column<TaskRow>> IDENTITY = List.of(
            text("id", TaskRow::id),
            text("kind", row -> row.kind().name()),
            text("flow", TaskRow::flow),
            text("instance_id", TaskRow::instanceId),
            number("created_at", TaskRow::createdAt));
    private static final List<Column<Branches>> BRANCHES =
            List.of(json("pending_branches", Branches::pending), flag("any_arrived", Branches::anyArrived));
    static final List<Column<TaskRow>> COLUMNS = Column.concat(
            Column.concat(IDENTITY, Column.within(TaskRow::state, STATE)),
            Column.concat(Column.within(TaskRow::content, CONTENT), Column.within(TaskRow::branches, BRANCHES)));

    /** A kind of task that a later release has added is left to its nodes. */
    private static final String IS_KNOWN = Arrays.stream(TaskKind.values())
            .map(TaskKind::name)
            .collect(Collectors.joining("', '", "kind IN ('", "')"));

    private static final String IS_DUE = "status = 'PENDING' AND queue = ? AND due_at <= ?";

    final Bulk<TaskRow> insert;
    final Bulk<TaskUpdate> update;
    final Bulk<NewState> setState;
    final Bulk<JoinPulls> pull;
    final Bulk<String> delete;
    private final TaskRows rows;
    private final List<Column<TaskRow>> selected;
    private final Dialect dialect;
    private final String table;

    TaskSql(Dialect dialect, TaskTable which) {
        this.dialect = dialect;
        table = dialect.table(which.tableName());

        rows = TaskRows.of(which);
        selected = COLUMNS.stream()
                .map(column -> switch (column.name()) {
                    case "id" -> column.named(rows.id);
                    case "queue" -> column.named(rows.queue);
                    default -> column;
                })
                .toList();

        insert = Bulk.insert(table, COLUMNS);
        delete = Bulk.delete(table, rows.naming(id -> id), rows.isNamed(dialect));
        update = Bulk.update(
                table,
                Column.concat(
                        rows.naming(TaskUpdate::id),
                        Column.concat(
                                Column.within(TaskUpdate::content, CONTENT), Column.within(TaskUpdate::state, STATE))),
                Column.each(STATE, "# = CASE WHEN v.status IS NULL THEN t.# ELSE v.# END") + ", "
                        + Column.each(CONTENT, "# = v.#") + rows.afterNewQueue(),
                rows.isNamed(dialect));
        setState = Bulk.update(
                table,
                Column.concat(rows.naming(NewState::id), Column.within(NewState::state, STATE)),
                Column.each(STATE, "# = v.#") + rows.afterNewState(),
                rows.isNamed(dialect));
        pull = pull(dialect, table, dialect.hasKey("t.id", "v.id"));
    }

    private static Bulk<JoinPulls> pull(Dialect dialect, String table, String byId) {
        String left = dialect.without("t.pending_branches", "v.pulled");
        String opens = "t.status = 'AWAITING_BRANCHES' AND " + left + " = '[]'";
        return Bulk.update(
                table,
                List.of(
                        text("id", JoinPulls::joinId),
                        json("pulled", JoinPulls::branches),
                        json("arrived", JoinPulls::arrived),
                        number("due_at", JoinPulls::time)),
                String.join(
                        ", ",
                        "pending_branches = " + left,
                        "any_arrived = t.any_arrived OR t.pending_branches <> "
                                + dialect.without("t.pending_branches", "v.arrived"),
                        "status = CASE WHEN " + opens + " THEN 'PENDING' ELSE t.status END",
                        "due_at = CASE WHEN " + opens + " THEN v.due_at ELSE t.due_at END"),
                byId + " AND t.pending_branches <> " + left);
    }

    String names(Skim skim) {
        return Column.skimmed(selected, skim);
    }

    /** It may also give a task that has succeeded one of these. */
    Sql find(Collection<String> ids, Skim skim) {
        return findBy(names(skim), "id", keysOf(ids));
    }

    Sql visitsOf(String selected, Collection<String> instanceIds) {
        return findBy(selected, "instance_id", instanceIds).add(" AND kind <> 'SUBSCRIPTION'");
    }

    Sql findAmong(String selected, String ids) {
        return Sql.of("SELECT " + selected + " FROM " + table + " WHERE " + dialect.isAmong("id", ids));
    }

    Sql findBy(String selected, String column, Collection<String> values) {
        return Sql.of("SELECT " + selected + " FROM " + table + " WHERE ").add(dialect.isAnyOf(column, values));
    }

    /** Gives the id, and then what {@link #readMark} reads. */
    Sql lockMarks(Collection<String> ids) {
        return lock("revision, token, due_at", ids);
    }

    /** Gives the id, and then what {@link #readState} reads. */
    Sql lockStates(Collection<String> ids) {
        return lock(Column.names(STATE), ids);
    }

    /** A condition that locks the task, if it has the guard's revision and token. */
    Sql locksAsGuarded(Guard.Task guard) {
        return Sql.of(
                        "EXISTS (SELECT FROM " + table + " WHERE id = ? AND " + rows.id + " = ? AND revision = ? AND ",
                        rows.keyOf(guard.id()),
                        guard.id(),
                        guard.revision())
                .add(guard.token() == null ? Sql.of("token IS NULL") : Sql.of("token = ?", guard.token()))
                .add(" FOR UPDATE)");
    }

    private Sql lock(String columns, Collection<String> ids) {
        return findBy(rows.id + ", " + columns, "id", keysOf(ids)).add(dialect.locking());
    }

    private List<String> keysOf(Collection<String> ids) {
        return ids.stream().map(rows::keyOf).toList();
    }

    Sql lockDue(Claim claim) {
        return Sql.of(
                select(Skim.of(claim.limit())) + IS_DUE + " AND " + IS_KNOWN
                        + " AND coalesce((SELECT revision FROM "
                        + dialect.table(Shelf.FLOW_STATES.tableName())
                        + " WHERE id = ?), 0) = ? ORDER BY due_at LIMIT ?" + dialect.lockingFreeRows(),
                claim.queue(),
                claim.now(),
                claim.flow(),
                claim.generation(),
                claim.limit());
    }

    Sql firstDue(String queue, long now, int limit, Skim skim) {
        return Sql.of(select(skim) + IS_DUE + " AND " + IS_KNOWN + " ORDER BY due_at LIMIT ?", queue, now, limit);
    }

    Sql countDue(String queue, long now) {
        return Sql.of("SELECT count(*) FROM " + table + " WHERE " + IS_DUE, queue, now);
    }

    /** Leaps along the index from each queue to the next. */
    Sql queueHeads() {
        return Sql.of("""
            WITH RECURSIVE queues(name) AS (
              SELECT (SELECT queue {pending} ORDER BY queue LIMIT 1)
              UNION ALL
              SELECT (SELECT queue {pending} AND queue > name ORDER BY queue LIMIT 1)
              FROM queues WHERE name IS NOT NULL)
            SELECT name, (SELECT due_at {pending} AND queue = name ORDER BY due_at LIMIT 1)
            FROM queues WHERE name IS NOT NULL
            """.replace("{pending}", "FROM " + table + " WHERE status = 'PENDING'"));
    }

    /** Its index is on an expression, so that no claim can be planned along it. */
    Sql earliest(int limit) {
        return Sql.of(
                "SELECT queue, due_at FROM " + table + " WHERE status = 'PENDING' ORDER BY due_at + 0 LIMIT ?", limit);
    }

    /** Of each queue. They are subscriptions, which are small. */
    Sql longestWaits(Collection<String> queues) {
        return dialect.forEachOf(
                queues,
                queue -> Sql.of(select(Skim.WHOLE) + "status = 'WAITING' AND queue = ")
                        .add(queue)
                        .add(" ORDER BY due_at, " + dialect.idInOrder() + " LIMIT 1"));
    }

    Sql expiredLeases(long now, int limit) {
        return Sql.of(
                select(Skim.of(limit)) + "status = 'LOCKED' AND due_at <= ? AND " + IS_KNOWN
                        + " ORDER BY due_at LIMIT ?",
                now,
                limit);
    }

    Sql search(TaskFilter filter, InstanceSql live, @Nullable Position after, int limit, Skim skim) {
        Sql query = matching(names(skim), filter, live);
        String created = isByInstance(filter) ? "created_at + 0" : "created_at";
        if (after != null) {
            query.add(" AND (" + created + ", " + dialect.idInOrder() + ") > (?, ?)", after.time(), after.id());
        }
        return query.add(" ORDER BY " + created + ", " + dialect.idInOrder() + " LIMIT ?", limit);
    }

    /** Whether the search has one right plan. It is the commonest, and planning it would cost more than running it. */
    static boolean isByInstance(TaskFilter filter) {
        return filter.instanceId != null
                && filter.assignee == null
                && filter.businessKey == null
                && filter.variables.isEmpty()
                && filter.created.equals(TimeRange.ANY);
    }

    /** A condition, which a partial index has word for word. */
    static String isUnlisted(TaskKind kind) {
        return "kind || '' = '" + kind + "' AND queue <> '" + TaskRow.LISTED + "'";
    }

    Sql count(TaskFilter filter, InstanceSql live) {
        return matching("count(*)", filter, live);
    }

    private Sql matching(String columns, TaskFilter filter, InstanceSql live) {
        // Expressions hide the indexes of all open tasks from the planner.
        TaskKind unlistedKind = filter.onlyUnlisted ? filter.kind : null;
        String isOpen = unlistedKind != null
                ? isUnlisted(unlistedKind)
                : (isByInstance(filter) ? "kind || ''" : "kind") + " IN ('WORKER', 'PERSON')";
        String assignee = unlistedKind == null ? "assignee" : "(assignee || '')";
        Sql query = Sql.of("SELECT " + columns + " FROM " + table + " t WHERE " + isOpen + " AND step IS NOT NULL")
                .andIfGiven("queue <> ?", filter.onlyUnlisted && unlistedKind == null ? TaskRow.LISTED : null)
                .add(filter.unclaimed ? " AND " + assignee + " IS NULL" : "")
                .andIfGiven("flow = ?", filter.flow)
                .andIfGiven("instance_id = ?", filter.instanceId)
                .andIfGiven("step = ?", filter.step)
                .andIfGiven("topic = ?", filter.topic)
                .andIfGiven(assignee + " = ?", filter.assignee)
                .andIfGiven("kind = ?", unlistedKind == null ? filter.kind : null)
                .andWithin("created_at", filter.created);
        if (filter.flows != null) {
            query.add(" AND ").add(dialect.isAnyOf("flow", filter.flows));
        }
        InstanceFilter ofInstance = new InstanceFilter();
        ofInstance.businessKey = filter.businessKey;
        ofInstance.variables.addAll(filter.variables);
        if (filter.businessKey != null) {
            query.add(" AND instance_id IN (")
                    .add(live.matching("id", ofInstance))
                    .add(")");
        } else if (!filter.variables.isEmpty()) {
            query.add(" AND EXISTS (").add(live.matching("1", ofInstance)).add(" AND i.id = t.instance_id)");
        }
        return query;
    }

    static TaskRow read(Row row) {
        return new TaskRow(
                row.text(),
                NotUnderstood.unlessKnown(TaskKind.class, row.text()),
                row.text(),
                row.textOrNull(),
                row.number(),
                readState(row),
                new TaskContent(
                        row.number(), row.text(), row.textOrNull(), row.textOrNull(), row.textOrNull(), row.body()),
                readBranches(row));
    }

    static TaskState readState(Row row) {
        return new TaskState(
                NotUnderstood.unlessKnown(TaskStatus.class, row.text()),
                row.number(),
                row.textOrNull(),
                row.textOrNull());
    }

    static GuardedRows.TaskMark readMark(Row row) {
        return new GuardedRows.TaskMark(row.number(), row.textOrNull(), row.number());
    }

    private static @Nullable Branches readBranches(Row row) {
        String pending = row.textOrNull();
        return pending == null ? null : new Branches(List.of(Json.read(pending, Integer[].class)), row.flag());
    }

    private String select(Skim skim) {
        return "SELECT " + names(skim) + " FROM " + table + " WHERE ";
    }
}
