package dev.sluice.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Return;
import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Publishes mandatory messages and tells when the broker has them. It has a connection of its own, made when needed,
 * because a broker that is short of memory stops reading from those that publish, acknowledgements included.
 */
final class Publisher implements AutoCloseable {
    static final int PERSISTENT = 2;

    private static final int CONFIRM_SECONDS = 20;

    /** A message on its way. */
    interface Confirmation {
        /** Returns once a queue has the message. */
        void await() throws IOException;
    }

    private final Broker broker;
    private final String purpose;
    private final Broker.Use<Connection> declare;
    private final Lock publishing = new ReentrantLock();
    private volatile @Nullable Link link;
    private volatile boolean closed;

    Publisher(Broker broker, String purpose, Broker.Use<Connection> declare) {
        this.broker = broker;
        this.purpose = purpose;
        this.declare = declare;
    }

    Confirmation publish(String exchange, String routingKey, AMQP.BasicProperties properties, byte[] body)
            throws IOException {
        publishing.lock();
        try {
            return openLink().publish(exchange, routingKey, properties, body);
        } finally {
            publishing.unlock();
        }
    }

    /** Has the next message go on a new connection, which declares again what has gone missing. */
    void reset() {
        Optional.ofNullable(link).ifPresent(last -> Broker.disconnect(last.channel.getConnection()));
    }

    @Override
    public void close() {
        closed = true;
        reset();
    }

    private Link openLink() throws IOException {
        Link last = link;
        if (closed) {
            throw new IOException("the connection has been closed");
        } else if (last != null && last.channel.isOpen()) {
            return last;
        }
        reset();
        Connection connection = broker.connect(purpose);
        try {
            declare.accept(connection);
            Link opened = new Link(connection.createChannel());
            link = opened;
            return opened;
        } catch (IOException | RuntimeException e) {
            Broker.disconnect(connection);
            throw e;
        }
    }

    /** One channel, and its messages that are not yet confirmed. */
    private static final class Link {
        private record Sent(String routingKey, CompletableFuture<Boolean> outcome) {}

        private final Channel channel;
        private final NavigableMap<Long, Sent> unconfirmed = new ConcurrentSkipListMap<>();

        Link(Channel channel) throws IOException {
            this.channel = channel;
            channel.addReturnListener(this::returned);
            channel.addConfirmListener(
                    (number, andEarlier) -> settle(number, andEarlier, true),
                    (number, andEarlier) -> settle(number, andEarlier, false));
            channel.addShutdownListener(
                    cause -> unconfirmed.values().forEach(sent -> sent.outcome().completeExceptionally(cause)));
            channel.confirmSelect();
        }

        Confirmation publish(String exchange, String routingKey, AMQP.BasicProperties properties, byte[] body)
                throws IOException {
            Sent sent = new Sent(routingKey, new CompletableFuture<>());
            unconfirmed.put(channel.getNextPublishSeqNo(), sent);
            try {
                channel.basicPublish(exchange, routingKey, true, properties, body);
            } catch (IOException | RuntimeException e) {
                // The client has counted a message that the broker has not, so later confirms would be mismatched.
                Broker.disconnect(channel.getConnection());
                throw new IOException(e.getMessage(), e);
            }
            return () -> await(sent);
        }

        /** A return comes before its confirm, and has no number. Others under its routing key are as unroutable. */
        private void returned(Return message) {
            IOException unroutable = new IOException("no queue takes messages with the routing key '"
                    + message.getRoutingKey() + "' from the exchange '" + message.getExchange() + "'");
            unconfirmed.values().stream()
                    .filter(sent -> sent.routingKey().equals(message.getRoutingKey()))
                    .forEach(sent -> sent.outcome().completeExceptionally(unroutable));
        }

        private void settle(long number, boolean andEarlier, boolean taken) {
            Map<Long, Sent> settled = unconfirmed.subMap(andEarlier ? 0 : number, true, number, true);
            settled.values().forEach(sent -> sent.outcome().complete(taken));
            settled.clear();
        }

        private void await(Sent sent) throws IOException {
            try {
                if (!sent.outcome().get(CONFIRM_SECONDS, TimeUnit.SECONDS)) {
                    throw new IOException("a queue refused a message, as a full one does");
                }
            } catch (ExecutionException e) {
                throw new IOException(Objects.requireNonNull(e.getCause()).getMessage(), e.getCause());
            } catch (TimeoutException e) {
                Broker.disconnect(channel.getConnection());
                throw new IOException(
                        "no confirmation came in " + CONFIRM_SECONDS + " s, as under a memory or disk alarm", e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IOException("the wait for a confirmation was interrupted", e);
            }
        }
    }
}
