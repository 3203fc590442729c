package dev.sluice.internal.api.request;

import dev.sluice.Page;
import dev.sluice.internal.lookup.Slice;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Pages of items that may be large, which end early once they have a {@link Batch}'s worth. */
public final class LargePages {
    /** Reads about so many rows past a place. */
    public interface Source<R> {
        Slice<R> after(@Nullable Position place, int most);
    }

    /** An item, with its place in the list and the memory that it takes. */
    public record Shown<T>(Position place, T item, long bytes) {}

    private record Gathered<T>(Page<T> page, long bytes) {}

    private LargePages() {}

    public static <R, T> Page<T> read(
            Caller caller, int limit, @Nullable String cursor, Source<R> source, Function<R, Shown<T>> show) {
        Position from = Pages.decode(cursor);
        Pages.checked(limit);
        return caller.answer(() -> gather(limit, from, source, show), Gathered::bytes)
                .page();
    }

    /** The documents under a prefix, by id. One that shows as nothing is left out. */
    public static <T> Page<T> documents(
            Caller caller,
            DocumentKey prefix,
            int limit,
            @Nullable String cursor,
            Function<Document, Optional<T>> show) {
        Function<Document, Position> placeOf =
                document -> new Position(0, document.id().substring(prefix.id().length()));
        Source<Shown<T>> source =
                (after, most) -> Slice.of(
                                caller.store()
                                        .scanDocuments(
                                                prefix.shelf(),
                                                prefix.id(),
                                                after == null ? null : prefix.id() + after.id(),
                                                most),
                                most,
                                placeOf)
                        .flatMap(document -> show
                                .apply(document)
                                .map(item -> new Shown<>(placeOf.apply(document), item, document.bytes()))
                                .stream());
        return read(caller, limit, cursor, source, shown -> shown);
    }

    private static <R, T> Gathered<T> gather(
            int limit, @Nullable Position from, Source<R> source, Function<R, Shown<T>> show) {
        List<T> items = new ArrayList<>();
        long bytes = 0;
        Position last = from;
        Position next = from;
        do {
            // One more than the limit tells whether there is another page.
            Slice<R> slice = source.after(next, limit + 1);
            for (R row : slice.rows()) {
                if (items.size() == limit || bytes >= Batch.MOST_BYTES) {
                    return new Gathered<>(new Page<>(items, Pages.encode(Objects.requireNonNull(last))), bytes);
                }
                Shown<T> shown = show.apply(row);
                items.add(shown.item());
                bytes += shown.bytes();
                last = shown.place();
            }
            next = slice.next();
        } while (next != null && bytes < Batch.MOST_BYTES);
        return new Gathered<>(new Page<>(items, next == null ? null : Pages.encode(next)), bytes);
    }
}
