package dev.sluice.internal.batch;

import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.operation.ChoreDecisions;
import dev.sluice.internal.rollout.CatchUp;
import dev.sluice.internal.rollout.UpToDate;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A batch's life, and what it does to one instance. A receipt keeps it from changing one twice. Closing it raises its flow's
 * generation, which every such change guards, so none commits after a stop or once the receipts are gone.
 */
public final class BatchDecisions {
    private static final long KEPT_MILLIS = Duration.ofDays(30).toMillis();
    private static final long DRY_RUN_KEPT_MILLIS = Duration.ofDays(1).toMillis();

    /** What became of one instance. One that is blocked throws instead. */
    public enum Result {
        DONE,
        /** The batch has changed it already, or is closed. */
        PASSED_OVER,
        /** It is no longer as it was found, so it must be found to match again. */
        CHANGED
    }

    private BatchDecisions() {}

    public static Decision<Boolean> begin(Facts facts, StoredBatch batch) {
        facts.requireFormat(StoreFormat.V0_2, "A batch");
        FlowState flow = facts.flow(batch.flow());
        return new Decision.Commit<>(
                UnitOfWork.builder(flow.key(), facts.now())
                        .guard(new Guard.Generation(flow.key(), flow.generation()))
                        .putNext(StoredBatch.key(batch.id), Document.ABSENT, null, Json.write(batch))
                        .createTask(new Chore.RunBatch(batch.id)
                                .row(
                                        TaskTable.EXECUTABLE.taskId(facts.uniqueId()),
                                        flow.key(),
                                        facts.now(),
                                        facts.now()))
                        .build(),
                true);
    }

    /** Changes one instance. {@code restart} creates the new instance, if that is the batch's operation */
    public static Decision<Result> apply(
            Facts facts,
            StoredBatch batch,
            Document open,
            InstanceRow found,
            @Nullable Function<Facts, UnitOfWork> restart) {
        // The state is read before the batch, so that it is from before a closing that the batch does not show.
        Optional<FlowState> flow = facts.findFlow(batch.flow());
        if (flow.isEmpty()
                || facts.get(new Read.One(open.key()))
                        .filter(now -> now.revision() == open.revision() || !StoredBatch.of(now).closed)
                        .isEmpty()
                || facts.get(new Read.One(batch.receipt(found))).isPresent()) {
            return new Decision.Answer<>(Result.PASSED_OVER);
        }
        Decision<Result> change = found.endedAt() == null
                ? onLive(facts, batch.order, found)
                : onFinished(facts, flow.get(), found, restart);
        return change instanceof Decision.Commit<Result> commit
                ? new Decision.Commit<>(
                        commit.unit()
                                .creating(new Document(batch.receipt(found), 1, null, found.id()), batch.counter()),
                        Result.DONE)
                : change;
    }

    /** Throws as {@link #apply} would, and gives false if the instance is no longer there to be changed. */
    public static boolean tryOn(Facts facts, Order order, String id) {
        Optional<InstanceRow> row =
                facts.get(new Read.LiveInstance(id)).filter(live -> live.head().status() != InstanceStatus.CANCELLING);
        row.ifPresent(live -> {
            InstanceEdit edit = new InstanceEdit(facts, live);
            if (edit.rollout() < edit.flow().rollouts().size()) {
                new CatchUp(edit).run();
            }
            order.applyTo(edit);
        });
        return row.isPresent();
    }

    /** Stores how far a stretch has come, and puts the chore back. Gives false if its lease is lost. */
    public static Decision<Boolean> advance(Facts facts, TaskRow chore, StoredBatch stretch) {
        return conclude(facts, chore, stretch.id, (batch, unit) -> {
            batch.table = stretch.table;
            batch.after = stretch.after;
            batch.done = stretch.done;
            batch.blocked = stretch.blocked;
            if (!batch.closed && !batch.hasMore()) {
                close(facts, batch, unit);
            }
        });
    }

    /** Ends a closed batch that has no receipts left. {@code counted} is what its counter has. */
    public static Decision<Boolean> end(Facts facts, TaskRow chore, String id, long counted) {
        return conclude(facts, chore, id, (batch, unit) -> {
            batch.done += counted;
            batch.endedAt = facts.now();
            unit.count(batch.counter(), -counted);
        });
    }

    public static Decision<Boolean> stop(Facts facts, String id) {
        Optional<Document> stored = facts.get(new Read.One(StoredBatch.key(id)));
        StoredBatch batch = stored.map(StoredBatch::of).orElse(null);
        if (batch == null || batch.closed) {
            return new Decision.Answer<>(false);
        }
        UnitOfWork.Builder unit = UnitOfWork.builder(batch.flow(), facts.now());
        batch.stopped = true;
        batch.stoppedBy = facts.author();
        close(facts, batch, unit);
        return new Decision.Commit<>(store(unit, stored.orElseThrow(), batch).build(), true);
    }

    private static Decision<Result> onLive(Facts facts, Order order, InstanceRow found) {
        return facts.get(new Read.LiveInstance(found.id()))
                .filter(row -> row.head().equals(found.head()) && row.startedAt() == found.startedAt())
                .map(row -> UpToDate.change(facts, row, edit -> {
                    edit.relyOnWholeInstance();
                    order.applyTo(edit);
                    return edit.commit(Result.DONE);
                }))
                .orElse(new Decision.Answer<>(Result.CHANGED));
    }

    /** Of a deletion, the receipt is all: it says that the instance is to be erased. */
    private static Decision<Result> onFinished(
            Facts facts, FlowState flow, InstanceRow found, @Nullable Function<Facts, UnitOfWork> restart) {
        return new Decision.Commit<>(
                restart != null
                        ? restart.apply(facts)
                        : UnitOfWork.builder(found.flow(), facts.now())
                                .guard(new Guard.Generation(flow.key(), flow.generation()))
                                .build(),
                Result.DONE);
    }

    private static void close(Facts facts, StoredBatch batch, UnitOfWork.Builder unit) {
        batch.closed = true;
        if (!batch.dryRun) {
            FlowState flow = facts.flow(batch.flow());
            unit.putNext(Names.flow(flow.key()), flow.generation(), null, Json.write(flow.renewed()));
        }
    }

    private static Decision<Boolean> conclude(
            Facts facts, TaskRow chore, String id, BiConsumer<StoredBatch, UnitOfWork.Builder> change) {
        Optional<Document> stored = facts.get(new Read.One(StoredBatch.key(id)));
        if (stored.isEmpty() || ChoreDecisions.isLost(facts, chore)) {
            return ChoreDecisions.finish(facts, chore, unit -> {});
        }
        StoredBatch batch = StoredBatch.of(stored.get());
        UnitOfWork.Builder unit = UnitOfWork.builder(batch.flow(), facts.now());
        change.accept(batch, unit);
        if (batch.endedAt == null) {
            ChoreDecisions.requeue(unit, chore, new Chore.RunBatch(id), facts.now());
        } else {
            ChoreDecisions.end(unit, chore);
        }
        return new Decision.Commit<>(store(unit, stored.get(), batch).build(), true);
    }

    private static UnitOfWork.Builder store(UnitOfWork.Builder unit, Document before, StoredBatch batch) {
        Long expiry = batch.endedAt == null ? null : batch.endedAt + (batch.dryRun ? DRY_RUN_KEPT_MILLIS : KEPT_MILLIS);
        return unit.putNext(before.key(), before.revision(), expiry, Json.write(batch));
    }
}
