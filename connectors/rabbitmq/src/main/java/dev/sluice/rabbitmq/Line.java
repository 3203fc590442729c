package dev.sluice.rabbitmq;

import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection, and the socket by which it can be ended whatever the broker does. */
record Line(Connection connection, Socket socket) implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Line.class);
    private static final int GOODBYE_MILLIS = 2_000;

    /** A broker under an alarm reads nothing, so even the client's abort can wait for room in the socket for ever. */
    @Override
    public void close() {
        Thread goodbye = Thread.ofPlatform()
                .daemon()
                .name("sluice-rabbitmq-close")
                .start(() -> connection.abort(GOODBYE_MILLIS));
        try {
            goodbye.join(Duration.ofMillis(GOODBYE_MILLIS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        try (socket) {
            if (!socket.isClosed()) {
                // Drops what is unsent. TLS would otherwise wait for the writer too.
                socket.setSoLinger(true, 0);
            }
        } catch (IOException e) {
            LOG.debug("A connection to RabbitMQ had ended already", e);
        }
    }
}
