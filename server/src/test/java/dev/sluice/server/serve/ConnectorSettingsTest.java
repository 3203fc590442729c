package dev.sluice.server.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

final class ConnectorSettingsTest {
    @TempDir
    Path scratch;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        sources: { a: { rabbitmq: "amqp://127.0.0.1", queu: q } } | did you mean "queue"
        sources: { a: { rabbitmq: "amqp://127.0.0.1" } } | a also needs queue
        sources: { a: { queue: q } } | a also needs rabbitmq
        sources: { a: } | Expected settings
        sources: { a.b: { queue: q } } | letters, digits
        sources: { a: { rabbitmq: "amqp://u:hidden@@127.0.0.1", queue: q } } | sources.a.rabbitmq: A broker's URL
        sources: { a: { rabbitmq: "${UNSET}", queue: q } } | UNSET is not set
        sources: { a: { rabbitmq: "amqp://127.0.0.1", queue: q, key: = a + } } | not a valid expression
        sources: { a: { rabbitmq: "amqp://127.0.0.1", queue: q, id: messageId } } | must be an expression
        sources: { a: { rabbitmq: "amqp://127.0.0.1", queue: q, prefetch: 0 } } | from 1 to 65535
        sources: { a: { rabbitmq: "amqp://127.0.0.1", queue: q, queueType: stream } } | quorum
        sinks: { a: { types: [x] } } | needs rabbitmq, webhook or pubsub
        sinks: { a: { rabbitmq: "amqp://127.0.0.1", exchange: e, secret: hidden } } | together with rabbitmq
        sinks: { a: { webhook: "127.0.0.1/hidden" } } | A webhook's URL
        sinks: { a: { webhook: "http://127.0.0.1", types: ["*.finished"] } } | final *
        sinks: { a: { webhook: "http://127.0.0.1", types: [] } } | name some types
        sinks: { a: { webhook: "http://127.0.0.1", headers: hidden } } | Name: value
        sources: { a: { pubsub: bus, topic: t } } | also needs dapr.appPort
        sources: { a: { pubsub: bus, topic: t, queue: q } } | together with pubsub
        sinks: { a: { pubsub: bus, types: [x] } } | a also needs topic
        dapr: { workflowPort: 0, appToken: hidden } | also needs dapr.apiToken
        dapr: { appPort: 0, appToken: "hidden text" } | without spaces
        throttles: { a: { rate: fast } } | throttles.a.rate: For throttle a, "fast" is not a rate
        throttles: { a: { rate: 1/s, concurrent: -1 } } | from 0 to 10000
        tracing: { zipkin: "127.0.0.1:9411" } | expected a URL
        tracing: { sample: 50% } | from 0 to 1
        """)
    void aMistakeIsLocatedAndRepeatsNoSecret(String line, String reason) {
        assertThatThrownBy(() -> {
                    Settings settings = read("port: 1\n" + line, Map.of());
                    var unused = new DaprSettings(settings, ConnectorSettings.addTo(Sluice.builder(), settings));
                    TracingSettings.read(settings);
                    ThrottleSettings.addTo(Sluice.builder(), settings);
                })
                .isInstanceOf(SluiceException.class)
                .hasMessageContainingAll("sluice.yaml:2: ", reason)
                .hasMessageNotContaining("hidden");
    }

    @Test
    void variablesChangeAnEntryOrAddOne() throws IOException {
        Settings settings = read(
                "sources: { main-Clinic: { queue: a } }",
                Map.of(
                        "SLUICE_SOURCES_MAIN_CLINIC_QUEUE", "b",
                        "SLUICE_SOURCES_LAB_QUEUE_TYPE", "quorum",
                        "SLUICE_SOURCES_LAB_DEAD_LETTER_QUEUE", "d"));

        assertThat(settings.entries(Section.SOURCES)).containsExactly("lab", "main-Clinic");
        assertThat(settings.get(Section.SOURCES.setting("main-Clinic", "queue"), text -> text))
                .hasValue("b");
        assertThat(settings.get(Section.SOURCES.setting("lab", "queueType"), text -> text))
                .hasValue("quorum");
    }

    @Test
    void byDefaultNothingExportsTraces() throws IOException {
        assertThat(TracingSettings.read(read("tracing: { sample: 0.5 }", Map.of())))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void everyFieldIsInTheManual(Section section) throws IOException {
        String manual = Files.readString(Path.of("../docs/throttles.md"))
                + Files.readString(Path.of("../docs/events.md"))
                + Files.readString(Path.of("../docs/access.md"))
                + Files.readString(Path.of("../docs/dapr.md"));
        assertThat(section.fields()).allSatisfy(field -> assertThat(manual).contains("| `" + field + "` |"));
    }

    private Settings read(String content, Map<String, String> environment) throws IOException {
        return Settings.read(Files.writeString(scratch.resolve("sluice.yaml"), content), environment);
    }
}
