package dev.sluice.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import dev.sluice.rabbitmq.RabbitMqSource.QueueType;
import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A source's queue, and the one for its dead letters. */
record Queues(String main, String dead, @Nullable QueueType type) {
    void declareIfMissing(Connection connection) throws IOException {
        // The default of 20 would drop a dead letter that had been looked at that often.
        declareIfMissing(connection, dead, Map.of(), Map.of("x-delivery-limit", Integer.MAX_VALUE));
        declareIfMissing(
                connection,
                main,
                Map.of(
                        // For what the broker itself gives up on, as at a delivery limit.
                        "x-dead-letter-exchange",
                        "",
                        "x-dead-letter-routing-key",
                        dead,
                        // If several nodes read at once, two messages of one key could overtake each other.
                        "x-single-active-consumer",
                        true),
                Map.of("x-dead-letter-strategy", "at-least-once", "x-overflow", "reject-publish"));
    }

    /** A client cannot ask which type the broker would choose, but only a quorum queue takes a quorum queue's arguments. */
    private void declareIfMissing(
            Connection connection, String queue, Map<String, Object> ofAnyType, Map<String, Object> ofQuorum)
            throws IOException {
        if (Broker.isMissing(connection, channel -> channel.queueDeclarePassive(queue))) {
            Map<String, Object> all = new HashMap<>(ofAnyType);
            all.putAll(ofQuorum);
            if (type != null) {
                Broker.onOwnChannel(connection, declaring(queue, type == QueueType.QUORUM ? all : ofAnyType));
            } else if (Broker.isRefused(connection, declaring(queue, all), AMQP.PRECONDITION_FAILED)) {
                Broker.onOwnChannel(connection, declaring(queue, ofAnyType));
            }
        }
    }

    private Broker.Use<Channel> declaring(String queue, Map<String, Object> arguments) {
        Map<String, Object> typed = new HashMap<>(arguments);
        if (type != null) {
            typed.put("x-queue-type", type.name().toLowerCase(Locale.ROOT));
        }
        return channel -> channel.queueDeclare(queue, true, false, false, typed);
    }
}
