package dev.sluice.internal.format;

import static dev.sluice.internal.format.FlowText.READER;
import static dev.sluice.internal.format.FlowText.assertOneProblem;
import static dev.sluice.internal.format.FlowText.steps;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.internal.expression.CronSchedule;
import dev.sluice.internal.expression.Values;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.EventWait;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Retry;
import dev.sluice.internal.flow.Timing;
import dev.sluice.internal.flow.Trigger;
import dev.sluice.internal.step.call.CallStep;
import dev.sluice.internal.step.http.HttpStep;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepRulesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        type: tsak, handler: h                                  | /type             | did you mean "task"
        type: task                                              | /handler          | missing
        type: task, handler: = name                             | /handler          | cannot be an expression
        type: task, handler: 7                                  | /handler          | put it in quotes
        type: task, handler: h, result: "a\\0"                  | /result           | U+0000
        type: task, handler: h, input: {a/b: [1, = 1 +]}        | /input/a~1b/1     | not a valid expression
        type: task, handler: h, timeLimit: 0s                   | /timeLimit        | longer than zero
        type: task, handler: h, retry: {attempts: 0}            | /retry/attempts   | at least 1
        type: task, handler: h, retry: {delays: [1s], delay: 2s} | /retry/delay     | no effect
        type: timer, after: 24                                  | /after            | with a unit
        type: timer, after: 1M                                  | /after            | minutes or months
        type: timer, after: 20000 years                         | /after            | DUE_YEAR
        type: timer, at: 2030-13-01                             | /at               | not a date
        type: timer, after: 1s, at: 2030-01-01                  | /at               | keep one
        type: receive, event: e, key: [a, ""]                   | /key              | empty
        type: receive, event: e, since: ever                    | /since            | instance, step, any
        type: call, flow: a b                                   | /flow             | only letters
        type: call, flow: c, forEach: items                     | /forEach          | begins with =
        type: set, set: {x: 1}, unset: [x]                      | /unset/0          | both set and unset
        type: http, url: example.org                            | /url              | https://
        type: http, url: "http://a.example", method: PSOT       | /method           | did you mean "POST"
        type: http, url: = u, headers: {Host: h}                | /headers/Host     | set by the engine
        type: http, url: = u, headers: {A: "b\\nc"}             | /headers/A        | line break
        type: http, url: = u, headers: {A: {}}                  | /headers/A/secret | missing
        type: set, catch: {}                                    | /catch            | Unknown field
        type: external, catch: {c: {next: z}}                   | /catch/c          | one cause
        type: external, catch: {c: {after: 1s, error: e, next: z}}  | /catch/c       | one cause
        type: external, catch: {c: {after: 1s, every: 1s, next: z}} | /catch/c/every | interrupt: false
        type: external, catch: {c: {after: 1s, times: 2, next: z}}  | /catch/c/times | needs "every"
        type: external, catch: {c: {after: 1s, key: k, next: z}}    | /catch/c/key   | an event
        type: external, catch: {c: {error: e, interrupt: false, next: z}}      | /catch/c/interrupt | always ends
        type: external, catch: {c: {error: e, next: z}, d: {error: e, next: z}} | /catch/d/error    | already takes
        type: task, handler: h, catch: {c: {when: x, next: z}}      | /catch/c/when  | an expression begins with =
        type: timer, after: 1s, catch: {c: {error: e, next: z}}     | /catch/c       | raises no error
        type: external, formerly: [z]                           | /formerly         | still exists
        """)
    void refusesAStep(String fields, String path, String message) {
        assertOneProblem(steps("a: {" + fields + ", next: z}"), "/steps/a" + path, message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        format: 2                                     | /format             | at most 1
        timeZone: Europe/Lisboa                       | /timeZone           | did you mean "Europe/Lisbon"
        triggers: {t: {}}                             | /triggers/t         | either
        triggers: {t.1: {event: e}}                   | /triggers/t.1       | only letters
        triggers: {t: {event: e, when: total > 1}}    | /triggers/t/when    | begins with =
        triggers: {t: {event: e, missed: all}}        | /triggers/t/missed  | a trigger with "cron"
        triggers: {t: {cron: 0 0 31 4 *}}             | /triggers/t/cron    | never fires
        """)
    void refusesAFlow(String field, String path, String message) {
        assertOneProblem(steps("a: {type: end}") + field, path, message);
    }

    @Test
    void fillsInDefaultsAndPutsCatchesAndTriggersInIdOrder() {
        FlowDefinition flow = READER.read(
                steps("""
                    a: {type: http, url: = u, body: 1, headers: {A: b, C: {secret: S}}, next: अनुमोदन};
                    अनुमोदन: {type: call, flow: c, next: z, catch: {y: {event: e, next: z}, x: {every: 1h, interrupt: false, next: z}}}\
                    """) + "triggers:"
                        + " {t: {cron:"
                        + " 0 9 *"
                        + " * *},"
                        + " s: {event:"
                        + " e, whenStopped:"
                        + " dead-letter}}",
                "f");
        HttpStep http = (HttpStep) flow.step("a").action();
        assertThat(http.method().text()).isEqualTo("POST");
        assertThat(http.headers()).containsOnlyKeys("A");
        assertThat(http.secretHeaders()).isEqualTo(Map.of("C", "S"));
        assertThat(http.retry())
                .extracting(
                        Retry::attempts,
                        retry -> retry.delay().text(),
                        Retry::multiplier,
                        retry -> retry.maxDelay().text())
                .containsExactly(3, "10s", BigDecimal.TWO, "1h");
        assertThat(flow.step("अनुमोदन").action())
                .isEqualTo(new CallStep("c", null, null, null, null, null, "item", 100, false, false, false, "z"));
        assertThat(flow.step("अनुमोदन").catches())
                .containsExactly(
                        new Catch(
                                "x",
                                new Timing(null, null, Values.of(TextNode.valueOf("1h")), null),
                                false,
                                "z",
                                false),
                        new Catch("y", new EventWait("e", null, EventWait.Since.INSTANCE, null), true, "z", false));
        assertThat(flow.triggers())
                .containsExactly(
                        new Trigger.OnEvent("s", null, "e", null, null, Trigger.WhenStopped.DEAD_LETTER),
                        new Trigger.OnSchedule(
                                "t", null, CronSchedule.parse("0 9 * * *", ZoneId.of("UTC")), Trigger.Missed.SKIP));
    }
}
