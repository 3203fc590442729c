package dev.sluice.internal.store.memory;

import dev.sluice.SluiceException;
import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.commit.HandlersPart;
import dev.sluice.internal.store.commit.StoreTransaction;
import dev.sluice.internal.store.commit.TransactionalRepository;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceSnapshot;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.IncidentFilter;
import dev.sluice.internal.store.query.InstanceFilter;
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
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One node's view of a {@link MemoryStore}. Every answer has a fixed order, so that a simulation can be replayed, and a
 * test may extend the class to put faults around its transactions.
 */
public class MemoryRepository extends TransactionalRepository {
    private final MemoryStore store;
    private final Map<Class<?>, Supplier<Staging>> lenders = new ConcurrentHashMap<>();

    /** On a new, empty store. */
    public MemoryRepository() {
        this(new MemoryStore());
    }

    public MemoryRepository(MemoryStore store) {
        this.store = store;
    }

    @Override
    protected StoreTransaction begin(String committerId) {
        return new MemoryTransaction(store, committerId);
    }

    @Override
    protected HandlersPart beginForHandler(String committerId, StepTransaction.Terms terms) {
        Staging lent = Optional.ofNullable(lenders.get(terms.type()))
                .orElseThrow(() -> notShared(terms.type()))
                .get();
        return new MemoryHandlersPart(lent, () -> begin(committerId));
    }

    @Override
    public Class<? extends AutoCloseable> transactionType() {
        return Staged.class;
    }

    @Override
    public JoinedTransaction join(AutoCloseable transaction) {
        if (transaction instanceof Staging staging) {
            return staging.staged().joinedBy(this);
        }
        throw notShared(transaction.getClass());
    }

    /** Says what a handler gets that asks for its step's transaction as this type. */
    public void lendAs(Class<?> type, Supplier<Staging> begin) {
        lenders.put(type, begin);
    }

    /** Commits the new rows of a caller's transaction. */
    void insert(Changes changes) {
        store.write(tables -> tables.tryApply(changes));
    }

    private static SluiceException notShared(Class<?> type) {
        return JoinedTransaction.refusal("its store is in memory, where a " + type.getSimpleName()
                + " does not reach. In a test, use the DataSource that the test kit's join gives");
    }

    @Override
    public void ensureIndexes() {
        // The tables are made with their indexes.
    }

    @Override
    public void finishUpgrade() {
        store.finishUpgrade();
    }

    @Override
    public SchemaVersion findSchemaVersion() {
        return store.schema();
    }

    @Override
    public int writers() {
        return 1;
    }

    @Override
    public boolean isExclusive() {
        return false;
    }

    @Override
    public long currentTimeMillis() {
        return store.currentTimeMillis();
    }

    @Override
    public void hintDueWork() {
        store.hint(this);
    }

    @Override
    public void onDueWorkHint(Runnable listener) {
        store.listen(this, listener);
    }

    /** Keeps the data, and leaves this repository usable. */
    @Override
    public void close() {
        store.stopListening(this);
    }

    @Override
    public List<TaskRow> findAndLockDueTasks(Claim claim) {
        return store.write(tables -> {
            if (tables.revisionOf(Shelf.FLOW_STATES.key(claim.flow())) != claim.generation()) {
                return List.of();
            }
            TaskRows tasks = tables.tasks(claim.table());
            List<TaskRow> locked = tasks.due(claim.queue(), claim.now())
                    .limit(claim.limit())
                    .map(row -> row.with(claim.lock()))
                    .toList();
            locked.forEach(tasks::put);
            return Skims.tasks(locked, Skim.of(claim.limit()));
        });
    }

    @Override
    public Set<String> renewLeases(Collection<Lease> leases, long until) {
        return changeLeased(leases, state -> new TaskState(state.status(), until, state.token(), state.owner()));
    }

    @Override
    public void releaseLeases(Collection<Lease> leases, long dueAt) {
        changeLeased(leases, state -> TaskState.of(TaskStatus.PENDING, dueAt));
    }

    @Override
    public int eraseFlowEvents(long before, int limit) {
        return store.write(tables -> tables.eraseFlowEvents(before, limit));
    }

    private Set<String> changeLeased(Collection<Lease> leases, UnaryOperator<TaskState> change) {
        return store.write(tables -> {
            Set<String> changed = new LinkedHashSet<>();
            for (Lease lease : leases) {
                if (tables.tableOfTask(lease.taskId()).changeLeased(lease, change)) {
                    changed.add(lease.taskId());
                }
            }
            return changed;
        });
    }

    @Override
    public List<InstanceRow> skimInstances(InstanceTable table, Collection<String> ids, Skim skim) {
        return Skims.instances(store.read(tables -> tables.instances(table).findAll(ids)), skim);
    }

