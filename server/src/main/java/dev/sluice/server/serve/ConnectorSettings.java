package dev.sluice.server.serve;

import dev.sluice.Sink;
import dev.sluice.SluiceBuilder;
import dev.sluice.SluiceException;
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

/** Makes the sources and sinks that the settings describe. None of them connects before the node starts. */
final class ConnectorSettings {
    private static final List<String> OF_WEBHOOKS = List.of("webhook", "secret", "headers", "timeout", "concurrency");

    private final Settings settings;
    private final Section section;
    private final String name;

    private ConnectorSettings(Settings settings, Section section, String name) {
        this.settings = settings;
        this.section = section;
        this.name = name;
    }

    /** Adds all of them to the node, and gives the sources by name. */
    static Map<String, RabbitMqSource> addTo(SluiceBuilder node, Settings settings) {
        Map<String, RabbitMqSource> sources = new TreeMap<>();
        for (String name : settings.entries(Section.SOURCES)) {
            sources.put(name, new ConnectorSettings(settings, Section.SOURCES, name).source());
        }
        sources.forEach(node::source);
        for (String name : settings.entries(Section.SINKS)) {
            ConnectorSettings sink = new ConnectorSettings(settings, Section.SINKS, name);
            node.sink(name, sink.has("rabbitmq") ? sink.rabbitMqSink() : sink.webhook(), sink.types());
        }
        return sources;
    }

    private RabbitMqSource source() {
        String queue = require("queue", text -> text);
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
        OF_WEBHOOKS.forEach(field -> forbid(field, "rabbitmq"));
        String exchange = require("exchange", text -> text);
        return require("rabbitmq", url -> RabbitMqSink.to(url, exchange));
    }

    private Sink webhook() {
        if (!has("webhook")) {
            throw missing("rabbitmq or webhook");
        }
        forbid("exchange", "webhook");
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

    private void forbid(String field, String kind) {
        if (has(field)) {
            throw settings.refusal(section.setting(name, field), "cannot be used together with " + kind);
        }
    }

    private SluiceException missing(String what) {
        String given = section.fields().stream().filter(this::has).findFirst().orElseThrow();
        return settings.refusal(section.setting(name, given), name + " also needs " + what);
    }
}
