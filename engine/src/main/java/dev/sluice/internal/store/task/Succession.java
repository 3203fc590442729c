package dev.sluice.internal.store.task;

/**
 * The ids of handlers' tasks that follow each other on one path: {@code t1}, {@code t1~2}, {@code t1~3}. Each is created by the unit that
 * deletes the one before, so no two exist at once, and a store may keep them all in one row.
 */
public final class Succession {
    private static final char SEPARATOR = '~';

    private Succession() {}

    public static String next(String id) {
        int end = endOfFirst(id);
        long number = end == id.length() ? 1 : Long.parseLong(id, end + 1, id.length(), 10);
        return id.substring(0, end) + SEPARATOR + (number + 1);
    }

    /** The id with which it began. */
    public static String first(String id) {
        return id.substring(0, endOfFirst(id));
    }

    public static boolean isFirst(String id) {
        return endOfFirst(id) == id.length();
    }

    /** An id that only begins with a successor's, as an alarm's does, is a first of its own. */
    private static int endOfFirst(String id) {
        int end = id.length();
        while (end > 0 && id.charAt(end - 1) >= '0' && id.charAt(end - 1) <= '9') {
            end--;
        }
        return end > 0 && end < id.length() && id.charAt(end - 1) == SEPARATOR ? end - 1 : id.length();
    }
}
