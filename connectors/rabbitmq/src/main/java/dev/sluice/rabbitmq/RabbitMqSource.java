package dev.sluice.rabbitmq;

import com.rabbitmq.client.ShutdownSignalException;
import dev.sluice.Events;
import dev.sluice.Limits;
import dev.sluice.SluiceException;
import dev.sluice.Source;
import dev.sluice.cloudevents.internal.EventMapping;
import dev.sluice.internal.expression.Value;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Takes events from a queue: CloudEvents, and plain JSON. A message is acknowledged once its event is durable, and those
 * with the same key are sent in order. One that is unreadable or refused moves to a dead-letter queue. While the store or
 * the broker is away the source waits, and then goes on by itself.
 *
 * <p>After a crash a message can come twice, and only one with an id is then known for a repeat.
 *
 * {@snippet :
 * Sluice.builder().source("clinic", RabbitMqSource.from(url, "encounters").type("= kind").key("= encounterId").build())
 * }
 */
public final class RabbitMqSource implements Source {
    /** The kinds of queue that the source can declare. */
    public enum QueueType {
        CLASSIC,
        QUORUM
    }

    private final Broker broker;
    private final Queues queues;
    private final MessageReader reader;
    private final int prefetch;
    private final Lock deadLetterTurn = new ReentrantLock();
    private volatile @Nullable Subscriber subscriber;

    private RabbitMqSource(Builder settings) {
        broker = settings.broker;
        queues = new Queues(
                settings.queue,
                settings.deadLetterQueue != null
                        ? settings.deadLetterQueue
                        : Names.check("dead-letter queue", settings.queue + ".dead"),
                settings.queueType);
        reader = new MessageReader(
                settings.queue,
                new EventMapping(settings.type, settings.key, settings.id, settings.timeToLive, settings.limits));
        prefetch = settings.prefetch;
    }

    /**
     * Begins a source for a queue, which it declares, durable, if it is missing.
     *
     * @param url {@code amqp://user:password@host:port/vhost}, or {@code amqps://…}
     */
    public static Builder from(String url, String queue) {
        return new Builder(new Broker(url), Names.check("queue", queue));
    }

    @Override
    public synchronized void start(String name, Events events) {
        if (subscriber != null) {
            throw new IllegalStateException("A source can be started only once");
        }
        Intake intake = new Intake(name, events, new DeadLetters(broker, queues, "Sluice dead letters of " + name));
        Subscriber started = new Subscriber(name, () -> Session.open(broker, queues, prefetch, reader, intake), intake);
        subscriber = started;
        started.start();
    }

    @Override
    public Status status() {
        Subscriber running = subscriber;
        return running == null ? new Status(false, "Not started", 0, 0) : running.status();
    }

    /**
     * Moves the dead letters that there are now back to the end of the queue, oldest first, and gives their number. One
     * that is still unreadable or refused returns to the dead letters. The source need not be running.
     *
     * @throws SluiceException {@code UNAVAILABLE} if the broker is; none is lost, and it can be called again
     */
    public long replayDeadLetters() {
        return withDeadLetters("The replay stopped, and lost nothing. ", DeadLetters::replay);
    }

    /** How many dead letters wait now. It asks the broker, and throws {@code UNAVAILABLE} if that is away. */
    public long countDeadLetters() {
        return withDeadLetters("The dead letters cannot be counted. ", DeadLetters::count);
    }

    /** Up to {@code limit} of the dead letters, oldest first, which stay in their queue. It throws as the count does. */
    public List<DeadLetter> deadLetters(int limit) {
        return withDeadLetters("The dead letters cannot be read. ", deadLetters -> deadLetters.oldest(limit));
    }

    /** One at a time, since those that are being looked at are out of the queue for that moment. */
    private <T> T withDeadLetters(String ifFailed, DeadLetters.Use<DeadLetters, T> use) {
        deadLetterTurn.lock();
        try (DeadLetters deadLetters = new DeadLetters(broker, queues, "Sluice dead letters")) {
            return use.of(deadLetters);
        } catch (IOException | ShutdownSignalException e) {
            throw new SluiceException(SluiceException.Code.UNAVAILABLE, ifFailed + broker.explain(e), e);
        } finally {
            deadLetterTurn.unlock();
        }
    }

    @Override
    public void close() {
        Optional.ofNullable(subscriber).ifPresent(Subscriber::close);
    }

    /**
     * Each method throws {@link IllegalArgumentException} for a value that cannot be used. The type, key and id apply to
     * messages that are not CloudEvents. Each is literal text or, after {@code =}, a FEEL expression over the body's fields.
     */
    public static final class Builder {
        private final Broker broker;
        private final String queue;
        private @Nullable Value type;
        private @Nullable Value key;
        private @Nullable Value id;
        private @Nullable Duration timeToLive;
        private @Nullable String deadLetterQueue;
        private @Nullable QueueType queueType;
        private int prefetch = 256;
        private Limits limits = Limits.defaults();

        private Builder(Broker broker, String queue) {
            this.broker = broker;
            this.queue = queue;
        }

        /** Sets the event's type; by default the message's type, or else its routing key. */
        public Builder type(String type) {
            this.type = EventMapping.compile(type);
            return this;
        }

        /** Sets the event's key; by default it has none. A message for which it gives null is unreadable. */
        public Builder key(String key) {
            this.key = EventMapping.compile(key);
            return this;
        }

        /** Sets the event's id; by default, and where it gives null, the message id. */
        public Builder id(String id) {
            this.id = EventMapping.compileId(id);
            return this;
        }

        /** Sets how long the event of a plain message is kept for a wait to come; an hour by default. */
        public Builder timeToLive(Duration timeToLive) {
            if (timeToLive.isNegative()) {
                throw new IllegalArgumentException("The time to live cannot be negative, but is " + timeToLive);
            }
            this.timeToLive = timeToLive;
            return this;
        }

        /** Names the queue for dead letters, which is declared if it is missing; by default {@code QUEUE.dead}. */
        public Builder deadLetterQueue(String name) {
            if (name.equals(queue)) {
                throw new IllegalArgumentException("The dead-letter queue cannot be the queue itself");
            }
            deadLetterQueue = Names.check("dead-letter queue", name);
            return this;
        }

        /** Sets the type of the queues that it declares; by default the broker chooses. */
        public Builder queueType(QueueType type) {
            queueType = type;
            return this;
        }

        /** Sets how many messages may be under way, and so share commits; 256 by default. */
        public Builder prefetch(int messages) {
            if (messages < 1 || messages > 65_535) {
                throw new IllegalArgumentException("The prefetch must be from 1 to 65535, but is " + messages);
            }
            prefetch = messages;
            return this;
        }

        /** Gives it the node's limits, if those are not the defaults. They bound its expressions and a body's size. */
        public Builder limits(Limits limits) {
            this.limits = limits;
            return this;
        }

        public RabbitMqSource build() {
            return new RabbitMqSource(this);
        }
    }
}
