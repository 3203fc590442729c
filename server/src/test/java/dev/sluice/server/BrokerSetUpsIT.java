package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.GetResponse;
import dev.sluice.OutgoingEvent;
import dev.sluice.Sluice;
import dev.sluice.rabbitmq.RabbitMqSink;
import dev.sluice.rabbitmq.RabbitMqSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A broker as people run it: with quorum queues by default, with users who may do little, and short of memory. */
@Timeout(240)
final class BrokerSetUpsIT {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private static OwnServices services;
    private static BrokerClient broker;

    @BeforeAll
    static void startBroker() throws IOException {
        BrokerClient.shared();
        services = new OwnServices();
        broker = new BrokerClient(services.up("rabbitmq"));
    }

    @AfterAll
    static void stopBroker() throws IOException {
        if (services != null) {
            services.close();
        }
    }

    @Test
    void whereQueuesAreQuorumByDefaultNoDeadLetterIsDropped() throws Exception {
        services.rabbitmqctl("add_vhost", "quorum", "--default-queue-type", "quorum");
        services.rabbitmqctl("set_permissions", "-p", "quorum", "sluice", ".*", ".*", ".*");
        BrokerClient host = new BrokerClient(broker.url() + "/quorum");
        try (Sluice sluice = reading(RabbitMqSource.from(host.url(), "in").build())) {
            host.send("in", List.of("not JSON"));
            await().atMost(PATIENCE)
                    .until(() -> sluice.connectors().sources().get("in").deadLettered() == 1);
        }

        host.use(channel -> {
            for (int look = 0; look < 25; look++) {
                GetResponse letter = await().pollDelay(Duration.ZERO)
                        .pollInterval(Duration.ofMillis(10))
                        .atMost(PATIENCE)
                        .until(() -> channel.basicGet("in.dead", false), found -> found != null);
                channel.basicReject(letter.getEnvelope().getDeliveryTag(), true);
            }
            // The broker would refuse this if the queue had been declared in any other way.
            return channel.queueDeclare(
                    "in",
                    true,
                    false,
                    false,
                    Map.of(
                            "x-queue-type", "quorum",
                            "x-dead-letter-exchange", "",
                            "x-dead-letter-routing-key", "in.dead",
                            "x-single-active-consumer", true,
                            "x-dead-letter-strategy", "at-least-once",
                            "x-overflow", "reject-publish"));
        });
    }

    @Test
    void theRightsThatTheManualGivesAreEnough() throws Exception {
        Matcher rights = Pattern.compile("set_permissions clinic '(.+)' '(.+)' '(.+)'")
                .matcher(Files.readString(Path.of("../docs/events.md")));
        assertThat(rights.find()).isTrue();
        services.rabbitmqctl("add_user", "clinic", "few-rights");
        services.rabbitmqctl("set_permissions", "clinic", rights.group(1), rights.group(2), rights.group(3));
        String url = broker.url().replaceFirst("//.*@", "//clinic:few-rights@");
        RabbitMqSource source = RabbitMqSource.from(url, "encounters").build();

        try (Sluice sluice = reading(source);
                RabbitMqSink sink = RabbitMqSink.to(url, "sluice.events")) {
            broker.send("encounters", List.of("{}", "not JSON"));
            await().atMost(PATIENCE).until(() -> source.status().deadLettered() == 1);
            assertThat(source.replayDeadLetters()).isOne();
            assertThatThrownBy(() -> sink.deliver(events(1, ""))).hasMessageContaining("no queue takes");
            broker.bind("audit", "sluice.events");
            sink.deliver(events(1, ""));

            assertThat(sluice.connectors().sources().get("in").accepted()).isOne();
            assertThat(broker.ready("audit")).isOne();
        }
    }

    @Test
    void anAlarmIsNamedHoldsUpNoShutdownAndLosesNothing(@TempDir Path scratch) throws Exception {
        broker.bind("held", "alarmed");
        broker.bind("later", "resumed");
        Path config = Files.writeString(
                scratch.resolve("sluice.yaml"), """
                store: "sqlite:%s"
                sinks:
                  out: { rabbitmq: "%s", exchange: alarmed, types: [large] }
                """.formatted(scratch.resolve("sluice.db"), broker.url()));
        // More than the sockets between the two can hold.
        String large = "x".repeat(900_000);
        List<OutgoingEvent> batch = events(20, large);
        try (RabbitMqSink sink = RabbitMqSink.to(broker.url(), "resumed");
                ServerProcess server = new ServerProcess("--config", config.toString())) {
            server.api().publish("loud", "type: emit, event: large, data: = text");
            services.rabbitmqctl("set_vm_memory_high_watermark", "absolute", "1");
            try {
                assertThatThrownBy(() -> sink.deliver(batch)).hasMessageContaining("low on memory");
                try (RabbitMqSink closed = RabbitMqSink.to(broker.url(), "resumed")) {
                    assertThatThrownBy(() -> closed.deliver(batch)).hasMessageContaining("low on memory");
                }
                for (int n = 0; n < 8; n++) {
                    server.api()
                            .post("/flows/loud/instances", "{'variables': {'text': '" + large + "'}}")
                            .is(201);
                }
                server.api().eventually("/sinks", sinks -> sinks.toString().contains("low on memory"));
                server.terminate();
            } finally {
                services.rabbitmqctl("set_vm_memory_high_watermark", "0.6");
            }
            await().atMost(PATIENCE).ignoreExceptions().untilAsserted(() -> sink.deliver(batch));
        }
        try (ServerProcess again = new ServerProcess("--config", config.toString())) {
            again.api()
                    .eventually("/sinks", sinks -> sinks.at("/items/0/pending").asInt() == 0);
        }

        assertThat(broker.drain("held").stream().map(event -> event.path("id")).distinct())
                .hasSize(8);
        assertThat(broker.drain("later").stream().map(event -> event.path("id")).distinct())
                .hasSize(20);
    }

    private static Sluice reading(RabbitMqSource source) {
        Sluice sluice = Sluice.builder().store("memory:").source("in", source).start();
        await().atMost(PATIENCE).until(() -> source.status().healthy());
        return sluice;
    }

    private static List<OutgoingEvent> events(int count, String data) {
        return IntStream.range(0, count)
                .mapToObj(n -> new OutgoingEvent("e" + n, "t", Instant.EPOCH, "f", "i" + n, null, null, data, null))
                .toList();
    }
}
