package dev.sluice.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Publishes mandatory messages and tells when the broker has them. It has a connection of its own, made when needed,
 * because a broker that is short of memory stops reading from those that publish, acknowledgements included.
 */
final class Publisher implements AutoCloseable {
    static final int PERSISTENT = 2;

    /** A message on its way. */
    interface Confirmation {
        /** Returns once a queue has the message. */
        void await() throws IOException;
    }

    private final Broker broker;
    private final String purpose;
    private final Broker.Use<Connection> declare;
    private final Lock publishing = new ReentrantLock();
    private volatile @Nullable PublishingChannel link;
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

    /**
     * Has the next message go on a new connection, which declares again what has gone missing. One that is blocked
     * stays, since each new one would leave another copy waiting at the broker.
     */
    void reset() {
        Optional.ofNullable(link).filter(last -> !last.isBlocked()).ifPresent(PublishingChannel::close);
    }

    @Override
    public void close() {
        closed = true;
        Optional.ofNullable(link).ifPresent(PublishingChannel::close);
    }

    private PublishingChannel openLink() throws IOException {
        PublishingChannel last = link;
        if (closed) {
            throw new IOException("the connection has been closed");
        } else if (last != null && last.isOpen()) {
            return last;
        }
        Optional.ofNullable(last).ifPresent(PublishingChannel::close);
        Line line = broker.connect(purpose);
        try {
            declare.accept(line.connection());
            PublishingChannel opened = new PublishingChannel(line);
            link = opened;
            return opened;
        } catch (IOException | RuntimeException e) {
            line.close();
            throw e;
        }
    }
}
