package dev.sluice.internal.format;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScopeRulesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a: {type: scope, start: b, next: z, steps: {b: {type: external, next: z}}}                 | /a/steps/b/next | is not in the scope "a"
            a: {type: scope, start: b, next: b, steps: {b: {type: end}}}                               | /a/next         | entered only at its start
            a: {type: scope, start: z, next: z, steps: {z: {type: end}}}                               | /a/steps/z      | ids are unique in the whole flow
            a: {type: scope, start: b, next: z, until: true, steps: {b: {type: end}}}                  | /a/until        | needs "forEach"
            a: {type: scope, start: b, next: z, steps: {b: {type: end}, c: {type: end}}}               | /a/steps/c      | unreachable
            a: {type: scope, start: b, next: a, steps: {b: {type: end}}}                               | /a              | No step waits
            a: {type: scope, start: b, next: z, steps: {b: {type: end, eror: x}}}                      | /a/steps/b/eror | did you mean "error"
            a: {type: external, undo: b, next: z}, b: {type: external, next: z}                        | /b/next         | another's undo
            a: {type: external, undo: b, next: b}, b: {type: external}                                 | /a/next         | no path can lead to it
            a: {type: external, undo: z, next: z}                                                      | /a/undo         | cannot be an undo
            a: {type: external}                                                                        | /a/next         | is missing
            a: {type: undo, of: y, next: z}                                                            | /a/of           | There is no step
            a: {type: external, next: z, catch: {c: {error: e, interrupt: false, next: z}}}            | /a/catch/c/interrupt | call and scope can
            a: {type: fork, branches: [z], default: z}                                                 | /a/default      | would never run
            a: {type: fork, branches: [a, z]}                                                          | /a              | No step waits
            a: {type: fork, branches: [j, j]}, j: {type: join, wait: any, next: z}                     | /j/wait         | no fork names this join
            a: {type: fork, branches: [j], join: j}, j: {type: join, count: 2, next: z}                | /j/count        | that no fork names
            a: {type: fork, branches: [b], join: j}, b: {type: fork, branches: [j]}, j: {type: join, next: z} | /j       | which has no join
            """)
    void refuses(String steps, String path, String message) {
        assertThat(FlowText.problems("{key: k, start: a, steps: {z: {type: end}, %s}}".formatted(steps)))
                .filteredOn(problem -> problem.path().equals("/steps" + path))
                .anySatisfy(problem -> assertThat(problem.message()).contains(message));
    }
}
