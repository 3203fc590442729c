package dev.sluice.sql.internal;

import dev.sluice.internal.store.commit.ConditionalCommit;
import dev.sluice.internal.store.commit.HandlersPart;
import dev.sluice.internal.store.commit.StoreTransaction;
import dev.sluice.internal.store.commit.TransactionalRepository;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceSnapshot;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.IncidentFilter;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.query.Shortcuts;
import dev.sluice.internal.store.query.TaskFilter;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.row.IncidentRow;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.SchemaVersion;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.shared.JoinedTransaction;
import dev.sluice.internal.store.shared.StepTransaction;
import dev.sluice.internal.store.task.Claim;
import dev.sluice.internal.store.task.Lease;
import dev.sluice.internal.store.task.QueueHead;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.sql.internal.Database.Access;
import dev.sluice.sql.internal.TaskSql.NewState;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The store contract on a SQL database. */
final class SqlRepository extends TransactionalRepository {
    private final Database database;
    private final Statements sql;
    private final MailboxReads mailboxes;
    private final Shortcuts shortcuts;

    SqlRepository(Database database) {
        this(database, new Statements(database.dialect()));
    }

    SqlRepository(Database database, Statements sql) {
        this.database = database;
        this.sql = sql;
        this.mailboxes = new MailboxReads(database, sql);
        this.shortcuts = new MailboxShortcuts(database, sql);
    }

    @Override
    protected StoreTransaction begin(String committerId) {
        return new SqlTransaction(database.begin(), sql);
    }

    @Override
    protected HandlersPart beginForHandler(String committerId, StepTransaction.Terms terms) {
        return database.beginForHandler(terms, sql);
    }

    @Override
    public Class<? extends AutoCloseable> transactionType() {
        return Connection.class;
    }

    @Override
    public JoinedTransaction join(AutoCloseable transaction) {
        return database.join(transaction, sql);
    }

    @Override
    protected @Nullable ConditionalCommit conditionalCommit() {
        return database.conditionalCommit(sql);
    }

    @Override
    public void ensureIndexes() {
        retryingContention(() -> Schema.migrate(database));
    }

    @Override
    public boolean exists() {
        return database.read(Access.FREE, database.dialect().tableNames(), Row::text)
                .contains("schema_version");
    }

    @Override
    public void finishUpgrade() {
        retryingContention(() -> Schema.finishUpgrade(database));
    }

    @Override
    public SchemaVersion findSchemaVersion() {
        return database.read(Access.FREE, Schema.versionQuery(database.dialect()), Schema::version)
                .getFirst();
    }

    @Override
    public int writers() {
        return database.writers();
    }

    @Override
    public boolean isExclusive() {
        return database.isExclusive();
    }

    @Override
    public long currentTimeMillis() {
        return database.currentTimeMillis();
    }

    @Override
    public void hintDueWork() {
        database.hintDueWork();
    }

    @Override
    public void onDueWorkHint(Runnable listener) {
        database.onDueWorkHint(listener);
    }

    @Override
    public void close() {
        database.close();
    }

    @Override
    public List<TaskRow> findAndLockDueTasks(Claim claim) {
        TaskSql tasks = sql.on(claim.table());
        return retryingContention(() -> {
            try (Session session = database.begin()) {
                List<TaskRow> claimed = new ArrayList<>();
                session.lockFlows(Set.of(claim.flow()), Set.of());
                session.query(
                        tasks.lockDue(claim),
                        row -> claimed.add(TaskSql.read(row).with(claim.lock())));
                session.flush();
                session.change(
                        tasks.setState,
                        claimed.stream()
                                .map(task -> new NewState(task.id(), task.state()))
                                .toList());
                session.commit();
                return claimed;
            }
        });
    }

    @Override
    public Set<String> renewLeases(Collection<Lease> leases, long until) {
        return retryingContention(() ->
                changeLeased(leases, state -> new TaskState(state.status(), until, state.token(), state.owner())));
    }

