package dev.sluice.client;

import dev.sluice.Exchange;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Renews a worker's leases until their answers are in, and cancels the tasks that have lost theirs. */
final class Leases {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final int MOST_AT_ONCE = 1_000;

    private final Connection connection;
    private final Duration length;
    private final Map<Task, Long> renewedAtNanos = new ConcurrentHashMap<>();

    Leases(Connection connection, Duration length) {
        this.connection = connection;
        this.length = length;
    }

    void hold(Task task) {
        renewedAtNanos.put(task, System.nanoTime());
    }

    void drop(Task task) {
        renewedAtNanos.remove(task);
    }

    void cancelAll() {
        renewedAtNanos.keySet().forEach(Task::cancel);
    }

    /** Renews those that have used a third of their time, which leaves time for more tries. */
    void keepRenewing() throws InterruptedException {
        while (true) {
            Thread.sleep(length.dividedBy(6));
            List<Task> aging = renewedAtNanos.keySet().stream()
                    .filter(task -> isOlder(task, length.dividedBy(3)))
                    .toList();
            for (int from = 0; from < aging.size(); from += MOST_AT_ONCE) {
                renew(aging.subList(from, Math.min(aging.size(), from + MOST_AT_ONCE)));
            }
        }
    }

    void renew(List<Task> tasks) {
        long sentAt = System.nanoTime();
        Wire.Extend extend = new Wire.Extend(
                tasks.stream()
                        .map(task -> new Exchange.Lease(task.id(), task.fetched.token()))
                        .toList(),
                Wire.duration(length));
        try {
            List<Wire.Receipt> receipts = connection
                    .request(
                            Connection.EXCHANGE,
                            new Wire.Exchange(List.of(), extend, null),
                            Wire.Exchanged.class,
                            length.dividedBy(3))
                    .extended();
            for (int i = 0; i < tasks.size(); i++) {
                if (receipts.get(i).status() == 200) {
                    renewedAtNanos.replace(tasks.get(i), sentAt);
                } else if (receipts.get(i).isWithdrawn()) {
                    drop(tasks.get(i));
                    tasks.get(i).cancel();
                }
            }
        } catch (RequestException e) {
            LOG.debug("{} leases could not be renewed", tasks.size(), e);
        }
        tasks.stream().filter(task -> isOlder(task, length)).forEach(Task::cancel);
    }

    private boolean isOlder(Task task, Duration age) {
        Long renewedAt = renewedAtNanos.get(task);
        return renewedAt != null && System.nanoTime() - renewedAt >= age.toNanos();
    }
}
