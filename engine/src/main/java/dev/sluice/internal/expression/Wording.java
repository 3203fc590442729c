package dev.sluice.internal.expression;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts users' values into messages, which must stay short and fit any store. */
public final class Wording {
    private Wording() {}

    /** Names a plain JSON value, such as {@code the number 3}. */
    public static String describe(@Nullable Object value) {
        return switch (value) {
            case null -> "null";
            case String text -> "the text " + quote(text);
            case Number number -> "the number " + shorten(number.toString(), 80);
            case List<?> list -> list.isEmpty() ? "an empty list" : "a list";
            case Map<?, ?> map -> "a map";
            default -> value.toString();
        };
    }

    public static String quote(String text) {
        return '"' + shorten(text, 80) + '"';
    }

    /** Cuts the text to a length, and spells out control characters and lone surrogates. */
    public static String shorten(String text, int length) {
        StringBuilder shown = new StringBuilder();
        text.codePoints().limit(length).forEach(c -> {
            if (Character.isWhitespace(c)) {
                shown.append(' ');
            } else if (Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE) {
                shown.append("<U+%04X>".formatted(c));
            } else {
                shown.appendCodePoint(c);
            }
        });
        return text.codePointCount(0, text.length()) > length ? shown + "..." : shown.toString();
    }
}
