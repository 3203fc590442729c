package dev.sluice.internal.runtime.support;

import dev.sluice.internal.store.commit.SharedRead;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.unit.InstanceChange;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Waits for instances to end, on whichever node they do. */
public final class Endings {
    private final Watches watches;
    private final SharedRead<String, InstanceRow> live;
    private volatile boolean closed;

    Endings(QueryRepository store, Watches watches) {
        this.watches = watches;
        this.live = new SharedRead<>(ids -> store.skimInstances(InstanceTable.LIVE, ids, Skim.MANY), InstanceRow::id);
    }

    /** Returns once no live instance has the id, the time has passed, the caller has given up or the node is closing. */
    public void await(String id, Duration atMost, BooleanSupplier isAbandoned) throws InterruptedException {
        watches.await(
                id,
                InstanceChange.Finish.class::isInstance,
                () -> closed || isAbandoned.getAsBoolean() || live.find(id).isEmpty(),
                TimeUnit.NANOSECONDS.convert(atMost));
    }

    public void close() {
        closed = true;
    }

    public boolean isClosed() {
        return closed;
    }
}
