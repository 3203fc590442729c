package dev.sluice.internal.expression;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads durations as people write them, and as ISO 8601 does. */
final class SpanParser {
    private static final int MAX_LENGTH = 200;
    private static final long DAY_MILLIS = 86_400_000;
    private static final String FORMS = "write it like 500ms, 90s, 1h30m, 5 days, 1 month or PT1H";
    private static final Pattern TERM = Pattern.compile(
            "(\\d+(?:\\.\\d+)?|\\.\\d+) ?((?:working|business) )?([a-z]+)(?:,? and (?=.)|, (?=.)| )?",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern ISO = Pattern.compile(
            "P(?=.)(?:#Y)?(?:#M)?(?:#W)?(?:#D)?(?:T(?=.)(?:#H)?(?:#M)?(?:#S)?)?".replace("#", "(\\d+(?:[.,]\\d+)?)"),
            Pattern.CASE_INSENSITIVE);

    /** In the order of the ISO pattern's groups. */
    private enum Unit {
        YEAR("y|yrs?|years?"),
        MONTH("mos?|months?"),
        WEEK("w|wks?|weeks?"),
        DAY("d|days?"),
        HOUR("h|hrs?|hours?"),
        MINUTE("m|mins?|minutes?"),
        SECOND("s|secs?|seconds?"),
        MILLISECOND("ms|msecs?|millis|milliseconds?");

        private final Pattern spellings;

        Unit(String spellings) {
            this.spellings = Pattern.compile(spellings, Pattern.CASE_INSENSITIVE);
        }
    }

    private static final Pattern SPACES = Pattern.compile("[\\h\\v]+");
    private static final Pattern BARE_NUMBER = Pattern.compile("[\\d.]+");

    private final String written;
    private final Map<Unit, BigDecimal> amounts = new EnumMap<>(Unit.class);
    private boolean working;

    private SpanParser(String written) {
        this.written = written;
    }

    static Span parse(String written) {
        return new SpanParser(written).read();
    }

    private Span read() {
        String text = SPACES.matcher(written).replaceAll(" ").strip();
        if (text.isEmpty() || text.length() > MAX_LENGTH) {
            throw refusal(FORMS);
        }
        if (text.startsWith("-") || text.startsWith("P-") || text.startsWith("PT-")) {
            throw refusal("it cannot be negative");
        }
        if (BARE_NUMBER.matcher(text).matches()) {
            throw refusal("a bare number has no unit; " + FORMS);
        }
        Matcher iso = ISO.matcher(text);
        if (iso.matches()) {
            readIso(iso);
        } else {
            readTerms(text);
        }
        try {
            return total();
        } catch (ArithmeticException e) {
            throw refusal("it is too long");
        }
    }

    private void readIso(Matcher iso) {
        for (int group = 1; group <= iso.groupCount(); group++) {
            String amount = iso.group(group);
            if (amount != null) {
                amounts.put(Unit.values()[group - 1], new BigDecimal(amount.replace(',', '.')));
            }
        }
    }

    private void readTerms(String text) {
        Matcher term = TERM.matcher(text);
        boolean capitalM = false;
        for (int at = 0; at < text.length(); at = term.end()) {
            if (!term.region(at, text.length()).lookingAt()) {
                throw refusal(FORMS);
            }
            if (at > 0 && working != (term.group(2) != null)) {
                throw refusal("either all its parts are working time or none is, as in 1 working day 4 working hours");
            }
            working = term.group(2) != null;
            capitalM |= term.group(3).equals("M");
            if (amounts.put(unit(term.group(3)), new BigDecimal(term.group(1))) != null) {
                throw refusal("it has the same unit twice");
            }
        }
        // Beside hours or seconds, as in 1H30M, it can only be minutes.
        if (capitalM && !amounts.containsKey(Unit.HOUR) && !amounts.containsKey(Unit.SECOND)) {
            throw refusal("M could be minutes or months; write min or month");
        }
    }

    private Unit unit(String word) {
        return Arrays.stream(Unit.values())
                .filter(unit -> unit.spellings.matcher(word).matches())
                .findFirst()
                .orElseThrow(() -> refusal(Wording.quote(word) + " is not a unit; " + FORMS));
    }

    private Span total() {
        BigDecimal months = amount(Unit.YEAR, 12).add(amount(Unit.MONTH, 1));
        if (months.remainder(BigDecimal.ONE).signum() != 0) {
            throw refusal("a part of a month has no fixed length; write days");
        }
        BigDecimal[] days = amount(Unit.WEEK, 7).add(amount(Unit.DAY, 1)).divideAndRemainder(BigDecimal.ONE);
        if (working && (months.signum() != 0 || amounts.containsKey(Unit.WEEK) || days[1].signum() != 0)) {
            throw refusal("working time is counted in whole days, and in hours, minutes and seconds");
        }
        BigDecimal millis = days[1].multiply(BigDecimal.valueOf(DAY_MILLIS))
                .add(amount(Unit.HOUR, 3_600_000))
                .add(amount(Unit.MINUTE, 60_000))
                .add(amount(Unit.SECOND, 1_000))
                .add(amount(Unit.MILLISECOND, 1));
        // Rounded up, because no timer may fire early.
        return new Span(
                months.intValueExact(),
                days[0].intValueExact(),
                Duration.ofMillis(millis.setScale(0, RoundingMode.CEILING).longValueExact()),
                working);
    }

    private BigDecimal amount(Unit unit, long factor) {
        return amounts.getOrDefault(unit, BigDecimal.ZERO).multiply(BigDecimal.valueOf(factor));
    }

    private IllegalArgumentException refusal(String reason) {
        return new IllegalArgumentException(Wording.quote(written) + " is not a duration: " + reason);
    }
}
