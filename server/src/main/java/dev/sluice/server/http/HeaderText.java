package dev.sluice.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.SluiceException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Text in a header: UTF-8, as it is or percent-encoded. */
final class HeaderText {
    private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"");

    private HeaderText() {}

    /** As the HTTP binding of CloudEvents has it: a quoted string is unescaped first. */
    static @Nullable String decodeAttribute(String name, @Nullable String value) {
        return decode(
                name,
                value != null && QUOTED.matcher(value).matches()
                        ? value.substring(1, value.length() - 1).replaceAll("\\\\(.)", "$1")
                        : value);
    }

    static @Nullable String decode(String name, @Nullable String value) {
        if (value == null) {
            return null;
        }
        // The HTTP server gives a character for each byte, and a plus is a space only in a query.
        String text = new String(value.getBytes(StandardCharsets.ISO_8859_1), UTF_8);
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST, "The header " + name + " is percent-encoded: write % as %25", e);
        }
    }
}
