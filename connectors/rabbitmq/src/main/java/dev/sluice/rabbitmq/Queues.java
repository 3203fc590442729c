package dev.sluice.rabbitmq;

import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A source's queue, and the one for its dead letters. */
record Queues(String main, String dead, RabbitMqSource.@Nullable QueueType type) {
    void declareIfMissing(Connection connection) throws IOException {
        Map<String, Object> ofDead = new HashMap<>();
        Map<String, Object> ofMain = new HashMap<>();
        if (type != null) {
            ofDead.put("x-queue-type", type.name().toLowerCase(Locale.ROOT));
            ofMain.putAll(ofDead);
        }
        // For what the broker itself gives up on, as at a delivery limit.
        ofMain.put("x-dead-letter-exchange", "");
        ofMain.put("x-dead-letter-routing-key", dead);
        // If several nodes read at once, two messages of one key could overtake each other.
        ofMain.put("x-single-active-consumer", true);
        if (type == RabbitMqSource.QueueType.QUORUM) {
            ofMain.put("x-dead-letter-strategy", "at-least-once");
            ofMain.put("x-overflow", "reject-publish");
            // The default of 20 would drop a dead letter that had been looked at that often.
            ofDead.put("x-delivery-limit", Integer.MAX_VALUE);
        }
        declare(connection, dead, ofDead);
        declare(connection, main, ofMain);
    }

    private static void declare(Connection connection, String queue, Map<String, Object> arguments) throws IOException {
        Broker.declareIfMissing(
                connection,
                channel -> channel.queueDeclarePassive(queue),
                channel -> channel.queueDeclare(queue, true, false, false, arguments));
    }
}
