package dev.sluice.internal.state.throttle;

import dev.sluice.internal.expression.Span;
import dev.sluice.internal.expression.Wording;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** So many starts in any period of that length. {@code text} is as it was written. */
public record Rate(String text, int count, long periodMillis) {
    private static final int LONGEST_TEXT = 60;
    private static final Pattern FORM = Pattern.compile("(?i)(\\d{1,9})\\h*(?:/|per\\h)\\h*(\\S.*)");
    private static final Duration SHORTEST = Duration.ofSeconds(1);
    private static final Duration LONGEST = Duration.ofDays(366);

    /** Reads {@code 10/s}, {@code 600 per minute} or {@code 5/10s}, or throws {@link IllegalArgumentException} with the reason. */
    public static Rate parse(String written) {
        String text = written.replaceAll("[\\h\\v]+", " ").strip();
        Matcher form = FORM.matcher(text);
        if (text.length() > LONGEST_TEXT || !form.matches()) {
            throw refusal(written, "write a whole number and a period, like 10/s, 600/min or 5/10s");
        }
        int count = Integer.parseInt(form.group(1));
        if (count == 0) {
            throw refusal(written, "it must allow at least one; to let nothing through, set concurrent to 0");
        }
        Duration period = periodOf(written, form.group(2));
        if (period.compareTo(SHORTEST) < 0 || period.compareTo(LONGEST) > 0) {
            throw refusal(written, "its period must be from a second to 366 days");
        }
        return new Rate(text, count, period.toMillis());
    }

    private static Duration periodOf(String written, String period) {
        boolean isBareUnit = period.chars().noneMatch(Character::isDigit);
        try {
            return Span.parse(isBareUnit ? "1" + period : period).toDuration();
        } catch (IllegalArgumentException e) {
            throw refusal(written, String.valueOf(e.getMessage()));
        }
    }

    private static IllegalArgumentException refusal(String written, String reason) {
        return new IllegalArgumentException(Wording.quote(written) + " is not a rate: " + reason);
    }
}
