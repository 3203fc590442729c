package dev.sluice.internal.store.commit;

import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.row.StoredRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads the rows that a skim has left unread. Callers take turns at that, and hold nothing while they wait. */
final class LargeRows {
    /** On its way from the database, the largest row that the default limits allow takes about a fifth of this. */
    private static final long HEAP_FOR_EACH_READER = 256 << 20;

    /** Reads rows again by their keys, and leaves out those that are gone. */
    interface Again<T> {
        List<T> read(List<T> rows, Skim skim);
    }

    private final Semaphore turns =
            new Semaphore(Math.clamp(Runtime.getRuntime().maxMemory() / HEAP_FOR_EACH_READER, 1, 16), true);

    /** All that the read finds, from one query. */
    <T extends StoredRow> List<T> all(Skim skim, Function<Skim, List<T>> read) {
        return ifWhole(read.apply(skim)).orElseGet(() -> inTurn(() -> read.apply(Skim.WHOLE)));
    }

    /** The first rows that the read finds, up to a full {@link Batch}. */
    <T extends StoredRow, K> List<T> batch(
            int limit, Function<Skim, List<T>> read, Again<T> again, Function<T, K> keyOf) {
        Skim skim = Skim.of(limit);
        Optional<List<T>> whole = Optional.empty();
        while (whole.isEmpty()) {
            whole = ifWhole(read.apply(skim)).or(() -> inTurn(() -> complete(read.apply(skim), limit, again, keyOf)));
        }
        return whole.get();
    }

    /** Empty if rows that have gone meanwhile leave it so short that it would pass for the last. */
    private static <T extends StoredRow, K> Optional<List<T>> complete(
            List<T> skimmed, int limit, Again<T> again, Function<T, K> keyOf) {
        List<T> whole = new ArrayList<>();
        Map<K, T> readAgain = new HashMap<>();
        long bytes = 0;
        for (int index = 0; index < skimmed.size() && bytes < Batch.MOST_BYTES; index++) {
            T row = skimmed.get(index);
            K key = keyOf.apply(row);
            if (!row.isWhole() && !readAgain.containsKey(key)) {
                again.read(skimmed.subList(index, Math.min(skimmed.size(), index + Skim.MOST_FEW)), Skim.FEW)
                        .forEach(found -> readAgain.put(keyOf.apply(found), found));
            }
            row = row.isWhole() ? row : readAgain.get(key);
            if (row != null && !row.isWhole()) {
                row = again.read(List.of(row), Skim.WHOLE).stream()
                        .filter(found -> keyOf.apply(found).equals(key))
                        .findFirst()
                        .orElse(null);
            }
            if (row != null) {
                whole.add(row);
                bytes += row.bytes();
            }
        }
        return skimmed.size() < limit || Batch.isFull(whole, limit) ? Optional.of(whole) : Optional.empty();
    }

    private static <T extends StoredRow> Optional<List<T>> ifWhole(List<T> rows) {
        return rows.stream().allMatch(StoredRow::isWhole) ? Optional.of(rows) : Optional.empty();
    }

    private <T> T inTurn(Supplier<T> read) {
        turns.acquireUninterruptibly();
        try {
            return read.get();
        } finally {
            turns.release();
        }
    }
}
