package dev.sluice.internal.store.commit;

import dev.sluice.internal.json.NotUnderstood;
import dev.sluice.internal.store.row.Skim;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets the look-ups by id that wait at the same moment share a query. Each is answered by a query that began after it
 * was asked for, so it is as fresh as one of its own. A lone one goes at once.
 */
public final class SharedRead<K, T> {

    private static final int MOST_IDS = Skim.MOST_FEW;

    /** A query that takes longer than this holds up no other. */
    private static final long PATIENCE_MILLIS = 5;

    private static final class Query<K, T> {
        final Set<K> ids = new HashSet<>();
        final CountDownLatch ended = new CountDownLatch(1);

        int askers;

        /** Null if it failed. */
        volatile @Nullable Map<K, T> found;
    }

    private final Function<Collection<K>, List<T>> findAll;
    private final Function<T, K> idOf;
    private @Nullable Query<K, T> gathering;
    private volatile boolean wasShared;
    private CountDownLatch lastEnded = new CountDownLatch(0);

    public SharedRead(Function<Collection<K>, List<T>> findAll, Function<T, K> idOf) {
        this.findAll = findAll;
        this.idOf = idOf;
    }

    public Optional<T> find(K id) {
        Query<K, T> query;
        CountDownLatch ahead = null;
        synchronized (this) {
            if (gathering == null || gathering.ids.size() == MOST_IDS) {
                gathering = new Query<>();
                ahead = lastEnded;
                lastEnded = gathering.ended;
            }
            query = gathering;
            query.ids.add(id);
            query.askers++;
        }
        if (ahead == null) {
            await(query.ended, Long.MAX_VALUE);
        } else {
            try {
                await(ahead, PATIENCE_MILLIS);
                if (wasShared) {
                    Gathering.whileItGrows(() -> sizeOf(query));
                }
            } finally { // Even out of memory, as the others wait for it.
                run(query);
            }
        }
        Map<K, T> found = query.found;
        // The failure may have been the other caller's own, such as an interrupt.
        return found == null ? findAll.apply(List.of(id)).stream().findFirst() : Optional.ofNullable(found.get(id));
    }

    private synchronized int sizeOf(Query<K, T> query) {
        return query.askers;
    }

    private void run(Query<K, T> query) {
        synchronized (this) {
            wasShared = query.askers > 1;
            if (query.equals(gathering)) {
                gathering = null;
            }
        }
        try {
            Map<K, T> found = new HashMap<>();
            findAll.apply(query.ids).forEach(row -> found.put(idOf.apply(row), row));
            query.found = found;
        } catch (NotUnderstood e) {
            // The row may be another caller's, so each asks again alone.
        } finally {
            query.ended.countDown();
        }
    }

    private static void await(CountDownLatch latch, long millis) {
        try {
            if (latch.getCount() > 0) {
                var unused = latch.await(millis, TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
