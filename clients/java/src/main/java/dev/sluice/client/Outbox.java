package dev.sluice.client;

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

    private final Lock lock = new ReentrantLock();
    private final Condition hasAnswers = lock.newCondition();
    private final Deque<Answer> answers = new ArrayDeque<>();

    void add(Answer answer) {
        lock.lock();
        try {
            answers.add(answer);
            hasAnswers.signal();
        } finally {
            lock.unlock();
        }
    }

    List<Answer> take() throws InterruptedException {
        lock.lockInterruptibly();
        try {
            while (answers.isEmpty()) {
                hasAnswers.await();
            }
            List<Answer> batch = new ArrayList<>(List.of(answers.remove()));
            long characters = batch.getFirst().json().length();
            while (!answers.isEmpty() && !batch.getFirst().goesAlone() && batch.size() < MOST_ANSWERS) {
                characters += answers.element().json().length();
                if (answers.element().goesAlone() || characters > MOST_CHARACTERS) {
                    break;
                }
                batch.add(answers.remove());
            }
            return batch;
        } finally {
            lock.unlock();
        }
    }
}
