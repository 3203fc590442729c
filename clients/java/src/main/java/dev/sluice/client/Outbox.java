package dev.sluice.client;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** The answers that wait to be sent. A sender takes all that are there, so requests grow with the load. */
final class Outbox {
    private static final int MOST_ANSWERS = 1_000;
    private static final int MOST_CHARACTERS = 256 << 10;

    /** Tasks that came together mostly end together, and a request costs as much as many answers in it. */
    private static final long GATHERING_NANOS = Duration.ofMillis(2).toNanos();

    private final Lock lock = new ReentrantLock();
    private final Condition hasAnswers = lock.newCondition();
    private final Deque<Answer> answers = new ArrayDeque<>();

    private int running;
    private long gatheredAtNanos;

    /** So many handlers are about to begin. Each is to call {@link #ended}. */
    void expect(int handlers) {
        lock.lock();
        try {
            running += handlers;
        } finally {
            lock.unlock();
        }
    }

    void ended(Answer answer) {
        lock.lock();
        try {
            running--;
            add(answer);
        } finally {
            lock.unlock();
        }
    }

    void add(Answer answer) {
        lock.lock();
        try {
            answers.add(answer);
            if (answers.size() == 1) {
                gatheredAtNanos = System.nanoTime() + GATHERING_NANOS;
            }
            if (answers.size() == 1 || running == 0) {
                hasAnswers.signal();
            }
        } finally {
            lock.unlock();
        }
    }

    List<Answer> take() throws InterruptedException {
        lock.lockInterruptibly();
        try {
            awaitGathered();
            List<Answer> batch = new ArrayList<>(List.of(answers.remove()));
            long characters = batch.getFirst().json().length();
            while (!answers.isEmpty() && !batch.getFirst().goesAlone() && batch.size() < MOST_ANSWERS) {
                characters += answers.element().json().length();
                if (answers.element().goesAlone() || characters > MOST_CHARACTERS) {
                    break;
                }
                batch.add(answers.remove());
            }
            if (!answers.isEmpty()) {
                hasAnswers.signal();
            }
            return batch;
        } finally {
            lock.unlock();
        }
    }

    private void awaitGathered() throws InterruptedException {
        while (true) {
            while (answers.isEmpty()) {
                hasAnswers.await();
            }
            long left = gatheredAtNanos - System.nanoTime();
            if (running == 0 || left <= 0) {
                return;
            }
            hasAnswers.awaitNanos(left);
        }
    }
}
