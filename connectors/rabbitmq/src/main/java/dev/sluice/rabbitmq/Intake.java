package dev.sluice.rabbitmq;

import dev.sluice.Event;
import dev.sluice.Events;
import dev.sluice.SluiceException;
import dev.sluice.cloudevents.internal.IncomingEvents.Incoming;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a message safe: as a committed event, or else as a dead letter. While neither can be done it holds on to the
 * message. To hand it back would only have it delivered again, and use up a quorum queue's delivery limit.
 */
final class Intake implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RabbitMqSource.class);
    private static final long WARNING_GAP_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** No flow takes it, so to send it only reads from the store. */
    private static final Event PROBE = Event.of("sluice.source.probe");

    final String name;
    final AtomicLong accepted = new AtomicLong();
    final AtomicLong deadLettered = new AtomicLong();

    private final Events events;
    private final DeadLetters deadLetters;
    private final Outage store;
    private final Outage deadLetterQueue;
    private final Lock storeTurn = new ReentrantLock(true);
    private final Lock deadLetterTurn = new ReentrantLock(true);
    private final AtomicLong nextWarning = new AtomicLong(System.nanoTime());

    Intake(String name, Events events, DeadLetters deadLetters) {
        this.name = name;
        this.events = events;
        this.deadLetters = deadLetters;
        store = new Outage(name, "store events");
        deadLetterQueue = new Outage(name, "move a message to " + deadLetters.queue());
    }

    Optional<String> problem() {
        return store.problem().or(deadLetterQueue::problem);
    }

    /** Gives whether the message is safe, which it is unless {@code end} came first. */
    boolean accept(Message message, Incoming incoming, CountDownLatch end) throws InterruptedException {
        Runnable send = incoming.trace().wrap(() -> {
            events.send(incoming.event());
            accepted.incrementAndGet();
        });
        try {
            return persist(() -> trySending(send), store, storeTurn, end);
        } catch (RuntimeException refusal) {
            return refuse(message, refusal, incoming.event().id(), end);
        }
    }

    /** As {@link #accept}, for a message that cannot become an event. */
    boolean refuse(Message message, RuntimeException why, @Nullable String eventId, CountDownLatch end)
            throws InterruptedException {
        String reason = why instanceof SluiceException ? String.valueOf(why.getMessage()) : why.toString();
        boolean moved = persist(() -> tryMoving(message, reason, eventId), deadLetterQueue, deadLetterTurn, end);
        if (moved) {
            deadLettered.incrementAndGet();
            warn(why);
        }
        return moved;
    }

    /** Between sessions: returns once the store answers, so that no message is taken only to be held. */
    boolean awaitReady(CountDownLatch end) throws InterruptedException {
        deadLetterQueue.forget();
        return store.problem().isEmpty() || persist(() -> trySending(() -> events.send(PROBE)), store, storeTurn, end);
    }

    /** Those that failed take turns, so that an outage costs one try for each pause however many are held. */
    private static boolean persist(BooleanSupplier attempt, Outage outage, Lock turn, CountDownLatch end)
            throws InterruptedException {
        boolean done = attempt.getAsBoolean();
        while (!done) {
            turn.lockInterruptibly();
            try {
                if (!outage.pause(end)) {
                    return false;
                }
                done = attempt.getAsBoolean();
            } finally {
                turn.unlock();
            }
        }
        return true;
    }

    private boolean trySending(Runnable send) {
        try {
            send.run();
        } catch (SluiceException e) {
            if (e.code() == SluiceException.Code.UNAVAILABLE) {
                store.failed(String.valueOf(e.getMessage()));
                return false;
            } else if (e.code() == SluiceException.Code.FLOW_STOPPED) {
                store.worked();
            }
            throw e;
        }
        store.worked();
        return true;
    }

    private boolean tryMoving(Message message, String reason, @Nullable String eventId) {
        try {
            deadLetters.add(message, reason, eventId);
            deadLetterQueue.worked();
            return true;
        } catch (IOException e) {
            deadLetterQueue.failed(String.valueOf(e.getMessage()));
            return false;
        }
    }

    /** The reason can quote the body, so it stays out of the log. */
    private void warn(RuntimeException why) {
        long due = nextWarning.get();
        if (System.nanoTime() - due >= 0 && nextWarning.compareAndSet(due, System.nanoTime() + WARNING_GAP_NANOS)) {
            LOG.warn(
                    "The source {} moved a message to {} ({}), {} so far. Its header x-sluice-reason says why",
                    name,
                    deadLetters.queue(),
                    why instanceof SluiceException refusal
                            ? refusal.code()
                            : why.getClass().getName(),
                    deadLettered.get());
        }
    }

    @Override
    public void close() {
        deadLetters.close();
    }
}
