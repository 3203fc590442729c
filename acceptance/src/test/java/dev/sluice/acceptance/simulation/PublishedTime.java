package dev.sluice.acceptance.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Counts the seconds and working seconds that generated flows have, from the JSON of their calendar. */
final class PublishedTime {
    private static final long DAY = 86_400_000;

    private PublishedTime() {}

    static long add(long from, JsonNode duration, JsonNode flow) {
        long left = 1_000 * Long.parseLong(duration.asText().replaceAll("\\D", ""));
        if (!duration.asText().contains("working")) {
            return from + left;
        }
        JsonNode calendar = flow.path("calendar");
        for (long midnight = (from / DAY - 1) * DAY; ; midnight += DAY) {
            for (String range : isOpen(calendar, midnight) ? ranges(calendar) : List.<String>of()) {
                long opens = midnight + millisOf(range.substring(0, 5));
                long closes = midnight + millisOf(range.substring(6));
                long start = Math.max(from, opens);
                long open = Math.max(0, (closes < opens ? closes + DAY : closes) - start);
                if (left <= open) {
                    return start + left;
                }
                left -= open;
            }
        }
    }

    private static List<String> ranges(JsonNode calendar) {
        return Stream.of(calendar.path("hours").asText().split(", ")).sorted().toList();
    }

    private static boolean isOpen(JsonNode calendar, long midnight) {
        LocalDate day = LocalDate.ofInstant(Instant.ofEpochMilli(midnight), ZoneOffset.UTC);
        String name = day.getDayOfWeek().name().substring(0, 3).toLowerCase(Locale.ROOT);
        return calendar.path("days").toString().contains(name)
                && !calendar.path("holidays").toString().contains(day.toString());
    }

    private static long millisOf(String time) {
        return time.equals("24:00") ? DAY : 1_000L * LocalTime.parse(time).toSecondOfDay();
    }
}
