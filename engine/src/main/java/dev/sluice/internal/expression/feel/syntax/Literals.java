package dev.sluice.internal.expression.feel.syntax;

import dev.sluice.internal.expression.feel.function.Library;
import dev.sluice.internal.expression.feel.value.Decimals;
import dev.sluice.internal.expression.feel.value.FeelFailure;
import dev.sluice.internal.expression.feel.value.Temporals;
import dev.sluice.internal.json.Numbers;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers, text, and dates and durations that are written out. */
final class Literals {
    private static final Pattern NUMBER = Pattern.compile("(?:\\d++(?:\\.\\d++)?|\\.\\d++)(?:[eE][+-]?\\d++)?");
    private static final Pattern ESCAPE =
            Pattern.compile("\\\\(?:u\\p{XDigit}{4}|U(?:0\\p{XDigit}|10)\\p{XDigit}{4}|[nrtbf'\"\\\\])");
    /** The end of a day, and a time with a zone but no seconds. */
    private static final Pattern NEW_TIME = Pattern.compile("\\dT24:|^T?\\d\\d:\\d\\d[Z+@-]");

    private static final Pattern PADDED_YEAR = Pattern.compile("-?0\\d{4,8}-");
    private static final Map<String, Function<String, Object>> TEMPORALS = Map.of(
            "@", Temporals::any,
            "date", Temporals::date,
            "time", Temporals::time,
            "date and time", Temporals::dateTime,
            "duration", Temporals::duration);

    private final Source source;
    private final Notes notes;

    Literals(Source source, Notes notes) {
        this.source = source;
        this.notes = notes;
    }

    Expr number() {
        String digits = source.take(NUMBER);
        if (digits == null) {
            throw source.mismatch();
        }
        if (digits.contains("e") || digits.contains("E")) {
            notes.usesNew("a number with an exponent");
        } else if (digits.length() > Numbers.MAX_DIGITS) {
            return failingLater("number", digits);
        }
        return new Expr.Constant(Decimals.parse(digits));
    }

    /** A backslash that begins no escape stands for itself, as in {@code "\d+"}. */
    String text() {
        return ESCAPE.matcher(source.quoted()).replaceAll(escape -> Matcher.quoteReplacement(meaning(escape.group())));
    }

    private static String meaning(String escape) {
        if (escape.length() > 2) {
            return Character.toString(Integer.parseInt(escape.substring(2), 16));
        }
        int control = "nrtbf".indexOf(escape.charAt(1));
        return control < 0 ? escape.substring(1) : "\n\r\t\b\f".substring(control, control + 1);
    }

    /** For a literal that has no value but may be in a published flow, where it must fail only if it is reached. */
    private static Expr failingLater(String function, String text) {
        return new Expr.Call(
                function, List.of(new Expr.Constant(text)), List.of(), Library.find(function, 1, List.of()));
    }

    static boolean makesTemporal(String function) {
        return TEMPORALS.containsKey(function);
    }

    Expr temporal(String function, String text) {
        if (NEW_TIME.matcher(text).find()) {
            notes.usesNew("the time " + text);
        }
        try {
            return new Expr.Constant(
                    Objects.requireNonNull(TEMPORALS.get(function)).apply(text));
        } catch (FeelFailure e) {
            if (function.equals("date and time") && PADDED_YEAR.matcher(text).lookingAt()) {
                return failingLater(function, text);
            }
            throw new FeelFailure((function.equals("@") ? "@\"" + text + "\"" : function + "(\"" + text + "\")")
                    + " is not in ISO 8601, as 2030-01-31T09:00:00Z and P5DT2H are");
        }
    }
}
