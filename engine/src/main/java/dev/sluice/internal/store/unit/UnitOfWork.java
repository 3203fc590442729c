package dev.sluice.internal.store.unit;

import dev.sluice.internal.history.Recorded;
import dev.sluice.internal.history.StoredHistory;
import dev.sluice.internal.store.instance.InstanceHead;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.row.IncidentRow;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Parcel;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoredRow;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskUpdate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One atomic change of state. It belongs to one flow and touches at most one instance, so that a store can check a
 * whole group against one reading of its rows.
 *
 * @param seen the head that the decision began with. It is no guard, only a good guess at what the commit will find.
 * @param history the instance's events, stored at the revision that this commit gives it
 * @param events those of its history or of its one outbox row, for sinks and metrics
 * @param counts additions to the flow's counters
 */
public record UnitOfWork(
        String flow,
        long time,
        List<Guard> guards,
        @Nullable InstanceChange instance,
        @Nullable InstanceHead seen,
        @Nullable String history,
        List<Recorded> events,
        RowWrites rows,
        List<Fence.Raise> fences,
        Map<String, Long> counts,
        List<Parcel> parcels) {

    public static Builder builder(String flow, long time) {
        return new Builder(flow, time);
    }

    /**
     * Whether it only ends a branch of a fork, and relies on nothing that a sibling's end changes. Such units of one
     * instance need not take turns.
     */
    public boolean onlyEndsABranch() {
        return !rows.pulls().isEmpty()
                && instance instanceof InstanceChange.Update update
                && update.shift() == null
                && update.keptEventsDelta() == 0
                && rows.putDocuments().isEmpty()
                && rows.deletedDocuments().isEmpty()
                && rows.deletedPrefixes().isEmpty()
                && guards.stream()
                        .allMatch(guard -> guard instanceof Guard.Task
                                || guard instanceof Guard.Epoch
                                || guard instanceof Guard.Generation);
    }

    /** About how much memory its writes take. */
    public long bytes() {
        long bytes = (history == null ? 0 : history.length())
                + StoredRow.bytesOf(rows.createdTasks())
                + StoredRow.bytesOf(rows.putDocuments())
                + StoredRow.bytesOf(rows.outbox())
                + 64L * (rows.deletedTasks().size() + rows.deletedDocuments().size());
        for (TaskUpdate update : rows.updatedTasks()) {
            bytes += update.content().body().length();
        }
        for (Parcel parcel : parcels) {
            bytes += parcel.body().length();
        }
        return bytes
                + switch (instance) {
                    case InstanceChange.Create create -> create.row().bytes();
                    case InstanceChange.Finish finish -> finish.row().bytes();
                    case InstanceChange.Update update ->
                        StoredRow.bytesOf(update.variables().set());
                    case null, default -> 0;
                };
    }

    /** Whether it publishes, stops or starts a flow. */
    public boolean raisesGeneration() {
        return rows.putDocuments().stream().anyMatch(document -> document.key().shelf() == Shelf.FLOW_STATES);
    }

    /** This unit with each task that it creates replaced, as when a node leases it to itself. */
    public UnitOfWork withCreatedTasks(List<TaskRow> tasks) {
        return new UnitOfWork(
                flow,
                time,
                guards,
                instance,
                seen,
                history,
                events,
                rows.withCreatedTasks(tasks),
                fences,
                counts,
                parcels);
    }

    /** This unit with its events packed for the sinks that {@code sinkList} guards, and the history that is to be kept. */
    public UnitOfWork withParcels(Guard sinkList, List<Parcel> newParcels, @Nullable String keptHistory) {
        List<Guard> allGuards = new ArrayList<>(guards);
        allGuards.add(sinkList);
        return new UnitOfWork(
                flow, time, allGuards, instance, seen, keptHistory, events, rows, fences, counts, newParcels);
    }

    /** This unit, provided that the document is still as it was read. It deletes that, and the others with it. */
    public UnitOfWork consuming(Document document, List<DocumentKey> others) {
        List<Guard> allGuards = new ArrayList<>(guards);
        allGuards.add(new Guard.DocumentRevision(document.key(), document.revision()));
        List<DocumentKey> deleted = new ArrayList<>(rows.deletedDocuments());
        deleted.add(document.key());
        deleted.addAll(others);
        return new UnitOfWork(
                flow,
                time,
                allGuards,
                instance,
                seen,
                history,
                events,
                rows.withDeletedDocuments(deleted),
                fences,
                counts,
                parcels);
    }

    /** This unit, provided that there is no such document yet. It creates that, and adds one to the counter. */
    public UnitOfWork creating(Document document, String counter) {
        List<Guard> allGuards = new ArrayList<>(guards);
        allGuards.add(new Guard.DocumentRevision(document.key(), Document.ABSENT));
        List<Document> put = new ArrayList<>(rows.putDocuments());
        put.add(document);
        Map<String, Long> allCounts = new HashMap<>(counts);
        allCounts.merge(counter, 1L, Long::sum);
        return new UnitOfWork(
                flow,
                time,
                allGuards,
                instance,
                seen,
                history,
                events,
                rows.withPutDocuments(put),
                fences,
                allCounts,
                parcels);
    }

    /** Collects a unit. Each task and each document is to be written once at most, though a join may also be pulled. */
    public static final class Builder {
        private final String flow;
        private final long time;
        private final List<Guard> guards = new ArrayList<>();
        private final RowWrites rows = RowWrites.empty();
        private final List<Fence.Raise> fences = new ArrayList<>();
        private final Map<String, Long> counts = new HashMap<>();
        private @Nullable InstanceChange instance;
        private @Nullable InstanceHead seen;
        private @Nullable String history;
        private List<Recorded> events = List.of();

        private Builder(String flow, long time) {
            this.flow = flow;
            this.time = time;
        }

        public Builder guard(Guard guard) {
            guards.add(guard);
            return this;
        }

        public Builder instance(InstanceChange change) {
            instance = change;
            return this;
        }

        public Builder seen(InstanceHead head) {
            seen = head;
            return this;
        }

        public Builder history(String stored) {
            history = stored;
            return this;
        }

        public Builder history(List<Recorded> recorded) {
            events = recorded;
            return recorded.isEmpty() ? this : history(StoredHistory.write(recorded));
        }

        /** Stores an event that is no part of a change to an instance. */
        public Builder record(String stream, long position, Recorded event) {
            events = List.of(event);
            return outbox(new OutboxRow(stream, position, flow, time, StoredHistory.write(events)));
        }

        public Builder outbox(OutboxRow row) {
            rows.outbox().add(row);
            return this;
        }

        public Builder createTask(TaskRow task) {
            rows.createdTasks().add(task);
            return this;
        }

        public Builder updateTask(TaskUpdate update) {
            rows.updatedTasks().add(update);
            return this;
        }

        public Builder deleteTask(String id) {
            rows.deletedTasks().add(id);
            return this;
        }

        public Builder pull(BranchPull pull) {
            rows.pulls().add(pull);
            return this;
        }

        /** Opens the incident, or replaces the one with its id. */
        public Builder putIncident(IncidentRow incident) {
            rows.incidents().add(incident);
            return this;
        }

        /** Creates or replaces the document. */
        public Builder put(Document document) {
            rows.putDocuments().add(document);
            return this;
        }

        /** Writes the next revision of a document, provided that it is still at {@code seenRevision}. */
        public Builder putNext(DocumentKey key, long seenRevision, @Nullable Long expiresAt, String body) {
            return guard(new Guard.DocumentRevision(key, seenRevision))
                    .put(new Document(key, seenRevision + 1, expiresAt, body));
        }

        public Builder delete(DocumentKey key) {
            rows.deletedDocuments().add(key);
            return this;
        }

        /** Deletes the document, provided that it is still as it was read. */
        public Builder consume(Document document) {
            return guard(new Guard.DocumentRevision(document.key(), document.revision()))
                    .delete(document.key());
        }

        /** Deletes every document that begins with the prefix and was stored before this unit's transaction. */
        public Builder deleteAll(DocumentKey prefix) {
            rows.deletedPrefixes().add(prefix);
            return this;
        }

        public Builder raise(int stripe, Fence.Side side) {
            fences.add(new Fence.Raise(stripe, side));
            return this;
        }

        public Builder count(String counter, long delta) {
            counts.merge(counter, delta, (sum, more) -> sum + more == 0 ? null : sum + more);
            return this;
        }

        public UnitOfWork build() {
            return new UnitOfWork(flow, time, guards, instance, seen, history, events, rows, fences, counts, List.of());
        }
    }
}
