package dev.sluice;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ends of a fluent query. Its conditions change the query itself, so it is for one thread. */
public interface Query<T> {
    /** All that match. For many, use {@link #page}. */
    List<T> list();

    /** Up to {@code limit}, at most 1,000, from the cursor of the page before. None is skipped or given twice. */
    Page<T> page(int limit, @Nullable String cursor);

    long count();
}
