package dev.sluice.server.serve;

import dev.sluice.Sink;
import dev.sluice.SluiceBuilder;
import dev.sluice.SluiceException;
import dev.sluice.Source;
import dev.sluice.cloudevents.internal.EventMapping;
import dev.sluice.dapr.internal.ApiToken;
import dev.sluice.dapr.internal.TopicSink;
import dev.sluice.dapr.internal.TopicSource;
import dev.sluice.rabbitmq.RabbitMqSink;
import dev.sluice.rabbitmq.RabbitMqSource;
import dev.sluice.server.wire.Scalars;
import dev.sluice.webhook.WebhookSink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes the sources and sinks that the settings describe. None of them connects before the node starts. */
final class ConnectorSettings {
    private static final String DEFAULT_SIDECAR = "http://127.0.0.1:3500";

    private final Settings settings;
    private final Section section;
    private final String name;

    private ConnectorSettings(Settings settings, Section section, String name) {
        this.settings = settings;
        this.section = section;
        this.name = name;
    }

    /** Adds all of them to the node, and gives the sources by name. */
    static Map<String, Source> addTo(SluiceBuilder node, Settings settings) {
        Map<String, Source> sources = new TreeMap<>();
        for (String name : settings.entries(Section.SOURCES)) {
            ConnectorSettings source = new ConnectorSettings(settings, Section.SOURCES, name);
            sources.put(name, source.has("pubsub") ? source.topicSource() : source.rabbitMqSource());
        }
        sources.forEach(node::source);
        for (String name : settings.entries(Section.SINKS)) {
            ConnectorSettings sink = new ConnectorSettings(settings, Section.SINKS, name);
            if (sink.has("pubsub")) {
                node.sink(
                        name, sink.topicSink(), sink.has("topic") ? sink.types() : new String[] {TopicSink.PUBLISHED});
            } else {
                node.sink(name, sink.has("rabbitmq") ? sink.rabbitMqSink() : sink.webhook(), sink.types());
            }
        }
        return sources;
    }

    private Source topicSource() {
        allowOnly("pubsub", "topic", "deadLetterTopic", "rawPayload", "metadata", "type", "key", "id", "ttl");
        Map<String, String> metadata = new TreeMap<>();
        use("metadata", entry -> {
            String[] parts = entry.split(":", 2);
            if (parts.length < 2) {
                throw new IllegalArgumentException("expected entries, each as name: value");
            }
            metadata.put(parts[0].strip(), parts[1].strip());
        });
        return new TopicSource(
                new TopicSource.Topic(
                        require("pubsub", text -> text),
                        require("topic", text -> text),
                        optional("deadLetterTopic", text -> text),
                        Boolean.TRUE.equals(optional("rawPayload", Scalars::truth)),
                        metadata),
                new EventMapping(
                        optional("type", EventMapping::compile),
                        optional("key", EventMapping::compile),
                        optional("id", EventMapping::compileId),
                        optional("ttl", Scalars::duration),
                        settings.limits()));
    }

    private Sink topicSink() {
        allowOnly("pubsub", "topic", "types");
        String pubsub = require("pubsub", text -> text);
        String topic = has("types") ? require("topic", text -> text) : optional("topic", text -> text);
        ApiToken token = settings.get(Setting.DAPR_API_TOKEN, ApiToken::new).orElse(null);
        Function<String, Sink> through = sidecar -> new TopicSink(sidecar, token, pubsub, topic);
        return settings.get(Setting.DAPR_SIDECAR, through).orElseGet(() -> through.apply(DEFAULT_SIDECAR));
    }

    private RabbitMqSource rabbitMqSource() {
        String queue = require("queue", text -> text);
        allowOnly("rabbitmq", "queue", "type", "key", "id", "ttl", "queueType", "deadLetterQueue", "prefetch");
        RabbitMqSource.Builder source = require("rabbitmq", url -> RabbitMqSource.from(url, queue));
        use("type", source::type);
        use("key", source::key);
        use("id", source::id);
        use("ttl", text -> source.timeToLive(Scalars.duration(text)));
        use("queueType", text -> source.queueType(Scalars.constant(RabbitMqSource.QueueType.class, text)));
        use("deadLetterQueue", source::deadLetterQueue);
        use("prefetch", text -> source.prefetch(Scalars.integer(text)));
        source.limits(settings.limits());
        return require("queue", text -> source.build());
    }

    private Sink rabbitMqSink() {
        allowOnly("rabbitmq", "exchange", "types");
        String exchange = require("exchange", text -> text);
        return require("rabbitmq", url -> RabbitMqSink.to(url, exchange));
    }

    private Sink webhook() {
        if (!has("webhook")) {
            throw missing("rabbitmq, webhook or pubsub");
        }
        allowOnly("webhook", "secret", "headers", "timeout", "concurrency", "types");
        WebhookSink.Builder sink = require("webhook", WebhookSink::to);
        use("secret", sink::secret);
        settings.forEachHeader(section.setting(name, "headers"), sink::header);
        use("timeout", text -> sink.timeout(Scalars.duration(text)));
        use("concurrency", text -> sink.concurrency(Scalars.integer(text)));
        return sink.build();
    }

    private String[] types() {
        List<String> types = new ArrayList<>();
        use("types", type -> {
            if (!type.matches("[^*]+\\*?|\\*")) {
                throw new IllegalArgumentException(
                        "'" + type + "' is neither a type nor the start of one with a final *");
            }
            types.add(type);
        });
        if (has("types") && types.isEmpty()) {
            throw settings.refusal(section.setting(name, "types"), "name some types, or leave this out to get all");
        }
        return types.toArray(String[]::new);
    }

    private boolean has(String field) {
        return settings.has(section.setting(name, field));
    }

    private void use(String field, Consumer<String> use) {
        settings.forEach(section.setting(name, field), use);
    }

    private <T> T require(String field, Function<String, T> read) {
        return settings.get(section.setting(name, field), read).orElseThrow(() -> missing(field));
    }

    private <T> @Nullable T optional(String field, Function<String, T> read) {
        return settings.get(section.setting(name, field), read).orElse(null);
    }

    private void allowOnly(String kind, String... itsFields) {
        for (String field : section.fields()) {
            if (has(field) && !field.equals(kind) && !List.of(itsFields).contains(field)) {
                throw settings.refusal(section.setting(name, field), "cannot be used together with " + kind);
            }
        }
    }

    private SluiceException missing(String what) {
        String given = section.fields().stream().filter(this::has).findFirst().orElseThrow();
        return settings.refusal(section.setting(name, given), name + " also needs " + what);
    }
}
