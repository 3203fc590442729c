package dev.sluice.internal.runtime.commit;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sluice.internal.runtime.support.Lanes;
import dev.sluice.internal.runtime.support.Room;
import dev.sluice.internal.runtime.support.Threads;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.QueryRepository;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The large instances with many visits, as this node last saw them. Each item of a loop would otherwise read the whole list
 * again. One is used only at the revision that the store has, so it is as good as a read.
 */
final class LargeInstances {
    /** A loop, one of its items and that item's step. */
    private static final int FEWEST_VISITS = 3;

    private final QueryRepository store;
    private final Lanes reading;
    private final Cache<String, InstanceRow> byId = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(Runtime.getRuntime().maxMemory() / 64)
            .<String, InstanceRow>weigher((id, row) -> (int) Math.min(row.bytes(), Integer.MAX_VALUE))
            .build();

    LargeInstances(QueryRepository store, Threads threads) {
        this.store = store;
        this.reading = new Lanes(threads::newLock);
    }

    Optional<InstanceRow> findLive(String id) {
        if (byId.getIfPresent(id) == null) {
            return read(id);
        }
        Optional<InstanceRow> head = store.findHead(InstanceTable.LIVE, id);
        if (head.isEmpty() || head.get().isWhole()) {
            byId.invalidate(id);
            return head;
        }
        // Of many that find it out of date, one reads it.
        return asRecentAs(head.get())
                .or(() -> reading.inside(id, () -> asRecentAs(head.get()).or(() -> read(id))));
    }

    /** {@code row} has been read or committed. */
    void saw(InstanceRow row) {
        if (row.head().visits() >= FEWEST_VISITS && row.endedAt() == null && row.bytes() > Room.FREE_BYTES) {
            byId.asMap().merge(row.id(), row, (known, seen) -> isAsRecent(known, seen) ? known : seen);
        } else if (byId.estimatedSize() > 0) {
            byId.invalidate(row.id());
        }
    }

    private Optional<InstanceRow> read(String id) {
        Optional<InstanceRow> row = store.findInstance(InstanceTable.LIVE, id).map(this::sharingTexts);
        row.ifPresent(this::saw);
        return row;
    }

    /** So that the tasks which hold a variable that has not changed all hold one copy. */
    private InstanceRow sharingTexts(InstanceRow row) {
        InstanceRow known = byId.getIfPresent(row.id());
        if (known == null) {
            return row;
        }
        Map<String, String> variables = new HashMap<>(row.variables());
        variables.replaceAll((name, json) -> {
            String same = known.variables().get(name);
            return same != null && same.equals(json) ? same : json;
        });
        return row.with(variables);
    }

    private Optional<InstanceRow> asRecentAs(InstanceRow head) {
        return Optional.ofNullable(byId.getIfPresent(head.id())).filter(known -> isAsRecent(known, head));
    }

    private static boolean isAsRecent(InstanceRow known, InstanceRow other) {
        return known.startedAt() == other.startedAt()
                && known.head().revision() >= other.head().revision();
    }
}
