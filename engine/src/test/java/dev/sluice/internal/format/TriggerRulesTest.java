package dev.sluice.internal.format;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TriggerRulesTest {
    private static final String FORKED =
            "a: {type: fork, branches: [b], join: j}; b: {type: external, next: j}; j: {type: join, next: z}";

    private static String flow(String trigger, String steps) {
        return "triggers: {t: {" + trigger + "}}\n" + FlowText.steps(steps);
    }

    @Test
    void aStepMayBeReachedFromATriggerAlone() {
        String steps = "a: {type: end}; own: {type: external, next: a}";

        assertThat(FlowText.problems(flow("event: e, start: own", steps))).isEmpty();
        FlowText.assertOneProblem(flow("event: e", steps), "/steps/own", "unreachable");
        FlowText.assertOneProblem(flow("cron: never, start: own", steps), "/triggers/t/cron", "not a cron schedule");
    }

    @Test
    void aTriggerCannotStartInsideAScope() {
        String steps = "a: {type: scope, start: in, steps: {in: {type: end}}, next: z}";

        FlowText.assertOneProblem(flow("event: e, start: in", steps), "/triggers/t/start", "inside the scope");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            event: e, start: b           | /steps/j          | from the start of the trigger "t"
            event: e, start: nowhere     | /triggers/t/start | There is no step
            event: e, every: 1h          | /triggers/t       | needs either
            cron: "@daily", at: 2030-01-01 | /triggers/t     | needs either
            at: tomorrow                 | /triggers/t/at    | not a date
            at: = now()                  | /triggers/t/at    | cannot be an expression
            every: 500ms                 | /triggers/t/every | once a second
            every: 99999 years           | /triggers/t/every | DUE_YEAR
            every: 1 working day         | /triggers/t/every | needs a "calendar"
            every: 1h, when: = a         | /triggers/t/when  | belongs to an event trigger
            """)
    void refuses(String trigger, String path, String message) {
        FlowText.assertOneProblem(flow(trigger, FORKED), path, message);
    }
}
