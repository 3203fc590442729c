package dev.sluice.acceptance.crash;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;

/** What the nodes have acknowledged and done, kept where no kill reaches it. */
final class Ledger {
    record Visit(String instanceId, String step) {}

    /** By business key. */
    final Map<String, CrashFlow> started = new ConcurrentHashMap<>();

    /** The lease tokens under which an instance's task was completed. */
    final Map<String, Set<String>> shipped = new ConcurrentHashMap<>();

    final Map<CrashFlow, Integer> published = new ConcurrentHashMap<>();

    /** One idempotency key for each call. */
    final Map<Visit, List<String>> calls = new ConcurrentHashMap<>();

    final LongAdder acknowledged = new LongAdder();
    final LongAdder inDoubt = new LongAdder();

    /** By command. */
    final Map<String, Long> longestWaitMillis = new ConcurrentSkipListMap<>();

    void called(String instanceId, String stepAndKey) {
        String[] words = stepAndKey.split(" ", 2);
        calls.computeIfAbsent(new Visit(instanceId, words[0]), visit -> new CopyOnWriteArrayList<>())
                .add(words[1]);
    }

    long repeatedCalls() {
        return calls.values().stream().mapToLong(keys -> keys.size() - 1).sum();
    }
}