    @Override
    public List<InstanceSnapshot> skimSnapshots(Collection<String> ids, Skim skim) {
        return store.read(tables -> Stream.of(InstanceTable.values())
                .flatMap(table -> Skims.instances(tables.instances(table).findAll(ids), skim).stream())
                .map(row -> new InstanceSnapshot(row, skimVisits(List.of(row.id()), skim)))
                .toList());
    }

    @Override
    public List<InstanceRow> skimInstances(
            InstanceTable table, InstanceFilter filter, @Nullable Position after, int limit, Skim skim) {
        return Skims.instances(
                store.read(tables ->
                        tables.search(table, filter, after).limit(limit).toList()),
                skim);
    }

    @Override
    public long countInstances(InstanceTable table, InstanceFilter filter) {
        return store.read(tables -> tables.search(table, filter, null).count());
    }

    @Override
    public List<TaskRow> skimTasks(Collection<String> ids, Skim skim) {
        return Skims.tasks(
                store.read(tables -> ids.stream()
                        .distinct()
                        .flatMap(id -> tables.tableOfTask(id).find(id).stream())
                        .toList()),
                skim);
    }

    @Override
    public List<TaskRow> skimVisits(Collection<String> instanceIds, Skim skim) {
        return Skims.tasks(
                findTasksOfInstances(instanceIds).stream()
                        .filter(task -> task.kind() != TaskKind.SUBSCRIPTION)
                        .toList(),
                skim);
    }

    @Override
    public List<TaskRow> findTasksOfInstances(Collection<String> instanceIds) {
        return store.read(tables ->
                instanceIds.stream().distinct().flatMap(tables::tasksOf).toList());
    }

    @Override
    public List<TaskRow> skimTasks(TaskFilter filter, @Nullable Position after, int limit, Skim skim) {
        return Skims.tasks(
                store.read(tables -> tables.search(filter, after).limit(limit).toList()), skim);
    }

    @Override
    public long countTasks(TaskFilter filter) {
        return store.read(tables -> tables.search(filter, null).count());
    }

    @Override
    public List<QueueHead> findQueueHeads(TaskTable table) {
        return store.read(tables -> tables.tasks(table).queueHeads());
    }

    @Override
    public List<QueueHead> findEarliestTasks(int limit) {
        return store.read(tables -> tables.tasks(TaskTable.EXECUTABLE).earliest(limit));
    }

    @Override
    public List<TaskRow> skimDueTasks(TaskTable table, String queue, long now, int limit, Skim skim) {
        return Skims.tasks(
                store.read(tables ->
                        tables.tasks(table).due(queue, now).limit(limit).toList()),
                skim);
    }

    @Override
    public long countDueTasks(TaskTable table, String queue, long now) {
        return store.read(tables -> tables.tasks(table).due(queue, now).count());
    }

    @Override
    public Optional<TaskRow> findLongestWait(String queue) {
        return store.read(tables -> tables.tasks(TaskTable.EXTERNAL).longestWait(queue));
    }

    @Override
    public List<TaskRow> findExpiredLeases(TaskTable table, long now, int limit) {
        return Skims.tasks(
                store.read(tables ->
                        tables.tasks(table).expiredLeases(now).limit(limit).toList()),
                Skim.of(limit));
    }

    @Override
    public Optional<IncidentRow> findIncident(String id) {
        return store.read(tables -> tables.incidents().find(id));
    }

    @Override
    public List<IncidentRow> searchIncidents(IncidentFilter filter, @Nullable Position after, int limit) {
        return store.read(
                tables -> tables.incidents().search(filter, after).limit(limit).toList());
    }

    @Override
    public long countIncidents(IncidentFilter filter) {
        return store.read(tables -> tables.incidents().search(filter, null).count());
    }

    @Override
    public List<OutboxRow> skimOutbox(String stream, long from, int limit, Skim skim) {
        return Skims.outbox(
                store.read(tables -> Index.valuesPast(tables.stream(stream).tailMap(from, true), null)
                        .limit(limit)
                        .toList()),
                skim);
    }

    @Override
    public List<Document> skimDocuments(Shelf shelf, Collection<String> ids, Skim skim) {
        return Skims.documents(store.read(tables -> tables.shelf(shelf).findAll(ids)), skim);
    }

    @Override
    public List<Document> skimDocuments(Shelf shelf, String prefix, @Nullable String after, int limit, Skim skim) {
        return Skims.documents(
                store.read(tables ->
                        tables.shelf(shelf).scan(prefix, after).limit(limit).toList()),
                skim);
    }

    @Override
    public List<Document> skimExpiredDocuments(Shelf shelf, long now, int limit, Skim skim) {
        return Skims.documents(
                store.read(
                        tables -> tables.shelf(shelf).expired(now).limit(limit).toList()),
                skim);
    }

    @Override
    public Fence findFence(int stripe) {
        return store.read(tables -> tables.fence(stripe));
    }
}
