package dev.sluice.internal.api;

import dev.sluice.SluiceException;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.batch.StoredBatch;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.draft.DraftDecisions;
import dev.sluice.internal.lookup.Scans;
import dev.sluice.internal.publish.DeletionDecisions;
import dev.sluice.internal.publish.FlowDecisions;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.repair.Deletion;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.KeptEvent;
import dev.sluice.internal.state.Mailbox;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Deletes a flow. It first shuts out new work, and removes the flow last, so that one that was cut off can be asked for again. */
final class FlowDeletion {
    private static final int AT_ONCE = 500;

    private final Caller caller;
    private final Node node;
    private final String key;
    private final InstanceFilter instances = new InstanceFilter();

    FlowDeletion(Caller caller, String key) {
        this.caller = caller;
        this.node = caller.node();
        this.key = key;
        instances.flow = key;
    }

    void run(boolean eraseInstances) {
        if (!eraseInstances && hasInstances()) {
            throw inUse();
        }
        FlowState shut = caller.decide(facts -> DeletionDecisions.setDeleting(facts, key, true));
        node.store.awaitEarlierGenerations();
        if (eraseInstances) {
            new Deletion(node, node.catalog, node.decider, caller.author()).deleteAll(instances);
        } else if (hasInstances()) {
            caller.decide(facts -> DeletionDecisions.setDeleting(facts, key, false));
            throw inUse();
        }
        deleteThose(Mailbox.INBOXES, event -> KeptEvent.of(event).flow().equals(key));
        deleteThose(StoredBatch.ALL, batch -> StoredBatch.of(batch).flow().equals(key));
        List<DocumentKey> routes = IntStream.rangeClosed(1, shut.version())
                .mapToObj(version -> node.catalog.definition(key, version))
                .flatMap(version -> FlowDecisions.eventTypesOf(version).stream())
                .distinct()
                .map(type -> Names.within(Names.routes(type), key))
                .toList();
        caller.decide(facts -> DeletionDecisions.remove(facts, shut, routes, unit -> {
            DraftDecisions.erase(facts, unit, key);
            unit.deleteAll(StoredBatch.ofFlow(key));
        }));
    }

    private boolean hasInstances() {
        return Stream.of(InstanceTable.values())
                .anyMatch(table -> !node.store
                        .skimInstances(table, instances, null, 1, Skim.MANY)
                        .isEmpty());
    }

    private SluiceException inUse() {
        return Rejections.stale("Flow " + key
                + " has instances, live or finished; to erase those too, give eraseInstances or --erase-instances");
    }

    private void deleteThose(DocumentKey prefix, Predicate<Document> isOfFlow) {
        Iterator<DocumentKey> keys = Scans.all(node.store, prefix)
                .filter(isOfFlow)
                .map(Document::key)
                .iterator();
        while (keys.hasNext()) {
            List<DocumentKey> some = new ArrayList<>();
            while (keys.hasNext() && some.size() < AT_ONCE) {
                some.add(keys.next());
            }
            caller.decide(facts -> {
                UnitOfWork.Builder unit = UnitOfWork.builder(key, facts.now());
                some.forEach(unit::delete);
                return new Decision.Commit<>(unit.build(), true);
            });
        }
    }
}
