package dev.sluice.internal.api.request;

import dev.sluice.Page;
import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.store.row.Position;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Limits and cursors. A cursor is the place of the last item given, so pages hold while rows come and go. */
public final class Pages {
    public static final int LARGEST = 1_000;

    private Pages() {}

    public static int checked(int limit) {
        if (limit < 1 || limit > LARGEST) {
            throw Rejections.badRequest("The limit must be from 1 to " + LARGEST + ", but is " + limit);
        }
        return limit;
    }

    /** Reads a page. {@code read} is asked for one more row than the limit, which tells whether there is another page. */
    public static <R, T> Page<T> read(
            int limit,
            @Nullable String cursor,
            BiFunction<@Nullable Position, Integer, List<R>> read,
            Function<R, Position> placeOf,
            Function<List<R>, List<T>> show) {
        List<R> rows = read.apply(decode(cursor), checked(limit) + 1);
        if (rows.size() <= limit) {
            return new Page<>(show.apply(rows), null);
        }
        return new Page<>(show.apply(rows.subList(0, limit)), encode(placeOf.apply(rows.get(limit - 1))));
    }

    public static <T> List<T> all(BiFunction<Integer, @Nullable String, Page<T>> pages) {
        List<T> items = new ArrayList<>();
        String cursor = null;
        do {
            Page<T> page = pages.apply(LARGEST, cursor);
            items.addAll(page.items());
            cursor = page.next();
        } while (cursor != null);
        return items;
    }

    static String encode(Position place) {
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString((place.time() + " " + place.id()).getBytes(StandardCharsets.UTF_8));
    }

    static @Nullable Position decode(@Nullable String cursor) {
        if (cursor == null) {
            return null;
        }
        try {
            String text = new String(Base64.getUrlDecoder().decode(cursor), StandardCharsets.UTF_8);
            int space = text.indexOf(' ');
            if (space > 0 && Bounds.isStorable(text)) {
                return new Position(Long.parseLong(text.substring(0, space)), text.substring(space + 1));
            }
        } catch (IllegalArgumentException e) {
            throw notACursor(cursor);
        }
        throw notACursor(cursor);
    }

    private static SluiceException notACursor(String cursor) {
        return Rejections.badRequest(Rejections.quote(cursor) + " is not a cursor that a page has given");
    }
}
