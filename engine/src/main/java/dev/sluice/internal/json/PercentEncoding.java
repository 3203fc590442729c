package dev.sluice.internal.json;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.stream.Collectors;

/** Makes text mean itself in any part of a URL. */
public final class PercentEncoding {
    private static final HexFormat ESCAPES = HexFormat.of().withPrefix("%").withUpperCase();

    private PercentEncoding() {}

    /** Leaves only letters, digits and {@code -._~} as they are. */
    public static String of(String text) {
        return text.codePoints().mapToObj(PercentEncoding::of).collect(Collectors.joining());
    }

    public static String of(int point) {
        if (Character.getType(point) == Character.SURROGATE) {
            throw new IllegalArgumentException("Half of a surrogate pair cannot be put in a URL");
        }
        return point < 128 && (Character.isLetterOrDigit(point) || "-._~".indexOf(point) >= 0)
                ? Character.toString(point)
                : ESCAPES.formatHex(Character.toString(point).getBytes(StandardCharsets.UTF_8));
    }

    /** These name another path however they are written. */
    public static boolean isDotSegment(String text) {
        return text.equals(".") || text.equals("..");
    }
}
