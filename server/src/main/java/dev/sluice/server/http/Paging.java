package dev.sluice.server.http;

import dev.sluice.Page;
import dev.sluice.SluiceException;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The page that a list gives. */
public final class Paging {
    private static final int DEFAULT_LIMIT = 50;
    private static final int MAX_LIMIT = 1_000;

    private Paging() {}

    public static int limit(@Nullable Integer asked) {
        if (asked != null && (asked < 1 || asked > MAX_LIMIT)) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST, "The limit must be from 1 to " + MAX_LIMIT + ", but is " + asked);
        }
        return asked == null ? DEFAULT_LIMIT : asked;
    }

    /** Pages a list that is at hand in the order of its keys. The cursor is the last key given. */
    public static <T> Page<T> of(
            List<T> all, Function<T, String> key, @Nullable Integer asked, @Nullable String cursor) {
        int limit = limit(asked);
        List<T> rest = all.stream()
                .filter(item -> cursor == null || key.apply(item).compareTo(cursor) > 0)
                .sorted(Comparator.comparing(key))
                .toList();
        return rest.size() <= limit
                ? new Page<>(rest, null)
                : new Page<>(rest.subList(0, limit), key.apply(rest.get(limit - 1)));
    }
}
