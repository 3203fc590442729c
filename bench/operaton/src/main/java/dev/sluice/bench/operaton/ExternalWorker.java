package dev.sluice.bench.operaton;

import dev.sluice.bench.harness.Bpmn;
import dev.sluice.bench.harness.Probe;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.operaton.bpm.engine.ExternalTaskService;
import org.operaton.bpm.engine.externaltask.LockedExternalTask;

/** Does external tasks through the Java API, which spares Operaton the HTTP that a remote worker would cost it. */
final class ExternalWorker {
    static final String TOPIC = "work";

    private static final String NAME = "bench";
    private static final int CONCURRENCY = 256;
    private static final int COMPLETING_THREADS = 16;
    private static final Duration LEASE = Duration.ofSeconds(30);
    private static final Duration PAUSE_WHEN_EMPTY = Duration.ofMillis(5);

    private final ExternalTaskService tasks;
    private final Semaphore slots = new Semaphore(CONCURRENCY);
    private final ExecutorService completing = Executors.newFixedThreadPool(COMPLETING_THREADS);

    ExternalWorker(ExternalTaskService tasks) {
        this.tasks = tasks;
    }

    /** One thread fetches, since several would contend for the same tasks. It runs until the JVM ends. */
    void start() {
        Thread.ofPlatform().daemon().start(() -> {
            while (true) {
                fetch();
            }
        });
    }

    private void fetch() {
        slots.acquireUninterruptibly();
        int free = 1 + slots.drainPermits();
        List<LockedExternalTask> fetched = tasks.fetchAndLock(free, NAME)
                .topic(TOPIC, LEASE.toMillis())
                .variables(List.of())
                .execute();
        slots.release(free - fetched.size());
        fetched.forEach(task -> completing.execute(() -> complete(task)));
        if (fetched.isEmpty()) {
            LockSupport.parkNanos(PAUSE_WHEN_EMPTY.toNanos());
        }
    }

    private void complete(LockedExternalTask task) {
        try {
            if (task.getActivityId().equals(Bpmn.LAST)) {
                Probe.lastStep(task.getProcessInstanceId());
            } else {
                Probe.step();
            }
            tasks.complete(task.getId(), NAME);
        } finally {
            slots.release();
        }
    }
}
