package dev.sluice.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.Envelope;
import java.nio.charset.StandardCharsets;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A message, with what it must carry through the dead-letter queue to mean the same when it comes back. */
final class Message {
    private static final String REASON = "x-sluice-reason";
    private static final String ROUTING_KEY = "x-sluice-routing-key";
    private static final String EVENT_ID = "x-sluice-event-id";
    private static final int REASON_CHARS = 1_000;
    private static final int SHOWN_BYTES = 2_000;

    private final Delivery delivery;
    private final Map<String, Object> headers;

    Message(Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
        delivery = new Delivery(envelope, properties, body);
        headers = Objects.requireNonNullElse(properties.getHeaders(), Map.of());
    }

    long tag() {
        return delivery.getEnvelope().getDeliveryTag();
    }

    byte[] body() {
        return delivery.getBody();
    }

    AMQP.BasicProperties properties() {
        return delivery.getProperties();
    }

    Set<String> headerNames() {
        return headers.keySet();
    }

    @Nullable
    String header(String name) {
        return switch (headers.get(name)) {
            case null -> null;
            case Date time -> time.toInstant().toString();
            case Object other -> other.toString();
        };
    }

    /** The one that it was first published with. */
    String routingKey() {
        return Objects.requireNonNullElse(
                header(ROUTING_KEY), delivery.getEnvelope().getRoutingKey());
    }

    /** The sender's id for it, or else the one under which it was sent before it became a dead letter. */
    @Nullable
    String id() {
        String id = properties().getMessageId();
        return id == null || id.isEmpty() ? header(EVENT_ID) : id;
    }

    DeadLetter shownAsDeadLetter() {
        String ofBroker = "The broker gave up on it: "
                + Objects.requireNonNullElse(header("x-first-death-reason"), "it gave no reason");
        return new DeadLetter(
                id(),
                routingKey(),
                Objects.requireNonNullElse(header(REASON), ofBroker),
                new String(body(), 0, Math.min(body().length, SHOWN_BYTES), StandardCharsets.UTF_8),
                body().length);
    }

    AMQP.BasicProperties asDeadLetter(String reason, @Nullable String eventId) {
        Map<String, Object> changed = new HashMap<>(headers);
        changed.put(REASON, reason.substring(0, Math.min(reason.length(), REASON_CHARS)));
        changed.put(ROUTING_KEY, routingKey());
        if (eventId != null) {
            changed.put(EVENT_ID, eventId);
        }
        return toPublish(changed);
    }

    AMQP.BasicProperties asReplayed() {
        Map<String, Object> changed = new HashMap<>(headers);
        changed.remove(REASON);
        // Where it was the broker that moved the message, this is its record of the move, newest first.
        if (changed.remove("x-death") instanceof List<?> deaths
                && !deaths.isEmpty()
                && deaths.getFirst() instanceof Map<?, ?> death
                && death.get("routing-keys") instanceof List<?> keys
                && !keys.isEmpty()) {
            changed.putIfAbsent(ROUTING_KEY, keys.getFirst());
        }
        return toPublish(changed);
    }

    /** A copy must not expire, go to further queues, or claim to be from another user, which the broker refuses. */
    private AMQP.BasicProperties toPublish(Map<String, Object> changedHeaders) {
        changedHeaders.keySet().removeAll(Set.of("CC", "BCC", "x-delivery-count"));
        return properties()
                .builder()
                .headers(changedHeaders)
                .deliveryMode(Publisher.PERSISTENT)
                .expiration(null)
                .userId(null)
                .build();
    }
}
