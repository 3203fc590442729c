package dev.sluice.internal.runtime.upkeep;

import dev.sluice.internal.lookup.Families;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.query.TimeRange;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.Skim;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** Erases what is older than history is kept. Sinks have copies of their own. */
public final class Retention {
    private static final int BATCH = 500;
    private static final long FLOW_EVENTS_EVERY_MILLIS = Duration.ofMinutes(10).toMillis();

    private final NodeBase node;
    private final Decider decider;
    private final Lock erasing;
    /** Where a pass has got to. It leaves behind the children that are still needed. */
    private @Nullable Position passed;

    private long nextLookAtFlowEvents = Long.MIN_VALUE;

    public Retention(NodeBase node, Decider decider) {
        this.node = node;
        this.decider = decider;
        this.erasing = node.threads.newLock();
    }

    /** Erases one batch, and gives whether there may be more. */
    public boolean eraseSome() {
        Duration keep = node.settings.keepHistory;
        if (keep == null) {
            return false;
        }
        erasing.lock();
        try {
            long before = node.now() - keep.toMillis();
            return eraseInstances(before) || eraseFlowEvents(before, keep);
        } finally {
            erasing.unlock();
        }
    }

    private boolean eraseInstances(long before) {
        InstanceFilter filter = new InstanceFilter();
        filter.ended = new TimeRange(Long.MIN_VALUE, before);
        // This follows from the other, and is what the store has an index for.
        filter.started = filter.ended;
        List<InstanceRow> found = node.store.skimInstances(InstanceTable.FINISHED, filter, passed, BATCH, Skim.MANY);
        Families families = new Families(node.store);
        List<InstanceRow> old =
                found.stream().filter(row -> !families.hasLiveAncestor(row)).toList();
        Map<String, Document> claims = new HashMap<>();
        node.store
                .skimDocuments(
                        Shelf.UNIQUE_KEYS,
                        old.stream().map(row -> Names.instanceId(row.id()).id()).toList(),
                        Skim.WHOLE)
                .forEach(claim -> claims.put(claim.id(), claim));
        node.threads.forEach(old, row -> {
            DocumentKey claim = Names.instanceId(row.id());
            Request request = Request.ofEngine().knowing(facts -> {
                facts.learn(new Read.FinishedHead(row.id()), Optional.of(row));
                facts.learn(new Read.One(claim), Optional.ofNullable(claims.get(claim.id())));
            });
            decider.decide(request, facts -> InstanceDecisions.erase(facts, row.id(), before));
        });
        passed = found.size() == BATCH ? found.getLast().position() : null;
        return passed != null;
    }

    /** No index has them by age, so a look costs as much as there are. */
    private boolean eraseFlowEvents(long before, Duration keep) {
        if (node.now() < nextLookAtFlowEvents) {
            return false;
        }
        boolean more = node.store.eraseFlowEvents(before, BATCH) == BATCH;
        if (!more) {
            nextLookAtFlowEvents = node.now() + Math.min(keep.toMillis(), FLOW_EVENTS_EVERY_MILLIS);
        }
        return more;
    }
}
