package dev.sluice.internal.expression;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One field of a cron schedule: a list of values, ranges and steps. A range may run past the end and begin again. */
enum CronField {
    MINUTE("minute", 0, 59, ""),
    HOUR("hour", 0, 23, ""),
    DAY("day of month", 1, 31, ""),
    MONTH("month", 1, 12, "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC"),
    /** Sunday is both 0 and 7. */
    WEEKDAY("day of week", 0, 7, "SUN MON TUE WED THU FRI SAT");

    private static final Pattern PART = Pattern.compile("(?:\\*|(\\+?\\w+)(?:-(\\+?\\w+))?)?(?:/\\+?(\\d{1,9}))?");

    private final String title;
    private final int least;
    private final int most;
    private final String names;

    CronField(String title, int least, int most, String names) {
        this.title = title;
        this.least = least;
        this.most = most;
        this.names = names;
    }

    /** The values of one item of the list, as bits. */
    long values(String part) {
        Matcher range = match(part);
        int step = step(range);
        int from = from(range);
        int to = to(range);
        int cycle = this == WEEKDAY ? 7 : most - least + 1;
        long bits = 0;
        for (int each = from; each <= (to < from ? to + cycle : to); each += step) {
            bits |= 1L << (least + (each - least) % cycle);
        }
        return bits;
    }

    /** Whether release 0.1.0 would refuse this item. */
    boolean isNewForm(String part) {
        Matcher range = match(part);
        return to(range) < from(range) || (this == WEEKDAY && range.group(2) != null && step(range) == most);
    }

    private int step(Matcher range) {
        int step = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
        if (step < 1 || step > most) {
            throw new IllegalArgumentException("the step in " + range.group() + " must be from 1 to " + most);
        }
        return step;
    }

    private int from(Matcher range) {
        int from = range.group(1) == null ? least : value(range.group(1));
        return this == WEEKDAY && range.group(2) == null ? from % 7 : from;
    }

    private int to(Matcher range) {
        if (range.group(2) != null) {
            return this == WEEKDAY && range.group(2).equals("SUN") ? most : value(range.group(2));
        }
        return range.group(1) == null || range.group(3) != null ? most : from(range);
    }

    int value(String text) {
        int named = List.of(names.split(" ", -1)).indexOf(text);
        int value = named >= 0 ? least + named : text.matches("\\+?\\d{1,9}") ? Integer.parseInt(text) : -1;
        if (value < least || value > most) {
            throw new IllegalArgumentException("the " + title + " " + text + " is not from " + least + " to " + most);
        }
        return value;
    }

    private Matcher match(String part) {
        Matcher range = PART.matcher(part);
        if (part.isEmpty() || !range.matches()) {
            throw new IllegalArgumentException(Wording.quote(part) + " cannot be read as the " + title);
        }
        return range;
    }
}
