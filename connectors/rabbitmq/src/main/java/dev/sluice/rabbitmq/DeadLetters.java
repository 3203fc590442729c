package dev.sluice.rabbitmq;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Moves messages to the dead-letter queue and back, by a confirmed copy. A client cannot learn whether a queue has a
 * dead-letter exchange, and without one a rejected message would be dropped. A copy can also carry the reason.
 */
final class DeadLetters implements AutoCloseable {
    private static final int REPLAY_BATCH = 100;

    /** Work that talks to the broker. */
    interface Use<S, T> {
        T of(S subject) throws IOException;
    }

    private final Broker broker;
    private final Queues queues;
    private final String purpose;
    private final Publisher publisher;

    DeadLetters(Broker broker, Queues queues, String purpose) {
        this.broker = broker;
        this.queues = queues;
        this.purpose = purpose;
        publisher = new Publisher(broker, purpose, queues::declareIfMissing);
    }

    String queue() {
        return queues.dead();
    }

    void add(Message message, String reason, @Nullable String eventId) throws IOException {
        try {
            publisher
                    .publish("", queues.dead(), message.asDeadLetter(reason, eventId), message.body())
                    .await();
        } catch (IOException | ShutdownSignalException e) {
            publisher.reset();
            throw new IOException(broker.explain(e), e);
        }
    }

    long count() throws IOException {
        return onChannel(channel -> channel.messageCount(queues.dead()));
    }

    /** None is acknowledged, so the broker has them back when the connection ends. */
    List<DeadLetter> oldest(int most) throws IOException {
        return onChannel(channel -> {
            List<DeadLetter> letters = new ArrayList<>();
            while (letters.size() < most) {
                GetResponse next = channel.basicGet(queues.dead(), false);
                if (next == null) {
                    break;
                }
                letters.add(new Message(next.getEnvelope(), next.getProps(), next.getBody()).shownAsDeadLetter());
            }
            // Closing the channel waits until they are back, so that a count that follows has them.
            channel.abort();
            return letters;
        });
    }

    long replay() throws IOException {
        return onChannel(channel -> {
            // Counted first, or a message that comes straight back would go round for ever.
            long total = channel.messageCount(queues.dead());
            long replayed = 0;
            int moved;
            do {
                moved = replaySome(channel, Math.min(REPLAY_BATCH, total - replayed));
                replayed += moved;
            } while (moved > 0);
            return replayed;
        });
    }

    private <T> T onChannel(Use<Channel, T> use) throws IOException {
        try (Line line = broker.connect(purpose)) {
            queues.declareIfMissing(line.connection());
            return use.of(line.connection().createChannel());
        }
    }

    private int replaySome(Channel channel, long most) throws IOException {
        Map<Long, Publisher.Confirmation> copies = new LinkedHashMap<>();
        while (copies.size() < most) {
            GetResponse next = channel.basicGet(queues.dead(), false);
            if (next == null) {
                break;
            }
            Message message = new Message(next.getEnvelope(), next.getProps(), next.getBody());
            copies.put(message.tag(), publisher.publish("", queues.main(), message.asReplayed(), message.body()));
        }
        for (Map.Entry<Long, Publisher.Confirmation> copy : copies.entrySet()) {
            copy.getValue().await();
            channel.basicAck(copy.getKey(), false);
        }
        return copies.size();
    }

    @Override
    public void close() {
        publisher.close();
    }
}