    @Override
    public void releaseLeases(Collection<Lease> leases, long dueAt) {
        retryingContention(() -> changeLeased(leases, state -> TaskState.of(TaskStatus.PENDING, dueAt)));
    }

    @Override
    public int eraseFlowEvents(long before, int limit) {
        List<OutboxRow> old = find(sql.outbox.flowEvents(before, limit), OutboxSql::read);
        if (!old.isEmpty()) {
            retryingContention(() -> {
                try (Session session = database.begin()) {
                    session.change(sql.outbox.delete, old);
                    session.commit();
                }
            });
        }
        return old.size();
    }

    private Set<String> changeLeased(Collection<Lease> leases, UnaryOperator<TaskState> change) {
        if (leases.isEmpty()) {
            return Set.of();
        }
        Set<Lease> held = Set.copyOf(leases);
        List<NewState> changed = new ArrayList<>();
        try (Session session = database.begin()) {
            Statements.byTable(held.stream().map(Lease::taskId).toList(), TaskTable::of)
                    .forEach((table, ids) -> session.query(sql.on(table).lockStates(ids), row -> {
                        String id = row.text();
                        TaskState state = TaskSql.readState(row);
                        if (state.status() == TaskStatus.LOCKED
                                && state.token() != null
                                && held.contains(new Lease(id, state.token()))) {
                            changed.add(new NewState(id, change.apply(state)));
                        }
                    }));
            session.flush();
            Statements.byTable(changed, task -> TaskTable.of(task.id()))
                    .forEach((table, states) -> session.change(sql.on(table).setState, states));
            session.commit();
        }
        return changed.stream().map(NewState::id).collect(Collectors.toSet());
    }

    @Override
    public List<InstanceRow> skimInstances(InstanceTable table, Collection<String> ids, Skim skim) {
        return ids.isEmpty() ? List.of() : find(sql.on(table).find(sql.live.names(skim), ids), InstanceSql::read);
    }

    @Override
    public List<InstanceSnapshot> skimSnapshots(Collection<String> ids, Skim skim) {
        return ids.isEmpty()
                ? List.of()
                : InstanceSnapshot.assemble(find(SnapshotSql.find(sql, ids, skim), SnapshotSql::read));
    }

    @Override
    public List<InstanceRow> skimInstances(
            InstanceTable table, InstanceFilter filter, @Nullable Position after, int limit, Skim skim) {
        Access access = filter.step == null && filter.variables.isEmpty() ? Access.PAGED : Access.FREE;
        return database.read(access, sql.on(table).search(filter, after, limit, skim), InstanceSql::read);
    }

    @Override
    public long countInstances(InstanceTable table, InstanceFilter filter) {
        return count(sql.on(table).count(filter));
    }

    @Override
    public List<TaskRow> skimTasks(Collection<String> ids, Skim skim) {
        Set<String> wanted = Set.copyOf(ids);
        return findInOneSnapshot(Statements.byTable(ids, TaskTable::of).entrySet().stream()
                        .map(table -> sql.on(table.getKey()).find(table.getValue(), skim)))
                .stream()
                .filter(task -> wanted.contains(task.id()))
                .toList();
    }

    @Override
    public List<TaskRow> findTasksOfInstances(Collection<String> instanceIds) {
        return instanceIds.isEmpty()
                ? List.of()
                : findInOneSnapshot(Stream.of(sql.executable, sql.external)
                        .map(table -> table.findBy(table.names(Skim.WHOLE), "instance_id", instanceIds)));
    }

    @Override
    public List<TaskRow> skimVisits(Collection<String> instanceIds, Skim skim) {
        return instanceIds.isEmpty()
                ? List.of()
                : findInOneSnapshot(Stream.of(sql.executable, sql.external)
                        .map(table -> table.visitsOf(table.names(skim), instanceIds)));
    }

    private List<TaskRow> findInOneSnapshot(Stream<Sql> queries) {
        return queries.reduce((first, next) -> first.add(" UNION ALL ").add(next))
                .map(union -> find(union, TaskSql::read))
                .orElse(List.of());
    }

