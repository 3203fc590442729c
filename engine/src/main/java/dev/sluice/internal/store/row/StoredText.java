package dev.sluice.internal.store.row;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Forms of text that the databases share. */
public final class StoredText {
    /** What a JSON path or a MongoDB field path would take for syntax, or could not hold. */
    private static final Pattern UNSAFE = Pattern.compile("[%.$\"\\\\\\x00-\\x1f\\p{Cs}]");

    private static final Pattern ESCAPE = Pattern.compile("%([0-9a-f]{4})");
    private static final String EMPTY_NAME = "%";

    private StoredText() {}

    /** The field under which a variable is stored: its name, with each unsafe character as % and four hex digits. */
    public static String fieldOf(String variable) {
        return variable.isEmpty()
                ? EMPTY_NAME
                : UNSAFE.matcher(variable)
                        .replaceAll(unsafe ->
                                "%" + HexFormat.of().toHexDigits(unsafe.group().charAt(0)));
    }

    public static String variableOf(String field) {
        if (field.indexOf('%') < 0) {
            return field;
        }
        return field.equals(EMPTY_NAME)
                ? ""
                : ESCAPE.matcher(field)
                        .replaceAll(escape ->
                                Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(escape.group(1)))));
    }

    /** The least text past all that begin with {@code prefix}, which ends in "/" or "-". */
    public static String pastPrefix(String prefix) {
        if (!prefix.endsWith("/") && !prefix.endsWith("-")) {
            throw new IllegalArgumentException("Expected a prefix that ends in / or -, but found " + prefix);
        }
        return prefix.substring(0, prefix.length() - 1) + (prefix.endsWith("/") ? '0' : '.');
    }
}
