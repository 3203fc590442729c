package dev.sluice.dapr.internal;

import dev.sluice.OutgoingEvent;
import dev.sluice.Sink;
import dev.sluice.cloudevents.internal.Progress;
import dev.sluice.webhook.WebhookSink;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hc.core5.net.PercentCodec;
import org.jspecify.annotations.Nullable;

/** Publishes through the sidecar, as CloudEvents, which keep their ids that way. */
public final class TopicSink implements Sink {

    public static final String PUBLISHED = "flow.published";

    private static final String UPDATES_TOPIC = "flow-definition-updated";

    private final WebhookSink updates;
    private final WebhookSink others;
    private final Progress progress = new Progress();

    /** {@code topic} is for all but {@code flow.published}. */
    public TopicSink(String sidecar, @Nullable ApiToken token, String pubsub, @Nullable String topic) {
        String base = sidecar.replaceAll("/+$", "") + "/v1.0/publish/" + encode(pubsub) + "/";
        updates = to(base + UPDATES_TOPIC, token);
        others = topic == null ? updates : to(base + encode(topic), token);
    }

    @Override
    public void deliver(List<OutgoingEvent> events) throws IOException, InterruptedException {
        Map<Boolean, List<OutgoingEvent>> byIsUpdate = events.stream()
                .collect(Collectors.partitioningBy(event -> event.type().equals(PUBLISHED)));
        List<OutgoingEvent> rest = progress.remainingRuns(byIsUpdate.getOrDefault(false, List.of())).stream()
                .flatMap(List::stream)
                .toList();
        others.deliver(rest);
        rest.forEach(progress::passedOn);
        updates.deliver(byIsUpdate.getOrDefault(true, List.of()));
        progress.finished(events);
    }

    @Override
    public void close() {
        updates.close();
        others.close();
    }

    private static WebhookSink to(String url, @Nullable ApiToken token) {
        WebhookSink.Builder sink = WebhookSink.to(url);
        return (token == null ? sink : sink.header(ApiToken.HEADER, token.text())).build();
    }

    private static String encode(String segment) {
        return PercentCodec.encode(segment, StandardCharsets.UTF_8);
    }
}
