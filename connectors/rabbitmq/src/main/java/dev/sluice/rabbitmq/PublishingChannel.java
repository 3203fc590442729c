package dev.sluice.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Return;
import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One channel, and its messages that are not yet confirmed. They are written by a thread of its own, because a write to
 * a broker that has stopped reading can neither time out nor be interrupted.
 */
final class PublishingChannel implements AutoCloseable {
    private static final int CONFIRM_SECONDS = 20;
    /** An alarm that passes within this time has no message sent twice. */
    private static final int ALARM_GRACE_SECONDS = 2;

    private record Sent(String routingKey, CompletableFuture<Boolean> outcome) {}

    private final Line line;
    private final Channel channel;
    private final ExecutorService writer = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("sluice-rabbitmq-writer").factory());
    private final Set<Sent> awaited = ConcurrentHashMap.newKeySet();
    private final NavigableMap<Long, Sent> unconfirmed = new ConcurrentSkipListMap<>();
    private volatile @Nullable String alarm;

    PublishingChannel(Line line) throws IOException {
        this.line = line;
        channel = line.connection().createChannel();
        channel.addReturnListener(this::returned);
        channel.addConfirmListener(
                (number, andEarlier) -> settle(number, andEarlier, true),
                (number, andEarlier) -> settle(number, andEarlier, false));
        channel.addShutdownListener(this::failAll);
        line.connection().addBlockedListener(this::blocked, () -> alarm = null);
        channel.confirmSelect();
    }

    boolean isOpen() {
        return channel.isOpen() && !writer.isShutdown();
    }

    boolean isBlocked() {
        return alarm != null;
    }

    Publisher.Confirmation publish(String exchange, String routingKey, AMQP.BasicProperties properties, byte[] body)
            throws IOException {
        if (isBlocked()) {
            throw new IOException(alarm);
        }
        Sent sent = new Sent(routingKey, new CompletableFuture<>());
        awaited.add(sent);
        var unused = sent.outcome().whenComplete((taken, failure) -> awaited.remove(sent));
        try {
            writer.execute(() -> write(sent, exchange, properties, body));
        } catch (RejectedExecutionException e) {
            throw new IOException("the connection has been closed", e);
        }
        return () -> await(sent);
    }

    @Override
    public void close() {
        failAll(new IOException("the connection has been closed"));
        writer.shutdown();
        line.close();
    }

    private void write(Sent sent, String exchange, AMQP.BasicProperties properties, byte[] body) {
        if (sent.outcome().isDone()) {
            return;
        }
        unconfirmed.put(channel.getNextPublishSeqNo(), sent);
        try {
            channel.basicPublish(exchange, sent.routingKey(), true, properties, body);
        } catch (IOException | RuntimeException e) {
            // The client has counted a message that the broker has not, so later confirms would be mismatched.
            writer.shutdown();
            failAll(e);
            line.close();
        }
    }

    private void blocked(String reason) {
        alarm = "it takes no messages while it is " + reason;
        CompletableFuture.delayedExecutor(ALARM_GRACE_SECONDS, TimeUnit.SECONDS).execute(() -> {
            String lasting = alarm;
            if (lasting != null) {
                failAll(new IOException(lasting));
            }
        });
    }

    private void failAll(Exception cause) {
        awaited.forEach(sent -> sent.outcome().completeExceptionally(cause));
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
            close();
            throw new IOException("no confirmation came in " + CONFIRM_SECONDS + " s", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("the wait for a confirmation was interrupted", e);
        }
    }
}
