package dev.sluice.internal.lookup;

import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.SinkList;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Shelf;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads all the documents under a prefix, or all the rows of a list, a page at a time. */
public final class Scans {
    private static final int PAGE = 1_000;
    private static final int ROWS_AT_ONCE = 250;

    private Scans() {}

    public static Stream<Document> all(QueryRepository store, DocumentKey prefix) {
        return after(store, prefix, null);
    }

    public static Stream<Document> after(QueryRepository store, DocumentKey prefix, @Nullable String id) {
        return Stream.iterate(
                        store.scanDocuments(prefix.shelf(), prefix.id(), id, PAGE),
                        page -> !page.isEmpty(),
                        page -> !Batch.isFull(page, PAGE)
                                ? List.of()
                                : store.scanDocuments(
                                        prefix.shelf(),
                                        prefix.id(),
                                        page.getLast().id(),
                                        PAGE))
                .flatMap(List::stream);
    }

    /** Every row past {@code after}, read a batch at a time and only as far as the stream is used. */
    public static <R> Stream<R> rows(
            @Nullable Position after,
            BiFunction<@Nullable Position, Integer, List<R>> read,
            Function<R, Position> placeOf) {
        return batches(after, read, placeOf).flatMap(List::stream);
    }

    public static <R> Stream<List<R>> batches(
            @Nullable Position after,
            BiFunction<@Nullable Position, Integer, List<R>> read,
            Function<R, Position> placeOf) {
        return Stream.iterate(
                read.apply(after, ROWS_AT_ONCE),
                batch -> !batch.isEmpty(),
                batch -> read.apply(placeOf.apply(batch.getLast()), ROWS_AT_ONCE));
    }

    public static Stream<FlowState> flows(QueryRepository store) {
        return all(store, Shelf.FLOW_STATES.key(""))
                .filter(document -> !document.key().equals(SinkList.KEY))
                .map(FlowState::of)
                .filter(FlowState::exists);
    }
}
