package dev.sluice.internal.api.gauges;

import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.observe.Gauges;
import dev.sluice.internal.runtime.observe.Metric;
import dev.sluice.internal.state.Deferred;
import dev.sluice.internal.store.row.Skim;
import io.opentelemetry.api.common.Attributes;
import java.util.List;

record RequestGauges(Node node) implements Gauges {
    /** There is no counter of them, so each is read. */
    private static final int MOST_COUNTED = 1_000;

    private static final Metric FAILED =
            Metric.level("sluice.requests.failed", "Requests of committed transactions that could not be carried out");

    @Override
    public List<Metric> metrics() {
        return List.of(FAILED);
    }

    @Override
    public void read(Reading reading) {
        int count = node.store
                .skimDocuments(Deferred.FAILED.shelf(), Deferred.FAILED.id(), null, MOST_COUNTED, Skim.MANY)
                .size();
        reading.record(FAILED, count, Attributes.empty());
    }
}