    @Override
    public List<TaskRow> skimTasks(TaskFilter filter, @Nullable Position after, int limit, Skim skim) {
        Access access = TaskSql.isByInstance(filter) ? Access.KEYED : accessFor(filter);
        return database.read(access, sql.external.search(filter, sql.live, after, limit, skim), TaskSql::read);
    }

    @Override
    public long countTasks(TaskFilter filter) {
        return database.read(accessFor(filter), sql.external.count(filter, sql.live), Row::number)
                .getFirst();
    }

    /** The statistics may not know yet that most tasks are listed. */
    private static Access accessFor(TaskFilter filter) {
        return filter.onlyUnlisted ? Access.PAGED : Access.FREE;
    }

    @Override
    public List<QueueHead> findQueueHeads(TaskTable table) {
        return find(sql.on(table).queueHeads(), row -> new QueueHead(row.text(), row.number()));
    }

    @Override
    public List<QueueHead> findEarliestTasks(int limit) {
        return find(sql.executable.earliest(limit), row -> new QueueHead(row.text(), row.number()));
    }

    @Override
    public List<TaskRow> skimDueTasks(TaskTable table, String queue, long now, int limit, Skim skim) {
        return find(sql.on(table).firstDue(queue, now, limit, skim), TaskSql::read);
    }

    @Override
    public long countDueTasks(TaskTable table, String queue, long now) {
        return find(sql.on(table).countDue(queue, now), Row::number).getFirst();
    }

    @Override
    public Optional<TaskRow> findLongestWait(String queue) {
        return mailboxes.longestWait(queue);
    }

    @Override
    public List<TaskRow> findExpiredLeases(TaskTable table, long now, int limit) {
        return find(sql.on(table).expiredLeases(now, limit), TaskSql::read);
    }

    @Override
    public Optional<IncidentRow> findIncident(String id) {
        return find(sql.incidents.find(id), IncidentSql::read).stream().findFirst();
    }

    @Override
    public List<IncidentRow> searchIncidents(IncidentFilter filter, @Nullable Position after, int limit) {
        return database.read(Access.FREE, sql.incidents.search(filter, after, limit), IncidentSql::read);
    }

    @Override
    public long countIncidents(IncidentFilter filter) {
        return count(sql.incidents.count(filter));
    }

    @Override
    public List<OutboxRow> skimOutbox(String stream, long from, int limit, Skim skim) {
        return find(sql.outbox.find(stream, from, limit, skim), OutboxSql::read);
    }

    @Override
    public List<Document> skimDocuments(Shelf shelf, Collection<String> ids, Skim skim) {
        return ids.isEmpty() ? List.of() : find(sql.on(shelf).find(ids, skim), sql.on(shelf)::read);
    }

    @Override
    public List<Document> skimDocuments(Shelf shelf, String prefix, @Nullable String after, int limit, Skim skim) {
        return mailboxes
                .allIfFew(shelf, prefix)
                .map(all -> all.stream()
                        .filter(document -> after == null || Position.compareText(document.id(), after) > 0)
                        .limit(limit)
                        .toList())
                .orElseGet(() -> find(sql.on(shelf).scan(prefix, after, limit, skim), sql.on(shelf)::read));
    }

    @Override
    public List<Document> skimExpiredDocuments(Shelf shelf, long now, int limit, Skim skim) {
        return find(sql.on(shelf).expired(now, limit, skim), sql.on(shelf)::read);
    }

    @Override
    public Shortcuts shortcuts() {
        return shortcuts;
    }

    @Override
    public Fence findFence(int stripe) {
        return mailboxes.fence(stripe);
    }

    private <T> List<T> find(Sql query, Function<Row, T> reader) {
        return database.read(Access.KEYED, query, reader);
    }

    private long count(Sql query) {
        return database.read(Access.FREE, query, Row::number).getFirst();
    }
}
