package dev.sluice.internal.state;

import dev.sluice.Preview;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Counts the instances that are blocked, by reason and with a few ids for each. It is safe for many threads. */
public final class Reasons {
    private static final int MOST = 50;
    private static final int SAMPLES = 5;
    private static final String OTHERS = "Other reasons";

    private final Map<String, Preview.Detail> byReason = new TreeMap<>();

    public Reasons(List<Preview.Detail> soFar) {
        soFar.forEach(detail -> byReason.put(detail.reason(), detail));
    }

    public static long count(List<Preview.Detail> details) {
        return details.stream().mapToLong(Preview.Detail::instances).sum();
    }

    public synchronized void add(String reason, String instanceId) {
        String listed = byReason.size() < MOST || byReason.containsKey(reason) ? reason : OTHERS;
        byReason.merge(
                listed,
                new Preview.Detail(listed, 1, List.of(instanceId)),
                (earlier, one) -> new Preview.Detail(
                        listed,
                        earlier.instances() + 1,
                        Stream.concat(earlier.sampleIds().stream(), Stream.of(instanceId))
                                .limit(SAMPLES)
                                .toList()));
    }

    /** The commonest first. */
    public synchronized List<Preview.Detail> details() {
        return byReason.values().stream()
                .sorted(Comparator.comparingLong(Preview.Detail::instances).reversed())
                .toList();
    }
}
