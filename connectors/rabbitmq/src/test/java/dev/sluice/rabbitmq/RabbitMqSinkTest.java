package dev.sluice.rabbitmq;

import static dev.sluice.rabbitmq.TestBroker.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.GetResponse;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.OutgoingEvent;
import dev.sluice.Sluice;
import dev.sluice.internal.json.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RabbitMqSinkTest {
    @AutoClose
    private final TestBroker broker = new TestBroker();

    @AutoClose
    private final RabbitMqSink sink = RabbitMqSink.to(broker.url, broker.exchange);

    @Test
    void eventsAreKeptUntilAQueueIsBoundAndThenArriveInOrder() throws Exception {
        try (Sluice sluice = Sluice.builder()
                .store("memory:")
                .sink("audit", sink, "instance.*", "step.*")
                .start()) {
            sluice.flows().publish(FlowFile.of("{key: f, start: end, steps: {end: {type: end}}}"), InFlight.KEEP);
            String id = sluice.instances().start("f", Map.of()).id();
            eventually(() -> assertThat(sluice.connectors().sinks().get("audit").failure())
                    .contains("no queue takes messages with the routing key 'instance.started'"));

            broker.declare(Map.of());
            broker.channel.queueBind(broker.queue, broker.exchange, "#");
            eventually(() -> assertThat(sluice.connectors().sinks().get("audit").pending())
                    .isZero());

            List<GetResponse> messages = broker.drain(broker.queue);
            assertThat(messages)
                    .map(message -> message.getEnvelope().getRoutingKey())
                    .containsExactly("instance.started", "step.finished", "instance.finished");
            assertThat(messages).allSatisfy(message -> {
                assertThat(message.getProps().getDeliveryMode()).isEqualTo(2);
                assertThat(message.getProps().getContentType()).isEqualTo("application/cloudevents+json");
                assertThat(bodyOf(message)).containsEntry("instanceid", id);
            });
        }
    }

    @Test
    void aFullQueueLosesRepeatsAndReordersNothing() throws Exception {
        bind(Map.of("x-max-length", 2, "x-overflow", "reject-publish"));
        List<OutgoingEvent> batch =
                Stream.of("1", "2", "3", "4").map(id -> event(id, "t")).toList();

        assertThatThrownBy(() -> sink.deliver(batch)).hasMessageContaining("refused");
        assertThat(broker.drain(broker.queue))
                .map(message -> bodyOf(message).get("id"))
                .containsExactly("1", "2");
        sink.deliver(batch);

        assertThat(broker.drain(broker.queue))
                .map(message -> bodyOf(message).get("id"))
                .containsExactly("3", "4");
    }

    @Test
    void anIdAndATypeTooLongForTheProtocolArriveWholeInTheBody() throws Exception {
        bind(Map.of());
        String name = "語".repeat(170);

        sink.deliver(List.of(event(name, name)));

        assertThat(bodyOf(broker.drain(broker.queue).getFirst()))
                .containsEntry("id", name)
                .containsEntry("type", name);
    }

    @Test
    void aDeletedExchangeIsReportedAndDeclaredAgain() throws Exception {
        bind(Map.of());
        sink.deliver(List.of(event("1", "t")));
        broker.channel.exchangeDelete(broker.exchange);

        assertThatThrownBy(() -> sink.deliver(List.of(event("2", "t")))).hasMessageContaining("NOT_FOUND");
        assertThatThrownBy(() -> sink.deliver(List.of(event("2", "t")))).hasMessageContaining("no queue");
        broker.channel.queueBind(broker.queue, broker.exchange, "#");
        sink.deliver(List.of(event("2", "t")));

        assertThat(broker.drain(broker.queue)).hasSize(2);
    }

    private void bind(Map<String, Object> queueArguments) throws IOException {
        broker.declare(queueArguments);
        broker.channel.exchangeDeclare(broker.exchange, "fanout");
        broker.channel.queueBind(broker.queue, broker.exchange, "");
    }

    private static OutgoingEvent event(String id, String type) {
        return new OutgoingEvent(id, type, Instant.EPOCH, "f", "instance", null, null, null, null);
    }

    private static Map<String, Object> bodyOf(GetResponse message) {
        return Json.parseObject(new String(message.getBody(), StandardCharsets.UTF_8));
    }
}
