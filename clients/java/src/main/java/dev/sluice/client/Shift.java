package dev.sluice.client;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.sluice.FetchedTask;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A worker from its start to its end. The request that carries answers fills their slots again, and those that are free. A long poll fills what is left.
 */
final class Shift {
    record Settings(String name, List<String> topics, int concurrency, Duration lease, Duration grace) {}

    private interface Loop {
        void run() throws InterruptedException;
    }

    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    /** A poll is never cut off, since tasks might be on their way. So this is what an idle worker takes to stop. */
    private static final Duration POLL = Duration.ofSeconds(2);
    /** One request gathers answers while the other is under way. */
    private static final int SENDERS = 2;
    /** A fault of the server may pass, or be caused by this very answer. */
    private static final int MOST_FAULTS = 5;

    private final Connection connection;
    private final Settings settings;
    private final Attempts attempts;
    private final Leases leases;
    private final Slots slots;
    private final Outbox outbox = new Outbox();
    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();

    Shift(Connection connection, Settings settings, Attempts attempts) {
        this.connection = connection;
        this.settings = settings;
        this.attempts = attempts;
        this.leases = new Leases(connection, settings.lease());
        this.slots = new Slots(settings.concurrency());
    }

    void run() {
        List<Thread> loops = new ArrayList<>(List.of(spawn(this::keepPolling), spawn(leases::keepRenewing)));
        for (int i = 0; i < SENDERS; i++) {
            loops.add(spawn(this::keepSending));
        }
        try {
            if (slots.drain(settings.grace()) > 0) {
                LOG.warn("The worker's time to stop is up. The leases of unanswered tasks are left to expire");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            loops.forEach(Thread::interrupt);
            leases.cancelAll();
        }
    }

    void stop() {
        slots.close();
    }

    @Nullable
    RuntimeException failure() {
        return failure.get();
    }

    /** Not a virtual thread, which handlers that keep the processors busy would starve. */
    private Thread spawn(Loop loop) {
        return Thread.ofPlatform().daemon().name("sluice-worker").start(() -> {
            try {
                loop.run();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (RuntimeException | Error e) {
                fail(new IllegalStateException("The worker broke down: " + e, e));
            }
        });
    }

    private void fail(RuntimeException cause) {
        if (failure.compareAndSet(null, cause)) {
            LOG.error("The worker stops: {}", cause.getMessage());
        }
        stop();
    }

    private void keepPolling() throws InterruptedException {
        Backoff backoff = new Backoff();
        boolean takesAnswers = false;
        for (int room = slots.takeFree(); room > 0; room = slots.takeFree()) {
            try {
                if (!takesAnswers) {
                    // A server of release 0.1.0 would hand out tasks, and then not take their answers.
                    connection.request(Connection.EXCHANGE, Map.of(), Wire.Exchanged.class, connection.timeout);
                    takesAnswers = true;
                }
                Wire.Fetched fetched = connection.request(
                        List.of("tasks", "fetch"),
                        fetch(room, POLL),
                        Wire.Fetched.class,
                        POLL.plus(connection.timeout));
                begin(fetched.items(), room);
                backoff.reset();
            } catch (RequestException e) {
                if (!e.mayPass() && e.status() < 500) {
                    fail(e);
                }
                slots.release(room);
                backoff.pause();
            }
        }
    }

    private Wire.Fetch fetch(int max, Duration wait) {
        return new Wire.Fetch(
                settings.topics(), settings.name(), max, Wire.duration(settings.lease()), Wire.duration(wait));
    }

    private void begin(List<FetchedTask> tasks, int room) {
        slots.release(room - tasks.size());
        if (Thread.currentThread().isInterrupted()) {
            // The shift has ended while the request was under way.
            return;
        }
        outbox.expect(tasks.size());
        for (FetchedTask fetched : tasks) {
            Task task = new Task(fetched, leases);
            leases.hold(task);
            Thread.ofVirtual().name("sluice-task").start(() -> outbox.ended(attempts.run(task)));
        }
    }

    private void keepSending() throws InterruptedException {
        Backoff backoff = new Backoff();
        while (true) {
            List<Answer> batch = outbox.take();
            try {
                List<Answer> again = send(batch);
                again.forEach(outbox::add);
                if (again.stream().anyMatch(answer -> answer.faults() > 0 || batch.contains(answer))) {
                    backoff.pause();
                } else {
                    backoff.reset();
                }
            } catch (RequestException e) {
                fail(e);
                batch.forEach(answer -> leases.drop(answer.task()));
                slots.release(batch.size());
            }
        }
    }

    /** Gives what is still to be sent. */
    private List<Answer> send(List<Answer> batch) {
        int borrowed = slots.borrow();
        Wire.Exchanged exchanged;
        try {
            exchanged = exchange(batch, slots.inPlaceOf(batch.size() + borrowed));
        } catch (RequestException e) {
            slots.release(borrowed);
            borrowed = 0;
            if (e.mayPass()) {
                return batch;
            } else if (!List.of(400, 413, 500).contains(e.status())) {
                throw e;
            } else if (batch.size() > 1) {
                return batch.stream().map(Answer::alone).toList();
            }
            Wire.Receipt refusal = new Wire.Receipt(e.status(), e.code(), String.valueOf(e.getMessage()));
            exchanged = new Wire.Exchanged(List.of(refusal), List.of(), List.of());
        }
        List<Answer> again = new ArrayList<>();
        for (int i = 0; i < batch.size(); i++) {
            Answer next = afterReceipt(batch.get(i), exchanged.answers().get(i));
            if (next == null) {
                leases.drop(batch.get(i).task());
            } else {
                again.add(next);
            }
        }
        slots.keepForExchange();
        begin(exchanged.items(), borrowed + batch.size() - again.size());
        return again;
    }

    private Wire.Exchanged exchange(List<Answer> batch, int room) {
        Wire.Exchange request = new Wire.Exchange(
                batch.stream().map(answer -> new RawValue(answer.json())).toList(),
                null,
                room > 0 ? fetch(room, Duration.ZERO) : null);
        return connection.request(Connection.EXCHANGE, request, Wire.Exchanged.class, connection.timeout);
    }

    /** Null if there is no more to say of the task. */
    private static @Nullable Answer afterReceipt(Answer answer, Wire.Receipt receipt) {
        if (receipt.status() == 200) {
            return null;
        } else if (receipt.status() == 503) {
            return answer;
        } else if (receipt.status() == 500 && answer.faults() < MOST_FAULTS) {
            return answer.afterFault();
        } else if (receipt.isWithdrawn() || answer.isFailure()) {
            LOG.info("The answer to task {} changed nothing: {}", answer.task().id(), receipt.detail());
            return null;
        }
        LOG.warn(
                "The answer to task {} was refused, so its attempt fails: {}",
                answer.task().id(),
                receipt.detail());
        return Answer.failed(answer.task(), "The worker's answer was refused: " + receipt.detail());
    }
}
