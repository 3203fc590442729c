package dev.sluice.internal.runtime;

import dev.sluice.internal.decision.InstanceDecisions;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.Document;
import dev.sluice.internal.store.DocumentKey;
import dev.sluice.internal.store.InstanceFilter;
import dev.sluice.internal.store.InstanceRow;
import dev.sluice.internal.store.InstanceTable;
import dev.sluice.internal.store.Read;
import dev.sluice.internal.store.Shelf;
import dev.sluice.internal.store.TimeRange;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Erases the instances that finished longer ago than history is kept. Sinks have copies of their own. */
final class Retention {
    private static final int BATCH = 500;

    private final Node node;

    Retention(Node node) {
        this.node = node;
    }

    /** Erases one batch, and gives whether there may be more. */
    boolean eraseSome() {
        Duration keep = node.settings.keepHistory;
        if (keep == null) {
            return false;
        }
        InstanceFilter filter = new InstanceFilter();
        filter.ended = new TimeRange(Long.MIN_VALUE, node.now() - keep.toMillis());
        // This follows from the other, and is what the store has an index for.
        filter.started = filter.ended;
        List<InstanceRow> old = node.store.searchInstances(InstanceTable.FINISHED, filter, null, BATCH);
        Map<String, Document> claims = new HashMap<>();
        if (!old.isEmpty()) {
            node.store
                    .findDocuments(
                            Shelf.UNIQUE_KEYS,
                            old.stream()
                                    .map(row -> Names.instanceId(row.id()).id())
                                    .toList())
                    .forEach(claim -> claims.put(claim.id(), claim));
        }
        node.threads.forEach(old, row -> {
            DocumentKey claim = Names.instanceId(row.id());
            Request request = Request.ofEngine().knowing(facts -> {
                facts.learn(new Read.FinishedInstances(List.of(row.id())), List.of(row));
                facts.learn(new Read.One(claim), Optional.ofNullable(claims.get(claim.id())));
            });
            node.decider.decide(request, facts -> InstanceDecisions.erase(facts, row.id(), filter.ended.before()));
        });
        return old.size() == BATCH;
    }
}
