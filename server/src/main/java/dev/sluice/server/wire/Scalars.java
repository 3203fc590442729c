package dev.sluice.server.wire;

import dev.sluice.internal.expression.Keys;
import dev.sluice.internal.expression.Moments;
import dev.sluice.internal.expression.Span;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Reads single values as people write them. Each method throws an {@link IllegalArgumentException} that says why. */
public final class Scalars {
    private Scalars() {}

    public static Duration duration(String text) {
        return Span.parse(text).toDuration();
    }

    /** A time without an offset is in UTC. */
    public static Instant time(String text) {
        return Moments.parse(text, ZoneOffset.UTC);
    }

    static String key(Object textOrNumber) {
        return Keys.of(textOrNumber);
    }

    public static int integer(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(
                    "expected a whole number up to " + Integer.MAX_VALUE + ", but found '" + text + "'", e);
        }
    }

    public static long revision(String text) {
        if (!text.matches("\\d{1,18}")) {
            throw new IllegalArgumentException("expected a revision, but found '" + text + "'");
        }
        return Long.parseLong(text);
    }

    public static boolean truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException("expected true or false, but found '" + text + "'");
        };
    }

    public static <T> T constant(Class<T> type, String text) {
        int index = names(type).indexOf(text.toLowerCase(Locale.ROOT));
        if (index < 0) {
            throw new IllegalArgumentException(
                    "expected one of " + String.join(", ", names(type)) + ", but found '" + text + "'");
        }
        return type.getEnumConstants()[index];
    }

    /** The constants of an enum, as the API spells them. */
    public static List<String> names(Class<?> type) {
        return Arrays.stream(type.getEnumConstants())
                .map(constant -> constant.toString().toLowerCase(Locale.ROOT))
                .toList();
    }
}
