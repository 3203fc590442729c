package dev.sluice.rabbitmq;

import static dev.sluice.rabbitmq.TestBroker.eventually;
import static dev.sluice.rabbitmq.TestBroker.properties;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.rabbitmq.client.GetResponse;
import dev.sluice.Event;
import dev.sluice.Events;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Instance;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.Source;
import dev.sluice.rabbitmq.RabbitMqSource.QueueType;
import io.opentelemetry.api.trace.Span;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RabbitMqSourceTest {
    @AutoClose
    private final TestBroker broker = new TestBroker();

    private final Sluice sluice = Sluice.builder().store("memory:").start();
    private final List<Event> sent = new CopyOnWriteArrayList<>();
    private volatile Consumer<Event> beforeSending = event -> {};
    private RabbitMqSource source;

    @AfterEach
    void stop() {
        Optional.ofNullable(source).ifPresent(RabbitMqSource::close);
        sluice.close();
    }

    @ParameterizedTest
    @EnumSource
    void plainJsonStartsInstancesOnceForEachId(QueueType type) throws Exception {
        publishFlow("orders", "created", "hold");
        start(keyed().id("= messageId").queueType(type));

        broker.send("{\"kind\": \"created\", \"k\": 42, \"messageId\": 1, \"price\": 1.10}");
        broker.send("{\"kind\": \"created\", \"k\": 42, \"messageId\": 1}");
        broker.send(properties().contentType("text/plain"), "\uFEFF{\"kind\": \"created\", \"k\": \"b\"}\r\n");
        awaitCounts(3, 0);
        source.close();

        assertThat(instances("orders")).map(Instance::businessKey).containsExactlyInAnyOrder("42", "b");
        assertThat(sluice.instances()
                        .query()
                        .businessKey("42")
                        .list()
                        .getFirst()
                        .variables())
                .containsEntry("price", new BigDecimal("1.10"));
        assertThat(broker.channel.queueDelete(broker.queue).getMessageCount()).isZero();
    }

    @Test
    void theDefaultsAndBothModesOfCloudEventsAreRead() throws Exception {
        String traceId = "0af7651916cd43dd8448eb211c80319c";
        Map<String, String> traces = new ConcurrentHashMap<>();
        beforeSending = event ->
                traces.put(event.type(), Span.current().getSpanContext().getTraceId());
        start(RabbitMqSource.from(broker.url, broker.queue).prefetch(1));

        broker.send(
                properties().messageId("a").headers(Map.of("traceparent", "00-" + traceId + "-b7ad6b7169203331-01")),
                "1");
        broker.send(properties().messageId("b").type("typed"), "2");
        broker.send("""
                {"specversion": "1.0", "id": "c", "source": "/s", "type": "structured", "subject": "k", "data": 3}""");
        for (String prefix : List.of("cloudEvents_", "cloudEvents:")) {
            Map<String, Object> headers = Map.of(
                    prefix + "specversion",
                    "1.0",
                    prefix + "id",
                    prefix,
                    prefix + "source",
                    "/s",
                    prefix + "type",
                    "binary",
                    prefix + "subject",
                    7);
            broker.send(properties().headers(headers), "4.50");
        }
        awaitCounts(5, 0);

        assertThat(sent)
                .extracting(Event::id, Event::type, Event::key, Event::data)
                .containsExactly(
                        tuple("a", broker.queue, null, 1),
                        tuple("b", "typed", null, 2),
                        tuple("c", "structured", "k", 3),
                        tuple("cloudEvents_", "binary", "7", new BigDecimal("4.50")),
                        tuple("cloudEvents:", "binary", "7", new BigDecimal("4.50")));
        assertThat(traces.get(broker.queue)).isEqualTo(traceId);
        assertThat(traces.get("typed")).isNotEqualTo(traceId);
    }

    @ParameterizedTest
    @EnumSource
    void aSlowKeyKeepsItsOrderAndHoldsUpNoOther(QueueType type) throws Exception {
        CompletableFuture<Boolean> release = new CompletableFuture<>();
        beforeSending = event -> {
            if (event.type().equals("t0") && event.key().equals("slow")) {
                release.join();
            }
        };
        start(keyed().queueType(type));

        for (int n = 0; n < 10; n++) {
            for (String key : List.of("slow", "a", "b")) {
                broker.send("{\"kind\": \"t" + n + "\", \"k\": \"" + key + "\"}");
            }
        }
        awaitCounts(20, 0);
        assertThat(sent).map(Event::key).doesNotContain("slow");
        release.complete(true);
        awaitCounts(30, 0);

        assertThat(sent.stream().collect(Collectors.groupingBy(Event::key)).values())
                .allSatisfy(
                        ofKey -> assertThat(ofKey).map(Event::type).hasSize(10).isSorted());
    }

    @ParameterizedTest
    @EnumSource
    void unreadableMessagesSurviveAQueueThatHasNoDeadLetterExchange(QueueType type) throws Exception {
        broker.declare(Map.of("x-queue-type", type.name().toLowerCase(Locale.ROOT)));
        Map<String, String> reasonsByBody = Map.of(
                "not json",
                "not JSON",
                "",
                "empty",
                "{\"kind\": \"created\"}",
                "`= k` failed",
                "{\"kind\": \"created\", \"k\": 1e999999999}",
                "990 digits",
                "{\"specversion\": \"1.0\"}",
                "CloudEvent is malformed",
                "{\"kind\": \"created\", \"k\": 1, \"v\": \"" + "x".repeat(2 << 20) + "\"}",
                "VARIABLE_BYTES");
        start(keyed());

        for (String body : reasonsByBody.keySet()) {
            broker.send(properties().expiration("600000"), body);
        }
        awaitCounts(0, 6);
        assertThat(source.replayDeadLetters()).isEqualTo(6);
        awaitCounts(0, 12);
        source.close();

        assertThat(broker.drain(broker.queue)).isEmpty();
        assertThat(broker.drain(broker.dead)).hasSize(6).allSatisfy(letter -> {
            assertThat(letter.getProps().getHeaders().get("x-sluice-reason").toString())
                    .contains(reasonsByBody.get(new String(letter.getBody(), StandardCharsets.UTF_8)));
            assertThat(letter.getProps().getExpiration()).isNull();
            assertThat(letter.getProps().getDeliveryMode()).isEqualTo(2);
        });
    }

    @ParameterizedTest
    @EnumSource
    void aReplayReachesOnlyTheFlowThatRefusedEvenWithoutAnId(QueueType type) throws Exception {
        for (String whenStopped : List.of("dead-letter", "hold", "drop")) {
            publishFlow(whenStopped, "created", whenStopped);
            sluice.flows().stop(whenStopped);
        }
        start(RabbitMqSource.from(broker.url, broker.queue).queueType(type));
        broker.channel.exchangeDeclare(broker.exchange, "topic");
        broker.channel.queueBind(broker.queue, broker.exchange, "#");

        broker.channel.basicPublish(broker.exchange, "created", null, "{}".getBytes(StandardCharsets.UTF_8));
        awaitCounts(0, 1);
        assertThat(instances("dead-letter")).isEmpty();
        sluice.flows().start("dead-letter");
        eventually(() -> assertThat(source.replayDeadLetters()).isEqualTo(1));
        awaitCounts(1, 1);

        assertThat(instances("dead-letter")).hasSize(1);
        assertThat(instances("hold")).hasSize(1);
        assertThat(instances("drop")).isEmpty();
        assertThat(source.replayDeadLetters()).isZero();
    }

    @Test
    void whatTheBrokerGivesUpOnIsKeptAndReplayedUnderItsFirstRoutingKey() throws Exception {
        start(keyed());
        source.close();
        broker.channel.exchangeDeclare(broker.exchange, "topic");
        broker.channel.queueBind(broker.queue, broker.exchange, "#");
        broker.channel.basicPublish(
                broker.exchange, "late", properties().expiration("1").build(), new byte[] {'1'});
        eventually(() -> assertThat(broker.channel.messageCount(broker.dead)).isEqualTo(1));

        start(RabbitMqSource.from(broker.url, broker.queue));
        assertThat(source.replayDeadLetters()).isEqualTo(1);

        eventually(() -> assertThat(sent).map(Event::type).containsExactly("late"));
    }

    @Test
    void whileTheStoreIsAwayAMessageIsHeldAndNotDeliveredAgain() throws Exception {
        // Any redelivery would drop it.
        broker.declare(Map.of("x-queue-type", "quorum", "x-delivery-limit", 0));
        publishFlow("orders", "created", "hold");
        AtomicInteger tries = new AtomicInteger();
        beforeSending = event -> {
            sluice.events().send(event);
            tries.incrementAndGet();
            throw new SluiceException(SluiceException.Code.UNAVAILABLE, "No answer came to the commit");
        };
        start(keyed());

        broker.send("{\"kind\": \"created\", \"k\": 1}");
        eventually(() -> assertThat(tries).hasValueGreaterThan(3));
        assertThat(source.status().healthy()).isFalse();
        assertThat(source.status().detail()).contains("No answer came");
        beforeSending = event -> {};
        awaitCounts(1, 0);

        assertThat(source.status().healthy()).isTrue();
        assertThat(instances("orders")).hasSize(1);
    }

    @Test
    void aMessageThatWasNotCommittedGoesBackOnClose() throws Exception {
        beforeSending = event -> {
            throw new SluiceException(SluiceException.Code.UNAVAILABLE, "The store is away");
        };
        start(keyed());
        broker.send("{\"kind\": \"created\", \"k\": 1}");
        eventually(() -> assertThat(source.status().healthy()).isFalse());

        source.close();

        List<GetResponse> back = new ArrayList<>();
        eventually(() -> assertThat(back.addAll(broker.drain(broker.queue))).isTrue());
        assertThat(back).hasSize(1);
    }

    @Test
    void queuesThatAreDeletedAreDeclaredAgain() throws Exception {
        start(keyed());
        broker.send("unreadable");
        awaitCounts(0, 1);

        broker.channel.queueDelete(broker.dead);
        broker.send("unreadable again");
        awaitCounts(0, 2);
        assertThat(broker.drain(broker.dead)).hasSize(1);

        broker.channel.queueDelete(broker.queue);
        eventually(() -> {
            broker.send("{\"kind\": \"created\", \"k\": 1}");
            assertThat(sent).isNotEmpty();
        });
    }

    @Test
    void aWrongPasswordIsReportedAndNeverShown() {
        source = RabbitMqSource.from(broker.url.replaceFirst("//(.*@)?", "//nobody:hidden@"), broker.queue)
                .build();
        source.start("test", sluice.events());

        eventually(() ->
                assertThat(source.status().detail()).contains("ACCESS_REFUSED").doesNotContain("hidden"));
        assertThat(source.status().healthy()).isFalse();
        assertThatThrownBy(source::replayDeadLetters)
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining("ACCESS_REFUSED");
        for (String url : List.of(
                "amqp://u:hidden@a@127.0.0.1", "http://u:hidden@127.0.0.1", "amqp://u:hidden x@127.0.0.1", "hidden")) {
            assertThatThrownBy(() -> RabbitMqSource.from(url, "q"))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasNoCause()
                    .hasMessageNotContaining("hidden");
        }
    }

    private RabbitMqSource.Builder keyed() {
        return RabbitMqSource.from(broker.url, broker.queue).type("= kind").key("= k");
    }

    private void start(RabbitMqSource.Builder settings) {
        source = settings.build();
        source.start("test", new Events() {
            @Override
            public Receipt send(Event event) {
                beforeSending.accept(event);
                sent.add(event);
                return sluice.events().send(event);
            }

            @Override
            public Receipt sendTo(String instanceId, Event event) {
                throw new AssertionError("A source sends to no one instance");
            }
        });
        eventually(() -> assertThat(source.status().healthy())
                .as(source.status().detail())
                .isTrue());
    }

    private void awaitCounts(long accepted, long deadLettered) {
        eventually(() -> assertThat(source.status())
                .as("%s", source.status())
                .extracting(Source.Status::accepted, Source.Status::deadLettered)
                .containsExactly(accepted, deadLettered));
    }

    private void publishFlow(String key, String event, String whenStopped) {
        sluice.flows().publish(FlowFile.of("""
                key: %s
                triggers: { go: { event: %s, whenStopped: %s } }
                start: wait
                steps:
                  wait: { type: timer, after: 1d, next: end }
                  end: { type: end }
                """.formatted(key, event, whenStopped)), InFlight.KEEP);
    }

    private List<Instance> instances(String flow) {
        return sluice.instances().query().flow(flow).list();
    }
}
