package dev.sluice.bench;

import dev.sluice.bench.harness.EngineKind;
import dev.sluice.bench.harness.Sample;
import dev.sluice.bench.harness.StoreKind;
import dev.sluice.bench.harness.Timing;
import dev.sluice.bench.harness.Workload;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The samples of one measure, in the order they were taken, and their median. */
record Result(
        Workload workload,
        String measure,
        int size,
        StoreKind store,
        EngineKind engine,
        String unit,
        double median,
        List<Double> samples) {
    static List<Result> of(Job job, List<Sample> samples) {
        Map<List<Object>, List<Sample>> byMeasure = samples.stream()
                .collect(Collectors.groupingBy(
                        sample -> List.of(sample.workload(), sample.measure(), sample.size()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return byMeasure.values().stream()
                .map(same -> {
                    Sample first = same.getFirst();
                    List<Double> values = same.stream().map(Sample::value).toList();
                    return new Result(
                            first.workload(),
                            first.measure(),
                            first.size(),
                            job.store(),
                            job.engine(),
                            first.unit(),
                            Timing.median(values),
                            values);
                })
                .toList();
    }

    String label() {
        return size == 0 ? measure : String.format(Locale.ROOT, "%s (%,d)", measure, size);
    }
}
