package dev.sluice.internal.lookup;

import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.StoredRow;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some rows, and the place to go on from unless they are the last. */
public record Slice<R>(List<R> rows, @Nullable Position next) {
    public static <R extends StoredRow> Slice<R> of(List<R> batch, int limit, Function<R, Position> placeOf) {
        return new Slice<>(batch, Batch.isFull(batch, limit) ? placeOf.apply(batch.getLast()) : null);
    }

    public <T> Slice<T> flatMap(Function<R, Stream<T>> expand) {
        return new Slice<>(rows.stream().flatMap(expand).toList(), next);
    }
}
