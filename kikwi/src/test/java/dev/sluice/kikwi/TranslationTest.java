package dev.sluice.kikwi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.FlowFile;
import dev.sluice.InvalidFlowException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TranslationTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            a start b; b task                                              | /steps/b/next        | end               | no outgoing flow
            a wait z y; z end; y end                                       | /steps/a/next        | z                 | only the first
            a wait z; z end; y end                                         | /steps/a/next        | z                 | y: No path leads here
            a wait b.c; b.c wait b-c; b-c end                              | /steps/b-c/next      | b-c_2             | its id is taken
            a task b + commitAfter: true; b task z; z end                  | /steps/b             | {type: task, handler: work, next: z} | 3 minutes
            a task z + commitAfter: true; z end                            | /steps/a/inline      | true              | loses a path
            a EXECUTABLE_TASK                                              | /steps/a/handler     | a                 | no executor
            a split b c + targetJoinId: j; b wait z; c wait j; j join z; z end | /steps/b/next    | j                 | arriving at the join
            a split b c + targetJoinId: j; b wait j; c wait z; j join c; z end | /steps/c_2/next  | z                 | different splits
            a split b c; b wait j; c wait j; j join z + sourceSplitId: a; z end | /steps/a/join   | j                 | topic
            a split b c; b wait; c wait                                    | /steps/a-join        | {type: join, next: end} | no join
            a task z + boundaryEventIds: [e]; e error b c; b wait; c wait; z end | /steps/e/branches | [b, c]         | no join
            a task z + boundaryEventIds: [e, f]; e error z; f error z + errorCode: X; z end | /steps/a/catch | {e: {error: "*", next: z}} | always wins
            a wait z + boundaryEventIds: [gone]; z end                     | /steps/a             | {type: external, next: z} | cannot fire
            a wait z + boundaryEvents: [{id: t, type: BOUNDARY_INTERRUPTIVE_TIMER, providerType: STATIC, staticValue: P1DT30M, outgoing: [{targetNodeId: z}]}]; z end | /steps/a/catch/t/after | 1d30m | does fire
            a wait z + boundaryEventIds: [r]; r repeat z + schedulePolicy: {type: CRON, expression: 0 9 * * *}; z end | /steps/a | {type: external, next: z} | cron text
            a wait z + boundaryEventIds: [r]; r repeat z + schedulePolicy: {type: RATE_DURATION, expression: PT1H, maxOccurrences: 0}; z end | /steps/a | {type: external, next: z} | never fires
            a task + retryPolicy: {strategy: LINEAR, maxRetries: 0}        | /steps/a/retry       | {attempts: 1}     | handler
            a task + retryPolicy: {strategy: LINEAR, maxRetries: "4"}      | /steps/a/retry       | {attempts: 4, delays: [1m]} | handler
            a task + retryPolicy: {strategy: EXPONENTIAL_BACKOFF, maxRetries: 9, initialInterval: PT0.5S, multiplier: 10} | /steps/a/retry | {attempts: 9, delay: 0.5s, multiplier: 10, maxDelay: 365d} | handler
            a task + backoffStrategy: R3/1S                                | /steps/a/retry       | {attempts: 3, delays: [1s]} | backoffStrategy
            a thrower + providerType: STATIC, staticKey: =1                | /steps/a/key         | '= "=1"'          | type message
            a timer + providerType: BEAN, providerBean: due, layout: {x: 5, y: 200.4} | /layout   | {a-due: {x: 5, y: 80}, a: {x: 5, y: 200}, end: {x: 5, y: -40}} | returns an ISO
            """)
    void translatesAndSaysWhatDiffers(String nodes, String path, String expected, String note) {
        KikwiImporter.Result result = KikwiImporter.convert(Sketch.file(nodes));
        assertThat(Sketch.parse(result.yaml()).at(path)).as(result.yaml()).isEqualTo(Sketch.parse(expected));
        assertThat(result.notes()).anyMatch(text -> text.contains(note));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a SCRIPT_TASK                                                  | /a/type                    | Unknown type
            a wait + outgoing: b                                           | /a/outgoing                | Expected a list
            a wait zz; z end                                               | /a/outgoing/0/targetNodeId | did you mean "z"
            a task + boundaryEventIds: [gone]                              | /a/boundaryEventIds/0      | no node "gone"
            a if a                                                         | /a/providerType            | BEAN, VARIABLE
            a if + providerType: BEAN, providerBean: b, outgoing: [{isDefault: true}, {isDefault: true}] | /a/outgoing/1/isDefault | more than one default
            a call + calledElement: c, elementVariable: e                  | /a/elementVariable         | collectionVariable
            a timer + providerType: STATIC, staticValue: P1M               | /a/staticValue             | neither
            a split b; b wait a                                            | /a                         | comes back
            a start a                                                      | /a                         | loop
            a if + providerType: VARIABLE, providerVariable: v, outgoing: [{isDefault: true, targetNodeId: a}] | /a | No step waits
            """)
    void refusesAtThePlaceInTheProcess(String nodes, String path, String message) {
        assertThat(catchThrowableOfType(InvalidFlowException.class, () -> KikwiImporter.convert(Sketch.file(nodes)))
                        .problems())
                .singleElement()
                .satisfies(problem -> {
                    assertThat(problem.message()).contains(message);
                    assertThat(problem.path()).isEqualTo("/flowNodes" + path);
                    assertThat(problem.line()).isGreaterThan(1);
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "[]", "{}", "{\"key\": \"k\"", "<definitions/>", "{\"key\": \"k\", \"flowNodes\": {}}"})
    void refusesWhatIsNoProcess(String text) {
        assertThatThrownBy(() -> KikwiImporter.convert(FlowFile.of(text))).isInstanceOf(InvalidFlowException.class);
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void refusesAProcessWhoseCopiesWouldNeverEnd() {
        String nodes = IntStream.range(0, 60)
                .mapToObj(i -> "s%d split s%d s%d".formatted(i, i + 1, i + 2))
                .collect(Collectors.joining(";", "a start s0;", "; s60 end; s61 end"));
        assertThatThrownBy(() -> KikwiImporter.convert(Sketch.file(nodes)))
                .isInstanceOf(InvalidFlowException.class)
                .hasMessageContaining("more than 2000 steps");
    }
}
