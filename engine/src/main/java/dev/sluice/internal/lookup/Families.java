package dev.sluice.internal.lookup;

import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.QueryRepository;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Looks up instances' ancestors, and remembers what it finds, so it is for one batch. */
public final class Families {
    private static final long CLOCK_MARGIN_MILLIS = 60_000;

    private final QueryRepository store;
    private final Map<String, Optional<InstanceRow>> byId = new HashMap<>();

    public Families(QueryRepository store) {
        this.store = store;
    }

    /** Whether an instance that called it, however indirectly, has yet to end, and so may still collect its result. */
    public boolean hasLiveAncestor(InstanceRow row) {
        return parentOf(row)
                .filter(parent -> parent.endedAt() == null || hasLiveAncestor(parent))
                .isPresent();
    }

    public boolean hasParent(InstanceRow row) {
        return parentOf(row).isPresent();
    }

    private Optional<InstanceRow> parentOf(InstanceRow row) {
        return Optional.ofNullable(InstanceBody.of(row).parent())
                .flatMap(parent -> byId.computeIfAbsent(parent.instanceId(), this::find)
                        // A later instance may have the id of one that was erased.
                        .filter(found -> found.startedAt() <= row.startedAt() + CLOCK_MARGIN_MILLIS
                                && depthOf(found) == parent.depth() - 1));
    }

    private static int depthOf(InstanceRow row) {
        InstanceBody.Parent parent = InstanceBody.of(row).parent();
        return parent == null ? 0 : parent.depth();
    }

    /** Live first, so that one that finishes meanwhile is not missed. */
    private Optional<InstanceRow> find(String id) {
        return store.findHead(InstanceTable.LIVE, id).or(() -> store.findHead(InstanceTable.FINISHED, id));
    }
}
