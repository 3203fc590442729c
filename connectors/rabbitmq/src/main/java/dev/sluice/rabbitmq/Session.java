package dev.sluice.rabbitmq;

import com.rabbitmq.client.Channel;
import dev.sluice.cloudevents.internal.IncomingEvents.Incoming;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One connection's worth of messages. Those of one key are taken one after another, and all others side by side. */
final class Session {
    private static final int DRAIN_SECONDS = 30;

    private final Broker broker;
    private final String queue;
    private final Line line;
    private final Channel channel;
    private final MessageReader reader;
    private final Intake intake;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final Map<String, CompletableFuture<?>> lastByKey = new ConcurrentHashMap<>();
    private final CountDownLatch ended = new CountDownLatch(1);
    private final AtomicReference<@Nullable String> failure = new AtomicReference<>();

    private Session(Broker broker, String queue, Line line, MessageReader reader, Intake intake) throws IOException {
        this.broker = broker;
        this.queue = queue;
        this.line = line;
        this.channel = line.connection().createChannel();
        this.reader = reader;
        this.intake = intake;
    }

    static Session open(Broker broker, Queues queues, int prefetch, MessageReader reader, Intake intake)
            throws IOException {
        Line line = null;
        try {
            line = broker.connect("Sluice source " + intake.name);
            queues.declareIfMissing(line.connection());
            Session session = new Session(broker, queues.main(), line, reader, intake);
            session.consume(prefetch);
            return session;
        } catch (IOException | RuntimeException e) {
            Optional.ofNullable(line).ifPresent(Line::close);
            throw new IOException(broker.explain(e), e);
        }
    }

    /** Waits for the end, and gives its reason unless {@link #end} brought it. */
    Optional<String> awaitEnd() throws InterruptedException {
        ended.await();
        return Optional.ofNullable(failure.get());
    }

    /** Begins no more messages. The consumer is not cancelled, or another node would go ahead of those held here. */
    void end() {
        ended.countDown();
    }

    /** Lets the messages that were begun finish, and hands the others back. */
    void close() throws InterruptedException {
        try {
            threads.shutdown();
            if (!threads.awaitTermination(DRAIN_SECONDS, TimeUnit.SECONDS)) {
                threads.shutdownNow();
            }
        } finally {
            line.close();
        }
    }

    private void consume(int prefetch) throws IOException {
        channel.addShutdownListener(this::fail);
        channel.basicQos(prefetch);
        channel.basicConsume(
                queue,
                false,
                (consumer, delivery) ->
                        take(new Message(delivery.getEnvelope(), delivery.getProperties(), delivery.getBody())),
                consumer -> fail(new IOException("it ended the subscription, as it does when a queue is deleted")));
    }

    /** Runs for one message at a time, in the queue's order. */
    private void take(Message message) {
        Incoming incoming;
        try {
            incoming = reader.read(message);
        } catch (RuntimeException unreadable) {
            enqueue(null, () -> settle(message, () -> intake.refuse(message, unreadable, null, ended)));
            return;
        }
        enqueue(incoming.event().key(), () -> settle(message, () -> intake.accept(message, incoming, ended)));
    }

    private void enqueue(@Nullable String key, Runnable work) {
        CompletableFuture<?> none = CompletableFuture.completedFuture(null);
        CompletableFuture<?> mine =
                (key == null ? none : lastByKey.getOrDefault(key, none)).thenRunAsync(work, threads);
        if (key != null) {
            lastByKey.put(key, mine);
            var unused = mine.thenRun(() -> lastByKey.remove(key, mine));
        }
    }

    private void settle(Message message, Callable<Boolean> makeSafe) {
        try {
            if (ended.getCount() > 0 && makeSafe.call()) {
                channel.basicAck(message.tag(), false);
            }
        } catch (Exception | Error e) {
            fail(e);
        }
    }

    private void fail(Throwable cause) {
        if (ended.getCount() > 0) {
            failure.compareAndSet(null, broker.explain(cause));
        }
        end();
    }

    @Override
    public String toString() {
        return "the queue " + queue + " of " + broker;
    }
}
