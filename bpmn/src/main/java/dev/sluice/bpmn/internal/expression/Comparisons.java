package dev.sluice.bpmn.internal.expression;

import dev.sluice.bpmn.internal.expression.Term.Sort;
import java.math.BigDecimal;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** JUEL's comparisons, which turn text into the kind of the other side, and hold for null only against null. */
final class Comparisons {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

    private Comparisons() {}

    static Term equal(Term a, Term b) {
        if (a.type() == Sort.NULL || b.type() == Sort.NULL || (a.type() == b.type() && a.type() != Sort.ANY)) {
            return a.compare("=", b);
        }
        if (a.literal() != null && b.literal() == null) {
            return equal(b, a);
        }
        if (a.type() == Sort.NUMBER || b.type() == Sort.NUMBER) {
            Term same = a.asNumber().compare("=", b.asNumber());
            // Null counts as 0 there, which matters only if the other side may be that.
            return b.type() == Sort.NUMBER && b.literal() != null && new BigDecimal(b.literal()).signum() != 0
                    ? same
                    : unlessNull(same, a, b);
        }
        if (b.type() == Sort.BOOLEAN && b.literal() != null) {
            return b.literal().equals("true")
                    ? a.asBoolean()
                    : unlessNull(a.asBoolean().not(), a);
        }
        if (a.type() == Sort.BOOLEAN || b.type() == Sort.BOOLEAN) {
            return unlessNull(a.asBoolean().compare("=", b.asBoolean()), a, b);
        }
        if (b.literal() != null) {
            if (NUMBER.matcher(b.literal()).matches()) {
                return Term.choice(
                        a.isA("number"),
                        a.compare("=", Term.constant(new BigDecimal(b.literal()).toPlainString(), Sort.NUMBER)),
                        a.compare("=", b));
            }
            return Set.of("true", "false").contains(b.literal()) ? written(a).compare("=", b) : a.compare("=", b);
        }
        return Term.choice(
                a.isA("number").or(b.isA("number")),
                unlessNull(a.asNumber().compare("=", b.asNumber()), a, b),
                Term.choice(
                        a.isA("boolean").or(b.isA("boolean")),
                        unlessNull(a.asBoolean().compare("=", b.asBoolean()), a, b),
                        written(a).compare("=", written(b))));
    }

    static Term unequal(Term a, Term b) {
        Term equal = equal(a, b);
        return equal.equals(a.compare("=", b)) ? a.compare("!=", b) : equal.not();
    }

    static Term order(Term a, String operator, Term b) {
        Term holds;
        if (a.type() == Sort.NUMBER || b.type() == Sort.NUMBER) {
            holds = a.asNumber().compare(operator, b.asNumber());
        } else if (a.type() == Sort.MOMENT || b.type() == Sort.MOMENT) {
            holds = moment(a).compare(operator, moment(b));
        } else if (a.type() == Sort.TEXT && b.type() == Sort.TEXT) {
            holds = a.compare(operator, b);
        } else {
            Term hasNumber = Stream.of(a, b)
                    .filter(side -> side.type() != Sort.TEXT)
                    .map(side -> side.isA("number"))
                    .reduce(Term::or)
                    .orElseThrow();
            holds = Term.choice(
                    hasNumber,
                    a.asNumber().compare(operator, b.asNumber()),
                    written(a).compare(operator, written(b)));
        }
        Term known = unlessNull(holds, a, b);
        return operator.endsWith("=") && mayBeNull(a) && mayBeNull(b)
                ? a.compare("=", Term.NULL).and(b.compare("=", Term.NULL)).or(known)
                : known;
    }

    private static Term written(Term side) {
        return side.type() == Sort.TEXT ? side : Term.call("string", Sort.TEXT, side);
    }

    private static Term moment(Term side) {
        return side.type() == Sort.MOMENT ? side : Term.call("date and time", Sort.MOMENT, side);
    }

    private static Term unlessNull(Term holds, Term... sides) {
        return Stream.concat(
                        Stream.of(sides).filter(Comparisons::mayBeNull).map(side -> side.compare("!=", Term.NULL)),
                        Stream.of(holds))
                .reduce(Term::and)
                .orElseThrow();
    }

    private static boolean mayBeNull(Term term) {
        return term.type() == Sort.ANY || term.type() == Sort.NULL;
    }
}
