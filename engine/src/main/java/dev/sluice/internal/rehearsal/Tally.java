package dev.sluice.internal.rehearsal;

import dev.sluice.Rehearsal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a rehearsal has found so far. It holds no values of variables, so that it outlasts no erasure. It is stored. */
public final class Tally {
    private static final int SAMPLES = 5;

    /** Only names of variables that come with events could make more. */
    private static final int MOST_GROUPS = 200;

    public long same;
    public long different;
    public long unknown;

    /** Those that were erased before their turn. */
    public long gone;

    public List<Rehearsal.Difference> differences = new ArrayList<>();
    public List<Rehearsal.Unknown> unknowns = new ArrayList<>();
    public List<Rehearsal.Ending> endings = new ArrayList<>();
    public List<Rehearsal.Line> lines = new ArrayList<>();

    public void add(Finding finding) {
        String id = finding.instanceId();
        Rehearsal.Difference difference = finding.difference();
        Rehearsal.Unknown gap = finding.gap();
        if (difference != null) {
            different++;
            merge(
                    differences,
                    difference,
                    each -> Arrays.asList(each.step(), each.kind(), each.variable(), each.was(), each.now()),
                    (all, one) -> new Rehearsal.Difference(
                            all.step(),
                            all.kind(),
                            all.variable(),
                            all.was(),
                            all.now(),
                            all.count() + 1,
                            with(all.sampleIds(), id)));
            finding.ending()
                    .ifPresent(ending -> merge(
                            endings,
                            ending,
                            each -> List.of(each.was(), each.now()),
                            (all, one) -> new Rehearsal.Ending(all.was(), all.now(), all.count() + 1)));
            finding.lines()
                    .forEach(line -> merge(
                            lines,
                            line,
                            each -> Arrays.asList(each.from(), each.to()),
                            (all, one) -> new Rehearsal.Line(
                                    all.from(), all.to(), all.gained() + one.gained(), all.lost() + one.lost())));
        } else if (gap != null) {
            unknown++;
            merge(
                    unknowns,
                    gap,
                    each -> Arrays.asList(each.step(), each.reason()),
                    (all, one) -> new Rehearsal.Unknown(
                            all.step(), all.reason(), all.count() + 1, with(all.sampleIds(), id)));
        } else {
            same++;
        }
    }

    private static <T> void merge(List<T> groups, T one, Function<T, Object> keyOf, BinaryOperator<T> sum) {
        Object key = keyOf.apply(one);
        for (int i = 0; i < groups.size(); i++) {
            if (keyOf.apply(groups.get(i)).equals(key)) {
                groups.set(i, sum.apply(groups.get(i), one));
                return;
            }
        }
        if (groups.size() < MOST_GROUPS || one instanceof Rehearsal.Line) {
            groups.add(one);
        }
    }

    private static List<String> with(List<String> samples, String id) {
        return samples.size() == SAMPLES
                ? samples
                : Stream.concat(samples.stream(), Stream.of(id)).toList();
    }
}
