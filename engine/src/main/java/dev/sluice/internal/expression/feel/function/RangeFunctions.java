package dev.sluice.internal.expression.feel.function;

import dev.sluice.internal.expression.feel.value.Budget;
import dev.sluice.internal.expression.feel.value.Comparison;
import dev.sluice.internal.expression.feel.value.FeelFailure;
import dev.sluice.internal.expression.feel.value.Range;
import dev.sluice.internal.expression.feel.value.Relation;
import dev.sluice.internal.expression.feel.value.Texts;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How points and ranges lie to each other. A point is taken as the range that holds only it. */
final class RangeFunctions {
    static final List<Builtin> ALL = Stream.of(
                    Stream.of(new Builtin("+range(from)", in -> in.host().range(in.text(0)))),
                    relation("before", "PP PR RP RR", pair -> pair.compare(pair.first.end, pair.second.start) < 0),
                    relation("after", "PP PR RP RR", pair -> pair.compare(pair.first.start, pair.second.end) > 0),
                    relation("meets", "RR", Pair::meets),
                    relation("met by", "RR", pair -> pair.swapped().meets()),
                    relation("overlaps", "RR", Pair::overlaps),
                    relation("overlaps before", "RR", Pair::overlapsBefore),
                    relation("overlaps after", "RR", pair -> pair.swapped().overlapsBefore()),
                    relation("finishes", "PR RR", pair -> pair.ends() == 0 && pair.starts() >= 0),
                    relation("finished by", "RP RR", pair -> pair.ends() == 0 && pair.starts() <= 0),
                    relation("includes", "RP RR", pair -> pair.starts() <= 0 && pair.ends() >= 0),
                    relation("during", "PR RR", pair -> pair.starts() >= 0 && pair.ends() <= 0),
                    relation("starts", "PR RR", pair -> pair.starts() == 0 && pair.ends() <= 0),
                    relation("started by", "RP RR", pair -> pair.starts() == 0 && pair.ends() >= 0),
                    relation("coincides", "PP RR", pair -> pair.starts() == 0 && pair.ends() == 0))
            .flatMap(forms -> forms)
            .toList();

    /**
     * One end of a range.
     *
     * @param value null if the range goes on for ever
     * @param lean 0 if the value is included, or else the side of it on which the range lies
     */
    private record Edge(@Nullable Object value, int lean) {}

    private record Extent(Edge start, Edge end) {}

    private record Pair(Extent first, Extent second, Budget budget) {
        Pair swapped() {
            return new Pair(second, first, budget);
        }

        int starts() {
            return compare(first.start, second.start);
        }

        int ends() {
            return compare(first.end, second.end);
        }

        boolean meets() {
            return first.end.lean == 0 && compare(first.end, second.start) == 0;
        }

        boolean overlaps() {
            return compare(first.end, second.start) >= 0 && compare(first.start, second.end) <= 0;
        }

        boolean overlapsBefore() {
            return starts() < 0 && compare(first.end, second.start) >= 0 && ends() <= 0;
        }

        int compare(Edge left, Edge right) {
            if (left.value == null || right.value == null) {
                return Integer.compare(left.value == null ? -left.lean : 0, right.value == null ? -right.lean : 0);
            }
            int order = Comparison.order(left.value, right.value, budget);
            return order != 0 ? order : Integer.compare(left.lean, right.lean);
        }
    }

    private RangeFunctions() {}

    /** {@code shapes} lists what the two arguments may be: P for a point, and R for a range. */
    private static Stream<Builtin> relation(String name, String shapes, Predicate<Pair> holds) {
        Builtin.Body body = in -> {
            String shape = (in.get(0) instanceof Range ? "R" : "P") + (in.get(1) instanceof Range ? "R" : "P");
            if (!shapes.contains(shape)) {
                throw new FeelFailure(name + "() is not defined for " + Texts.describe(in.get(0)) + " and "
                        + Texts.describe(in.get(1)));
            }
            return holds.test(new Pair(extent(in, 0), extent(in, 1), in.budget()));
        };
        return Stream.of(shapes.split(" ", -1))
                .map(shape -> new Builtin(
                        name
                                + switch (shape) {
                                    case "PP" -> "(point1, point2)";
                                    case "PR" -> "(point, range)";
                                    case "RP" -> "(range, point)";
                                    default -> "(range1, range2)";
                                },
                        body));
    }

    private static Extent extent(Arguments in, int place) {
        Object value = in.get(place);
        Range range = value instanceof Range given ? given : new Range(true, value, value, true, null);
        boolean isOpenEnded = range.relation() != null && range.relation().isOrder();
        if (range.relation() == Relation.UNEQUAL
                || (isOpenEnded
                        ? range.start() == null && range.end() == null
                        : range.start() == null || range.end() == null)) {
            throw in.expected("a point or an interval", value);
        }
        return new Extent(
                new Edge(range.start(), range.startIncluded() ? 0 : 1),
                new Edge(range.end(), range.endIncluded() ? 0 : -1));
    }
}
