package dev.sluice.internal.runtime.dispatch;

import dev.sluice.internal.state.QueueName;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Orders queues so that the flow that was served longest ago comes first, and likewise its own queues. */
final class Turns {
    private final Map<Object, Long> lastServed = new HashMap<>();
    private long count;

    synchronized List<QueueName> order(List<QueueName> queues) {
        return queues.stream()
                .sorted(Comparator.<QueueName>comparingLong(queue -> lastServed.getOrDefault(queue.flow(), 0L))
                        .thenComparingLong(queue -> lastServed.getOrDefault(queue, 0L)))
                .toList();
    }

    synchronized void served(QueueName queue) {
        lastServed.put(queue.flow(), ++count);
        lastServed.put(queue, count);
    }
}
