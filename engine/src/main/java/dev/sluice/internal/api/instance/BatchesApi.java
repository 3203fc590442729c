package dev.sluice.internal.api.instance;

import dev.sluice.BatchOperation;
import dev.sluice.BatchRun;
import dev.sluice.Batches;
import dev.sluice.InstanceQuery;
import dev.sluice.Page;
import dev.sluice.SluiceException;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.api.request.LargePages;
import dev.sluice.internal.batch.BatchDecisions;
import dev.sluice.internal.batch.Order;
import dev.sluice.internal.batch.StoredBatch;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.search.Finder;
import dev.sluice.internal.state.Criteria;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.Position;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@link Batches} on a node. */
public final class BatchesApi implements Batches {
    private final Caller caller;
    private final Node node;

    public BatchesApi(Caller caller) {
        this.caller = caller;
        this.node = caller.node();
    }

    @Override
    public BatchRun start(InstanceQuery instances, BatchOperation operation) {
        return begin(newBatch(instances, operation));
    }

    @Override
    public BatchRun preview(InstanceQuery instances, BatchOperation operation) {
        StoredBatch batch = newBatch(instances, operation);
        batch.dryRun = true;
        node.batches.tryOut(batch);
        if (batch.hasMore()) {
            return begin(batch);
        }
        batch.endedAt = node.now();
        return batch.show(false, 0);
    }

    @Override
    public BatchRun get(String id) {
        return show(stored(id));
    }

    @Override
    public BatchRun stop(String id) {
        String known = stored(id).id;
        caller.decide(facts -> BatchDecisions.stop(facts, known));
        // Another's stop may be stored and not yet have returned.
        node.store.awaitEarlierGenerations();
        return get(id);
    }

    @Override
    public Page<BatchRun> page(@Nullable String flow, int limit, @Nullable String cursor) {
        return LargePages.documents(
                caller,
                StoredBatch.ALL,
                limit,
                cursor,
                document -> Optional.of(StoredBatch.of(document))
                        .filter(batch -> !batch.dryRun
                                && caller.reaches(batch.flow())
                                && (flow == null || flow.equals(batch.flow())))
                        .map(this::show));
    }

    private StoredBatch newBatch(InstanceQuery instances, BatchOperation operation) {
        if (!(instances instanceof InstanceSearch search) || search.criteria.flow == null) {
            throw Rejections.badRequest("A batch needs a search for instances that names a flow");
        }
        String flow = caller.flow(search.criteria.flow);
        if (node.catalog.refresh(flow).isEmpty()) {
            throw Rejections.noFlow(flow);
        }
        StoredBatch batch = new StoredBatch(node.ids.next(), search.criteria, orderOf(operation));
        batch.startedAt = node.now();
        batch.startedBy = caller.author();
        batch.first = beforeNewest(flow);
        batch.after = batch.first;
        return batch;
    }

    /** No id holds a control character, so there is none between the newest and this. */
    private Position beforeNewest(String flow) {
        Criteria all = new Criteria();
        all.flow = flow;
        return new Finder(node, node.catalog, all, List.of(InstanceTable.values()))
                .after(null, 1).rows().stream()
                        .map(newest -> new Position(newest.startedAt(), newest.id() + '\u0001'))
                        .findFirst()
                        .orElse(new Position(0, ""));
    }

    private BatchRun begin(StoredBatch batch) {
        batch.total = new Finder(node, node.catalog, batch.criteria, batch.order.tables()).count();
        caller.decide(facts -> BatchDecisions.begin(facts, batch));
        return batch.show(true, 0);
    }

    private Order orderOf(BatchOperation operation) {
        return switch (operation) {
            case BatchOperation.Move move ->
                new Order(
                        BatchRun.Kind.MOVE,
                        stepOf(move.from()),
                        caller.bounds().name("step's id", move.to()),
                        false,
                        setting(move.variables()));
            case BatchOperation.Skip skip ->
                new Order(BatchRun.Kind.SKIP, stepOf(skip.step()), null, false, setting(skip.variables()));
            case BatchOperation.Restart restart ->
                new Order(BatchRun.Kind.RESTART, stepOf(restart.at()), null, false, setting(Map.of()));
            case BatchOperation.Cancel cancel ->
                new Order(BatchRun.Kind.CANCEL, null, null, cancel.undo(), setting(Map.of()));
            case BatchOperation.SetVariables set ->
                new Order(
                        BatchRun.Kind.SET,
                        null,
                        null,
                        false,
                        Order.Change.of(new InstancesApi(caller).checked(set.change())));
            case BatchOperation.Pause pause -> Order.of(BatchRun.Kind.PAUSE);
            case BatchOperation.Resume resume -> Order.of(BatchRun.Kind.RESUME);
            case BatchOperation.Retry retry -> Order.of(BatchRun.Kind.RETRY);
            case BatchOperation.Delete delete -> Order.of(BatchRun.Kind.DELETE);
        };
    }

    private @Nullable String stepOf(@Nullable String id) {
        return id == null ? null : caller.bounds().name("step's id", id);
    }

    private Order.Change setting(Map<String, ? extends @Nullable Object> variables) {
        return Order.Change.setting(caller.bounds().variables(variables));
    }

    private StoredBatch stored(String id) {
        return node.store
                .findDocument(StoredBatch.key(Caller.existing(id, BatchesApi::notFound)))
                .map(StoredBatch::of)
                .filter(batch -> caller.reaches(batch.flow()))
                .orElseThrow(() -> notFound(id));
    }

    /** The end of a batch empties its counter, so the batch is read again after that. */
    private BatchRun show(StoredBatch batch) {
        if (batch.dryRun || batch.endedAt != null) {
            return batch.show(true, 0);
        }
        long counted = node.counters.read(batch.flow()).getOrDefault(batch.counter(), 0L);
        return node.store
                .findDocument(StoredBatch.key(batch.id))
                .map(StoredBatch::of)
                .orElse(batch)
                .show(true, counted);
    }

    private static SluiceException notFound(String id) {
        return Rejections.notFound("There is no batch " + Rejections.quote(id));
    }
}
