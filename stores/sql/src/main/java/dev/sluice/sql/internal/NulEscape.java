package dev.sluice.sql.internal;

/** PostgreSQL's text cannot hold U+0000, and SQLite's functions stop at it. This escape keeps order and prefixes. */
final class NulEscape {
    private NulEscape() {}

    static String apply(String text) {
        return text.indexOf('\0') < 0 && text.indexOf('\1') < 0
                ? text
                : text.replace("\1", "\1\2").replace("\0", "\1\1");
    }

    static String undo(String stored) {
        return stored.indexOf('\1') < 0 ? stored : stored.replace("\1\1", "\0").replace("\1\2", "\1");
    }
}
