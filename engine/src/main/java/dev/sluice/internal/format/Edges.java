package dev.sluice.internal.format;

import dev.sluice.internal.flow.Step;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** One kind of way between steps, by step number, for searches that run once per fork. */
final class Edges {
    private final int[][] targets;

    Edges(List<Step> steps, Map<String, Integer> numbers, Function<Step, Stream<String>> ways) {
        this.targets = steps.stream()
                .map(step -> ways.apply(step)
                        .filter(numbers::containsKey)
                        .mapToInt(id -> numbers.getOrDefault(id, 0))
                        .distinct()
                        .toArray())
                .toArray(int[][]::new);
    }

    int[] from(int step) {
        return targets[step];
    }

    /** The steps that can be reached from {@code starts}, those included. The search does not go on from a barrier. */
    BitSet reach(IntPredicate barrier, int... starts) {
        BitSet seen = new BitSet();
        Arrays.stream(starts).forEach(seen::set);
        int[] open = Arrays.copyOf(seen.stream().toArray(), targets.length);
        int count = seen.cardinality();
        while (count > 0) {
            int step = open[--count];
            if (!barrier.test(step)) {
                for (int next : targets[step]) {
                    if (!seen.get(next)) {
                        seen.set(next);
                        open[count++] = next;
                    }
                }
            }
        }
        return seen;
    }

    BitSet reach(int... starts) {
        return reach(step -> false, starts);
    }
}
