package dev.sluice.dapr.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.Event;
import dev.sluice.Events;
import dev.sluice.SluiceException;
import dev.sluice.Source;
import dev.sluice.cloudevents.internal.EventMapping;
import dev.sluice.cloudevents.internal.IncomingEvents;
import dev.sluice.cloudevents.internal.IncomingEvents.Incoming;
import io.opentelemetry.context.Context;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A subscription. What it tells the sidecar follows from the commit. */
public final class TopicSource implements Source {

    private static final Logger LOG = LoggerFactory.getLogger(TopicSource.class);

    /** What Dapr calls a message whose sender gave no type. */
    private static final String NO_TYPE = "com.dapr.event.sent";

    /** With {@code rawPayload}, the producers do not go through Dapr. {@code metadata} is for the component. */
    public record Topic(
            String pubsub,
            String name,
            @Nullable String deadLetterTopic,
            boolean rawPayload,
            Map<String, String> metadata) {}

    enum Verdict {
        SUCCESS,
        RETRY,
        DROP
    }

    private final Topic topic;
    private final EventMapping mapping;
    private final AtomicLong accepted = new AtomicLong();
    private final AtomicLong dropped = new AtomicLong();
    private volatile @Nullable Events events;
    private volatile boolean isSubscribed;

    public TopicSource(Topic topic, EventMapping mapping) {
        this.topic = topic;
        this.mapping = mapping;
    }

    @Override
    public void start(String name, Events node) {
        events = node;
    }

    @Override
    public Status status() {
        String detail =
                isSubscribed ? "Subscribed to " + topic.name() + " on " + topic.pubsub() : "No sidecar has called yet";
        return new Status(isSubscribed, detail, accepted.get(), dropped.get());
    }

    @Override
    public void close() {
        events = null;
    }

    Map<String, Object> subscription(String route) {
        isSubscribed = true;
        Map<String, Object> subscription =
                new HashMap<>(Map.of("pubsubname", topic.pubsub(), "topic", topic.name(), "route", route));
        if (topic.deadLetterTopic() != null) {
            subscription.put("deadLetterTopic", topic.deadLetterTopic());
        }
        Map<String, String> metadata = new HashMap<>(topic.metadata());
        if (topic.rawPayload()) {
            metadata.put("rawPayload", "true");
        }
        subscription.put("metadata", metadata);
        return subscription;
    }

    Verdict take(byte[] delivery) {
        isSubscribed = true;
        Events node = events;
        if (node == null) {
            return Verdict.RETRY;
        }
        try {
            Incoming incoming = read(IncomingEvents.parse(delivery));
            incoming.trace()
                    .wrap(() -> {
                        node.send(incoming.event());
                    })
                    .run();
            accepted.incrementAndGet();
            return Verdict.SUCCESS;
        } catch (SluiceException refusal) {
            return verdictOn(refusal.code());
        }
    }

    private Incoming read(JsonNode delivery) {
        if (!delivery.has("specversion")) {
            // What was published around Dapr arrives as it is.
            return new Incoming(
                    mapping.eventOf(IncomingEvents.plain(delivery), topic.name(), null, null)
                            .source(sourceName()),
                    Context.root());
        }
        Incoming sent = IncomingEvents.structured(withDataUnquoted(delivery));
        Event event = sent.event();
        return event.type().equals(NO_TYPE)
                ? new Incoming(
                        mapping.eventOf(event.data(), topic.name(), event.id(), event.key())
                                .source(sourceName()),
                        sent.trace())
                : sent;
    }

    /** Dapr wraps a message of any type but {@code application/json} as text, even one whose type ends in {@code +json}. */
    private static JsonNode withDataUnquoted(JsonNode delivery) {
        String text = delivery.path("data").asText().stripLeading();
        if (delivery instanceof ObjectNode event
                && event.path("datacontenttype").asText().contains("+json")
                && (text.startsWith("{") || text.startsWith("["))) {
            event.set("data", IncomingEvents.parse(text.getBytes(StandardCharsets.UTF_8)));
        }
        return delivery;
    }

    private String sourceName() {
        return "dapr:" + topic.pubsub() + "/" + topic.name();
    }

    /** Without a dead-letter topic, DROP discards. A good message for a stopped flow is then left with the broker. */
    Verdict verdictOn(SluiceException.Code refusal) {
        if (refusal == SluiceException.Code.UNAVAILABLE
                || (refusal == SluiceException.Code.FLOW_STOPPED && topic.deadLetterTopic() == null)) {
            return Verdict.RETRY;
        }
        // The reason can quote the body, so it stays out of the log.
        long count = dropped.incrementAndGet();
        if (Long.bitCount(count) == 1) {
            LOG.warn("A message on the topic {} was answered with DROP ({}), {} so far", topic.name(), refusal, count);
        }
        return Verdict.DROP;
    }
}
