package dev.sluice.internal.runtime.support;

import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.row.SchemaVersion;
import dev.sluice.internal.store.row.StoreFormat;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** What a node knows of its store's format. */
public final class FormatGate {
    private final QueryRepository store;
    private final AtomicReference<StoreFormat> known = new AtomicReference<>(StoreFormat.V0_1);
    private volatile boolean shutOut;

    public FormatGate(QueryRepository store) {
        this.store = store;
    }

    /** As it was last read, which is never later than it is. */
    public StoreFormat known() {
        return Objects.requireNonNull(known.get());
    }

    /** As {@link StoreFormat#require}. It asks the store before it refuses. */
    public void require(StoreFormat needed, String feature) {
        (known().allows(needed) ? known() : refresh()).require(needed, feature);
    }

    /** Reads it, and throws if a later release has shut this one out. */
    public StoreFormat refresh() {
        SchemaVersion version = store.findSchemaVersion();
        shutOut = version.shutsOutThisRelease();
        return known.accumulateAndGet(version.format(), (a, b) -> a.allows(b) ? a : b);
    }

    public void refreshIfBehind() {
        if (known() != StoreFormat.NEWEST) {
            refresh();
        }
    }

    public boolean isShutOut() {
        return shutOut;
    }
}
