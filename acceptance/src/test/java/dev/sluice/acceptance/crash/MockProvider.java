package dev.sluice.acceptance.crash;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;

/**
 * A payment provider, a warehouse and a carrier in one, with a ledger that no kill reaches. It does a call once for its
 * idempotency key, and never does one whose key has been voided.
 */
final class MockProvider {
    enum Answer {
        DONE,
        REFUSED,
        VOIDED
    }

    private record Entry(String order, String what, Answer state) {}

    final LongAdder repeats = new LongAdder();
    final LongAdder takenBack = new LongAdder();
    final LongAdder voidedBeforeTheCall = new LongAdder();
    final LongAdder callsAfterTheirVoid = new LongAdder();

    private final Map<String, Entry> ledger = new HashMap<>();

    /** {@code refuses} counts only if the key is new. */
    synchronized Answer call(String key, String order, String what, boolean refuses) {
        Entry earlier = ledger.putIfAbsent(key, new Entry(order, what, refuses ? Answer.REFUSED : Answer.DONE));
        if (earlier != null) {
            (earlier.state() == Answer.VOIDED ? callsAfterTheirVoid : repeats).increment();
        }
        return ledger.get(key).state();
    }

    synchronized void voidKey(String key, String order) {
        Entry earlier = ledger.put(key, new Entry(order, "", Answer.VOIDED));
        if (earlier == null) {
            voidedBeforeTheCall.increment();
        } else if (earlier.state() == Answer.DONE) {
            takenBack.increment();
        }
    }

    /** What has been done and not taken back, by order. */
    synchronized Map<String, List<String>> standing() {
        return ledger.values().stream()
                .filter(entry -> entry.state() == Answer.DONE)
                .sorted(Comparator.comparing(Entry::what))
                .collect(Collectors.groupingBy(Entry::order, Collectors.mapping(Entry::what, Collectors.toList())));
    }
}
