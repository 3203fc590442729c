package dev.sluice.cloudevents.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Event;
import dev.sluice.OutgoingEvent;
import dev.sluice.SluiceException;
import dev.sluice.cloudevents.internal.IncomingEvents.Incoming;
import dev.sluice.internal.json.Json;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MappingTest {
    private static final String TRACE = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
    private static final String DIGITS = "{\"price\":1.10,\"big\":12345678901234567890.123456789012345,\"none\":null}";

    @Test
    void whatASinkSendsIsReadBackWithEveryDigit() throws IOException {
        byte[] body = OutgoingEvents.structured(new OutgoingEvent(
                "é 1",
                "paid",
                Instant.parse("2026-01-02T03:04:05.678Z"),
                "ação",
                "i/1",
                "pay",
                "k",
                Json.parse(DIGITS),
                TRACE,
                "acme=7"));

        assertThat(Json.parseObject(new String(body, StandardCharsets.UTF_8)))
                .containsEntry("specversion", "1.0")
                .containsEntry("source", "/sluice/flows/a%C3%A7%C3%A3o")
                .containsEntry("time", "2026-01-02T03:04:05.678Z")
                .containsEntry("flow", "ação")
                .containsEntry("instanceid", "i/1")
                .containsEntry("step", "pay");
        Incoming read = IncomingEvents.structured(IncomingEvents.parse(body));
        assertThat(read.event()).extracting(Event::id, Event::type, Event::key).containsExactly("é 1", "paid", "k");
        assertThat(Json.write(read.event().data())).isEqualTo(DIGITS);
        SpanContext trace = Span.fromContext(read.trace()).getSpanContext();
        assertThat(TRACE).contains(trace.getTraceId(), trace.getSpanId());
        assertThat(trace.getTraceState().get("acme")).isEqualTo("7");
    }

    @Test
    void anEventWithNothingOptionalHasNoSuchAttributes() throws IOException {
        byte[] body = OutgoingEvents.structured(
                new OutgoingEvent("1", "flow.stopped", Instant.EPOCH, "f", null, null, null, null, null));

        assertThat(Json.parseObject(new String(body, StandardCharsets.UTF_8)))
                .containsOnlyKeys("specversion", "id", "source", "type", "time", "flow");
    }

    @Test
    void dataIsJsonInEachWayThatItCanBeCarried() {
        String head = "{\"specversion\":\"1.0\",\"id\":\"1\",\"source\":\"/s\",\"type\":\"t\",\"ttl\":\"2h\",";
        String base64 = Base64.getEncoder().encodeToString(DIGITS.getBytes(StandardCharsets.UTF_8));
        Map<String, String> attributes =
                Map.of("specversion", "1.0", "id", "1", "source", "/s", "type", "t", "ttl", "2h");

        assertThat(List.of(
                        IncomingEvents.structured(
                                json("\uFEFF" + head + "\"subject\":null,\"data\":" + DIGITS + "}\r\n")),
                        IncomingEvents.structured(json(head + "\"data_base64\":\"" + base64 + "\"}")),
                        IncomingEvents.binary(attributes, json(DIGITS))))
                .allSatisfy(read -> {
                    assertThat(Json.write(read.event().data())).isEqualTo(DIGITS);
                    assertThat(read.event().source()).isEqualTo("/s");
                    assertThat(read.event().timeToLive()).isEqualTo(Duration.ofHours(2));
                });
        assertThat(IncomingEvents.binary(attributes, json("")).event().data()).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "application/vnd.acme.order+json",
                "application/vnd.acme.v2+json; charset=utf-8",
                "Application/JSON",
                "model/gltf+json"
            })
    void dataOfAnyJsonTypeIsAValue(String type) {
        for (String data : List.of(DIGITS, "\"12\"", "true")) {
            JsonNode body = json("""
                    {"specversion":"1.0","id":"1","source":"/s","type":"t","datacontenttype":"%s","data":%s,
                     "time":null,"ttl":null,"data_base64":null}""".formatted(type, data));

            assertThat(Json.write(IncomingEvents.structured(body).event().data()))
                    .isEqualTo(data);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"specversion":"1.0","source":"/s","type":"t"}                                | id
            {"specversion":"9","id":"1","source":"/s","type":"t"}                         | specversion
            {"specversion":"1.0","id":"1","source":"a b","type":"t"}                      | source
            {"specversion":"1.0","id":"1","source":"/s","type":"t","time":"noon"}         | time
            {"specversion":"1.0","id":"1","source":"/s","type":"t","ttl":"5"}             | unit
            {"specversion":"1.0","id":"1","source":"/s","type":"t","data_base64":"/w=="}  | not JSON
            {"specversion":"1.0","id":"1","id":"2","source":"/s","type":"t"}              | Duplicate
            []                                                                            | object
            """)
    void aMalformedEventIsRefusedWithItsCause(String body, String cause) {
        assertThatThrownBy(() -> IncomingEvents.structured(json(body)))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining(cause);
    }

    private static JsonNode json(String text) {
        return IncomingEvents.parse(text.getBytes(StandardCharsets.UTF_8));
    }
}
