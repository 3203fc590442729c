package dev.sluice.internal.expression.feel.function;

import dev.sluice.internal.expression.feel.value.Budget;
import dev.sluice.internal.expression.feel.value.Closure;
import dev.sluice.internal.expression.feel.value.Comparison;
import dev.sluice.internal.expression.feel.value.Heap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions on lists. Positions count from 1, or from -1 at the end. */
final class ListFunctions {
    static final List<Builtin> ALL = List.of(
            new Builtin("count(list)", in -> in.list(0).size()),
            new Builtin("is empty(list)", in -> in.strictList(0).isEmpty()),
            new Builtin(
                    "list contains(list, element)", in -> places(in).findAny().isPresent()),
            new Builtin("index of(list, match)", ListFunctions::indexOf),
            new Builtin("sublist(list, +start position|start, length?)", ListFunctions::sublist),
            new Builtin("append(list, items|+item...)", in -> joined(in, List.of(in.list(0), in.list(1)))),
            new Builtin("concatenate(lists|+list...)", in -> joined(in, in.list(0))),
            new Builtin("insert before(list, position, newItem)", in -> splice(in, place(in), 0, true)),
            new Builtin("remove(list, position)", in -> splice(in, place(in), 1, false)),
            new Builtin("+list replace(list, position|match, newItem)", ListFunctions::replace),
            new Builtin("reverse(list)", in -> copy(in, in.list(0).reversed())),
            new Builtin("flatten(list)", in -> flatten(in.list(0), in.budget().list(0), in.budget())),
            new Builtin("union(lists|+list...)", in -> distinct(in, joined(in, in.list(0)), 1)),
            new Builtin("distinct values(list)", in -> distinct(in, in.list(0), 1)),
            new Builtin("duplicate values(list)", in -> distinct(in, in.strictList(0), 2)),
            new Builtin("partition(list, size)", ListFunctions::partition),
            new Builtin("sort(list, precedes)", ListFunctions::sort));

    private ListFunctions() {}

    private static IntStream places(Arguments in) {
        List<?> items = in.list(0);
        return IntStream.range(0, items.size()).filter(i -> Comparison.same(items.get(i), in.get(1), in.budget()));
    }

    private static List<Integer> indexOf(Arguments in) {
        List<Integer> positions = in.budget().list(0);
        places(in).forEach(place -> {
            in.budget().hold(Heap.flat(place));
            in.budget().add(positions, place + 1);
        });
        return positions;
    }

    /** The second argument as an index from 0, which may lie outside the list. */
    private static long place(Arguments in) {
        long position = in.whole(1);
        if (position == 0) {
            throw in.expected("a position other than 0", in.get(1));
        }
        return position > 0 ? position - 1 : in.list(0).size() + position;
    }

    private static List<?> slice(List<?> items, long from, long to) {
        int first = Math.clamp(from, 0, items.size());
        return items.subList(first, Math.clamp(to, first, items.size()));
    }

    private static List<?> sublist(Arguments in) {
        long from = place(in);
        return copy(in, slice(in.list(0), from, in.get(2) == null ? Long.MAX_VALUE : from + in.whole(2)));
    }

    /** Takes items out at an index, and may put the third argument there. */
    private static List<?> splice(Arguments in, long at, int removed, boolean inserts) {
        List<?> items = in.list(0);
        List<?> added = inserts ? Collections.singletonList(in.get(2)) : List.of();
        return joined(in, List.of(slice(items, 0, at), added, slice(items, at + removed, Long.MAX_VALUE)));
    }

    private static List<?> replace(Arguments in) {
        List<?> items = in.list(0);
        if (in.get(1) instanceof Closure match) {
            List<@Nullable Object> replaced = in.budget().list(items.size());
            items.forEach(item -> replaced.add(holds(in, match, item, in.get(2)) ? in.get(2) : item));
            return replaced;
        }
        long at = place(in);
        if (at < 0 || at >= items.size()) {
            throw in.expected("a position within the " + items.size() + " items", in.get(1));
        }
        return splice(in, at, 1, true);
    }

