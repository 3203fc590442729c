package dev.sluice.internal.api.instance;

import dev.sluice.SluiceException;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.row.Skim;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Erases an instance with all that it has called, which may have been given its variables. */
final class Deletion {
    private static final int BATCH = 200;

    private final Caller caller;

    Deletion(Caller caller) {
        // Whoever let it call another team's flow made those children its own.
        this.caller = caller.unconfined();
    }

    /** The instance goes last, so that a deletion that was cut off can be asked for again. */
    void delete(String id) {
        caller.decide(facts -> InstanceDecisions.cancel(facts, id));
        List<InstanceFilter> children = childrenOf(id);
        children.forEach(this::deleteAll);
        caller.decide(facts -> InstanceDecisions.erase(facts, id, Long.MAX_VALUE));
        // A round of its call may have been under way. From here on, the call's own cancellation sees to that.
        children.forEach(this::deleteAll);
    }

    private List<InstanceFilter> childrenOf(String id) {
        return new ChildFilters(caller.node())
                .narrow(new InstanceFilter(), id, Reach.ALL)
                .toList();
    }

    private void deleteAll(InstanceFilter children) {
        for (InstanceTable table : List.of(InstanceTable.LIVE, InstanceTable.FINISHED)) {
            List<InstanceRow> batch = List.of();
            do {
                batch = caller.store()
                        .skimInstances(
                                table,
                                children,
                                batch.isEmpty() ? null : batch.getLast().position(),
                                BATCH,
                                Skim.MANY);
                // Those that call others go one at a time, or the threads would multiply with each level.
                Map<Boolean, List<String>> byCalling = batch.stream()
                        .map(InstanceRow::id)
                        .collect(Collectors.partitioningBy(
                                child -> !childrenOf(child).isEmpty()));
                byCalling.getOrDefault(true, List.of()).forEach(this::deleteUnlessGone);
                caller.node().threads.forEach(byCalling.getOrDefault(false, List.of()), this::deleteUnlessGone);
            } while (batch.size() == BATCH);
        }
    }

    private void deleteUnlessGone(String id) {
        try {
            delete(id);
        } catch (SluiceException e) {
            if (e.code() != SluiceException.Code.NOT_FOUND) {
                throw e;
            }
        }
    }
}
