package dev.sluice.internal.state;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/** Times as history and messages write them. */
public final class Times {
    private static final DateTimeFormatter WITH_MILLISECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'").withZone(ZoneOffset.UTC);

    private Times() {}

    public static String text(long millis) {
        return WITH_MILLISECONDS.format(Instant.ofEpochMilli(millis));
    }

    /** Rounds up, so that nothing is due early. */
    public static long dueMillis(Instant time) {
        return time.plusNanos(999_999).toEpochMilli();
    }
}