    /** A part that is not a list counts as one item. */
    private static List<?> joined(Arguments in, List<?> parts) {
        in.budget().steps(parts.size());
        List<@Nullable Object> joined = in.budget()
                .list(parts.stream()
                        .mapToLong(part -> part instanceof List<?> items ? items.size() : 1)
                        .sum());
        parts.forEach(part -> joined.addAll(part instanceof List<?> items ? items : Collections.singletonList(part)));
        return joined;
    }

    private static List<@Nullable Object> copy(Arguments in, List<?> items) {
        List<@Nullable Object> copy = in.budget().list(items.size());
        copy.addAll(items);
        return copy;
    }

    private static List<?> flatten(List<?> items, List<@Nullable Object> flat, Budget budget) {
        for (Object item : items) {
            budget.step();
            if (item instanceof List<?> inner) {
                flatten(inner, flat, budget);
            } else {
                budget.add(flat, item);
            }
        }
        return flat;
    }

    /** The first of each value that occurs at least so often. */
    private static List<?> distinct(Arguments in, List<?> items, int occurrences) {
        Budget budget = in.budget();
        long start = budget.mark();
        Map<String, int[]> firstPlaceAndCount = new LinkedHashMap<>();
        for (int i = 0; i < items.size(); i++) {
            long mark = budget.mark();
            String identity = Comparison.identity(items.get(i), budget);
            int[] seen = firstPlaceAndCount.get(identity);
            budget.settle(mark, seen == null ? identity : null);
            if (seen == null) {
                budget.hold(Heap.OBJECT);
                firstPlaceAndCount.put(identity, new int[] {i, 1});
            } else {
                seen[1]++;
            }
        }
        budget.settle(start, null);
        List<@Nullable Object> kept = budget.list(firstPlaceAndCount.size());
        for (int[] seen : firstPlaceAndCount.values()) {
            if (seen[1] >= occurrences) {
                kept.add(items.get(seen[0]));
            }
        }
        return kept;
    }

    private static List<?> partition(Arguments in) {
        List<?> items = in.strictList(0);
        long size = in.whole(1);
        if (size < 1) {
            throw in.expected("a size of at least 1", in.get(1));
        }
        List<Object> parts = in.budget().list(Math.ceilDiv(items.size(), size));
        for (long from = 0; from < items.size(); from += size) {
            parts.add(copy(in, slice(items, from, from + size)));
        }
        return parts;
    }

    private static List<?> sort(Arguments in) {
        Closure precedes = in.as(in.get(1), Closure.class, "a function");
        List<@Nullable Object> sorted = copy(in, in.list(0));
        in.budget().hold(4L * sorted.size());
        mergeSort(sorted, (left, right) -> holds(in, precedes, left, right));
        return sorted;
    }

    /** The JDK's sort asks twice for each pair, and fails on an order that is not strict, such as {@code a <= b}. */
    private static void mergeSort(
            List<@Nullable Object> items, BiPredicate<@Nullable Object, @Nullable Object> precedes) {
        int middle = items.size() / 2;
        if (middle == 0) {
            return;
        }
        List<@Nullable Object> left = new ArrayList<>(items.subList(0, middle));
        mergeSort(left, precedes);
        mergeSort(items.subList(middle, items.size()), precedes);
        int right = middle;
        for (int taken = 0, to = 0; taken < middle; to++) {
            boolean rightFirst = right < items.size() && precedes.test(items.get(right), left.get(taken));
            items.set(to, rightFirst ? items.get(right++) : left.get(taken++));
        }
    }

    private static boolean holds(Arguments in, Closure condition, @Nullable Object first, @Nullable Object second) {
        return in.as(condition.call(first, second), Boolean.class, "true or false from its function");
    }
}
