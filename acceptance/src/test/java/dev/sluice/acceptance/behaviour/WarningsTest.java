package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.FlowFile;
import dev.sluice.Flows;
import dev.sluice.InFlight;
import dev.sluice.Warning;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WarningsTest {
    private final Rig rig = new Rig(TestStore.MEMORY)
            .handler("known", task -> null)
            .configure(builder -> builder.allowHttp("api.example.org").secret("KEY", "value"));

    @AfterEach
    void stop() {
        rig.close();
    }

    private static FlowFile flow(String step) {
        return FlowFile.of("{key: f, start: a, steps: {a: {next: z, " + step + "}, z: {type: end}}}");
    }

    private List<Warning> warnings(String step) {
        return rig.sluice().flows().preview(flow(step), InFlight.KEEP).warnings();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            type: task, handler: unknown                                                   | handler          | No running node
            type: call, flow: other                                                        | flow             | no flow "other"
            type: call, flow: f, catch: {c: {error: odd, next: z}}                         | catch/c          | no end with the error
            type: http, url: "https://other.example.org"                                   | url              | other.example.org:443
            type: http, url: '= "https://other.example.org/" + url encode(business key())' | url              | allow-list
            type: http, url: '= "https://api.example.org/" + string(r.id)', result: r      | url              | unencoded
            type: http, url: "https://api.example.org", headers: {A: {secret: NONE}}       | headers/A/secret | "NONE"
            type: http, url: "https://api.example.org", catch: {c: {error: http-503, next: z}} | catch/c      | failed: true
            type: http, url: "https://api.example.org", catch: {c: {error: declined, next: z}} | catch/c      | only errors such as
            type: timer, after: 1h, catch: {c: {after: 2h, next: z}}                       | catch/c          | earlier time
            type: set, set: {total: = totl + 1}                                            | set/total        | "totl"
            type: set, set: {a: = 1 instance of integer}                                   | set/a            | no type integer
            type: set, set: {a: = a order, der: 1}                                         | set/a            | backticks
            """)
    void warnsOf(String step, String path, String message) {
        assertThat(warnings(step)).singleElement().satisfies(warning -> {
            assertThat(warning.path()).isEqualTo("/steps/a/" + path);
            assertThat(warning.message()).contains(message);
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "type: task, handler: known, name: = no expression, catch: {c: {error: any, next: z}}",
                "type: http, result: r, url: '= r.base + \"/orders/\" + url encode(r.id)', headers: {A: {secret: KEY}}",
                "type: http, url: 'https://api.example.org', catch: {c: {error: http-404, result: p, next: z}}, body: = p",
                "type: set, set: {l: '= for i in l[price > 1] return {a: i, b: a}'}",
                "type: call, flow: f, forEach: [1], as: n, input: {a: = n + nIndex}, output: = theirs",
                "type: timer, after: 1h, catch: {c: {after: 1h, interrupt: false, next: z}}"
            })
    void saysNothingOf(String step) {
        assertThat(warnings(step)).isEmpty();
    }

    @Test
    void aVariableThatARecentInstanceHadIsKnown() {
        String step = "type: set, set: {b: = given}";
        assertThat(rig.sluice().flows().publish(flow(step), InFlight.KEEP).warnings())
                .hasSize(1);
        rig.start("f", Map.of("given", 1));
        assertThat(warnings(step)).isEmpty();
    }

    @Test
    void aDraftAndARollBackHaveThemToo() {
        Flows flows = rig.sluice().flows();
        flows.publish(flow("type: task, handler: known"), InFlight.KEEP);
        long revision = flows.drafts()
                .edit("f", flows.drafts().get("f").revision(), Map.of("/steps/a/handler", "unknown"), List.of())
                .revision();
        assertThat(flows.drafts()
                        .preview("f", revision, InFlight.MIGRATE)
                        .preview()
                        .warnings())
                .hasSize(1);
        assertThat(flows.drafts().publish("f", revision, InFlight.KEEP).warnings())
                .hasSize(1);
        assertThat(flows.rollBack("f", 1, InFlight.KEEP).warnings()).isEmpty();
        assertThat(flows.rollBack("f", 2, InFlight.KEEP).warnings()).hasSize(1);
    }
}
