package dev.sluice.internal.expression;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One stretch of a day in which a calendar is open, in minutes of the wall clock from that day's midnight. One that runs
 * overnight closes after minute 1,440.
 */
public record OpenHours(int opens, int closes) {
    public static final int DAY = 24 * 60;

    private static final Pattern RANGE =
            Pattern.compile("\\h*(\\d\\d?)(?::([0-5]\\d))?\\h*\\p{Pd}\\h*(\\d\\d?)(?::([0-5]\\d))?\\h*");

    /** Reads {@code 09:00-12:00, 13:00-17:00}, or throws {@link IllegalArgumentException} with the reason. */
    public static List<OpenHours> parse(String text) {
        return Stream.of(text.strip().split(",", -1))
                .map(OpenHours::parseOne)
                .sorted(Comparator.comparingInt(OpenHours::opens))
                .toList();
    }

    private static OpenHours parseOne(String text) {
        Matcher range = RANGE.matcher(text);
        if (!range.matches() || minute(range, 1) >= DAY || minute(range, 3) > DAY) {
            throw new IllegalArgumentException(
                    Wording.quote(text.strip()) + " is not a range of hours such as 09:00-17:00 or 22:00-06:00");
        }
        int opens = minute(range, 1);
        int closes = minute(range, 3);
        if (opens == closes) {
            throw new IllegalArgumentException(
                    Wording.quote(text.strip()) + " is never open; a whole day is 00:00-24:00");
        }
        // Else 9-5 would be open for twenty hours.
        if (closes < opens && (range.group(2) == null || range.group(4) == null)) {
            throw new IllegalArgumentException(Wording.quote(text.strip())
                    + " ends before it begins; write it on the 24-hour clock, as 09:00-17:00 or 22:00-06:00");
        }
        return new OpenHours(opens, closes < opens ? closes + DAY : closes);
    }

    private static int minute(Matcher range, int group) {
        return 60 * Integer.parseInt(range.group(group))
                + Integer.parseInt(Objects.requireNonNullElse(range.group(group + 1), "0"));
    }

    Duration length() {
        return Duration.ofMinutes(closes - opens);
    }
}
