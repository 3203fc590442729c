package dev.sluice.acceptance.simulation;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What a run of seeds has done, by name. It shows that the checks had something to look at. */
final class Totals {
    private final Map<String, Long> counts = new HashMap<>();

    void count(String name) {
        add(name, 1);
    }

    void add(String name, long amount) {
        counts.merge(name, amount, Long::sum);
    }

    long of(String name) {
        return counts.getOrDefault(name, 0L);
    }

    @Override
    public String toString() {
        return new TreeMap<>(counts)
                .entrySet().stream()
                        .map(count -> String.format(Locale.ROOT, "%,13d  %s", count.getValue(), count.getKey()))
                        .collect(Collectors.joining("\n"));
    }
}
