package dev.sluice.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.ShutdownSignalException;
import com.rabbitmq.client.impl.DefaultExceptionHandler;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Where a broker is. It keeps the password out of every message. */
final class Broker {
    private static final int PATIENCE_MILLIS = 10_000;
    /** A broker that has gone silent is given up after two of these. */
    private static final int HEARTBEAT_SECONDS = 10;
    /** The most that a broker can be set to take. Under a lower limit one message would end every connection. */
    private static final int LARGEST_BODY_BYTES = 513 << 20;

    /** Something done with a channel or a connection. */
    interface Use<T> {
        void accept(T target) throws IOException;
    }

    private final ConnectionFactory factory = new ConnectionFactory();

    Broker(String url) {
        factory.setConnectionTimeout(PATIENCE_MILLIS);
        factory.setChannelRpcTimeout(PATIENCE_MILLIS);
        factory.setRequestedHeartbeat(HEARTBEAT_SECONDS);
        factory.setMaxInboundMessageBodySize(LARGEST_BODY_BYTES);
        // The client's own recovery would deliver again while earlier messages of the same key are still under way.
        factory.setAutomaticRecoveryEnabled(false);
        factory.setThreadFactory(
                Thread.ofPlatform().daemon().name("sluice-rabbitmq-", 1).factory());
        factory.setExceptionHandler(new DefaultExceptionHandler() {
            @Override
            public void handleUnexpectedConnectionDriverException(Connection connection, Throwable failure) {
                // The connection's user is told too, and reports it once.
            }
        });
        try {
            locate(new URI(url));
        } catch (URISyntaxException | IllegalArgumentException repeatsThePassword) {
            throw new IllegalArgumentException("A broker's URL must be like amqp://user:password@host:5672/vhost or "
                    + "amqps://..., with special characters percent-encoded");
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException("TLS cannot be set up: " + e.getMessage(), e);
        }
    }

    private void locate(URI uri) throws URISyntaxException, GeneralSecurityException {
        // Without a host the client would take localhost.
        if (uri.getScheme() == null || uri.getHost() == null || uri.getPort() > 0xFFFF) {
            throw new IllegalArgumentException();
        }
        if (uri.getScheme().equalsIgnoreCase("amqps")) {
            factory.useSslProtocol(SSLContext.getDefault());
            factory.enableHostnameVerification();
        }
        factory.setUri(uri);
        if (factory.getVirtualHost().isEmpty()) {
            factory.setVirtualHost(ConnectionFactory.DEFAULT_VHOST);
        }
    }

    /** {@code purpose} is what the broker's own tools show for the connection. */
    Line connect(String purpose) throws IOException {
        AtomicReference<@Nullable Socket> socket = new AtomicReference<>();
        ConnectionFactory own = factory.clone();
        own.setSocketConfigurator(factory.getSocketConfigurator().andThen(socket::set));
        try {
            return new Line(own.newConnection(purpose), Objects.requireNonNull(socket.get()));
        } catch (TimeoutException e) {
            throw new IOException("it did not answer", e);
        }
    }

    /** What exists is to be left as it is, since declaring it with other arguments would be refused. */
    static boolean isMissing(Connection connection, Use<Channel> find) throws IOException {
        return isRefused(connection, find, AMQP.NOT_FOUND);
    }

    /** Whether the broker answers with this code. Any other failure is thrown. */
    static boolean isRefused(Connection connection, Use<Channel> use, int code) throws IOException {
        try {
            onOwnChannel(connection, use);
            return false;
        } catch (IOException e) {
            if (e.getCause() instanceof ShutdownSignalException signal
                    && signal.getReason() instanceof AMQP.Channel.Close close
                    && close.getReplyCode() == code) {
                return true;
            }
            throw e;
        }
    }

    /** A refusal ends the channel on which it came. */
    static void onOwnChannel(Connection connection, Use<Channel> use) throws IOException {
        Channel channel = connection.createChannel();
        use.accept(channel);
        channel.abort();
    }

    /** A sentence for an operator, in the broker's own words where it gave any. */
    String explain(Throwable failure) {
        return this + ": " + reasonOf(failure);
    }

    private static String reasonOf(Throwable failure) {
        if (failure instanceof ShutdownSignalException signal) {
            return switch (signal.getReason()) {
                case AMQP.Channel.Close close -> close.getReplyText();
                case AMQP.Connection.Close close -> close.getReplyText();
                case null, default -> "the connection was lost";
            };
        } else if (failure.getCause() instanceof ShutdownSignalException signal) {
            return reasonOf(signal);
        }
        return Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    }

    @Override
    public String toString() {
        return "RabbitMQ at " + factory.getHost() + ":" + factory.getPort();
    }
}
