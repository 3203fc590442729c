package dev.sluice.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** All output goes through here, so that no text of a user's can move the cursor, change colours or reverse a line. */
final class Terminal {
    /** Control characters, line separators and the marks that override the direction of text. */
    private static final Pattern UNSAFE =
            Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

    private Terminal() {}

    static PrintWriter out() {
        return new PrintWriter(System.out, true, UTF_8);
    }

    static PrintWriter err() {
        return new PrintWriter(System.err, true, UTF_8);
    }

    /** Prints one line. */
    static void say(String line) {
        out().println(safe(line));
    }

    /** Prints a message of one or more lines on standard error. */
    static void complain(String message) {
        message.lines().forEach(line -> err().println(safe(line)));
    }

    /** The escapes are JSON's, so JSON text keeps its meaning. */
    static String safe(String text) {
        return UNSAFE.matcher(text)
                .replaceAll(found ->
                        "\\\\u" + HexFormat.of().toHexDigits(found.group().charAt(0)));
    }

    /** Java cannot tell whether standard error is a terminal, so the launcher does. */
    static boolean isInteractive() {
        return Boolean.getBoolean("sluice.terminal");
    }
}
