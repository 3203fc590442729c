package dev.sluice.internal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.InvalidAnswerException;
import dev.sluice.InvalidFlowException;
import dev.sluice.Limits;
import dev.sluice.Problem;
import dev.sluice.internal.form.Form;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormTest {
    private static final FlowReader READER = new FlowReader(Limits.defaults());

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {requird: [a]}                                                | did you mean "required"
        {properties: {a: {type: bool}}}                               | Expected one of object
        {properties: {a: {type: string, required: true}}}             | beside "properties"
        {properties: {a: {$ref: "urn:elsewhere"}}}                    | cannot have $ref
        {properties: {a: {pattern: "(?=a)"}}}                         | no pattern that a form can use
        {properties: {a: {pattern: "((a{999}){999}){999}"}}}          | too large
        {properties: {a: {multipleOf: "x"}}}                          | Expected a number
        {properties: {a: text}}                                       | Expected a map
        {properties: {approved: {}}, required: [aproved]}             | no answer could fit
        {additionalProperties: true}                                  | only the form's own fields
        {allOf: [{additionalProperties: {}}]}                         | only the form's own fields
        {allOf: [{if: {}, then: {additionalProperties: true}}]}       | only the form's own fields
        {if: {additionalProperties: true}}                            | only the form's own fields
        {type: string}                                                | the type object
        """)
    void aFormThatWouldNotDoWhatItSaysIsRefused(String form, String reason) {
        assertThatThrownBy(() -> read(form))
                .isInstanceOf(InvalidFlowException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {}                                                                         | {"a":1}           | /a
        {properties: {a: {format: date}}}                                          | {"a":"31.1.2027"} | /a
        {properties: {a: {format: date}}}                                          | {"a":"2027-01-31"}|
        {properties: {a: {type: number, multipleOf: 0.01}}}                        | {"a":19.99}       |
        {properties: {a: {type: integer, maximum: 9007199254740992}}}              | {"a":9007199254740993} | /a
        {properties: {a: {pattern: "^(a+)+$"}}}                                    | {"a":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!"} | /a
        {properties: {a: {items: {properties: {b: {}}}}}}                          | {"a":[{"c/d":1}]} | /a/0/c~1d
        {properties: {a: {oneOf: [{const: 1, title: One}, {const: 2}]}}}           | {"a":3}           | /a
        {properties: {a: {}, b: {}}, if: {properties: {a: {const: false}}}, then: {required: [b]}} | {"a":false} | /b
        {properties: {a: {}}, if: {properties: {a: {const: 1}}}, then: {properties: {b: {}}}} | {"a":1,"b":2} |
        {properties: {a: {}}, if: {properties: {a: {const: 1}}}, then: {properties: {b: {}}}} | {"a":2,"b":2} | /b
        """)
    void anAnswerHasItsProblemsAtItsFields(String form, String answer, String path) {
        Form read = read(form);
        if (path == null) {
            assertThatCode(() -> read.check(answer)).doesNotThrowAnyException();
        } else {
            assertThatThrownBy(() -> read.check(answer))
                    .isInstanceOfSatisfying(
                            InvalidAnswerException.class,
                            misfit -> assertThat(misfit.problems())
                                    .extracting(Problem::path)
                                    .containsExactly(path));
        }
    }

    @Test
    void aLargeAnswerIsCheckedOnlyAsFarAsItsFirstProblem() {
        Form form = read("{properties: {a: {items: {type: string}}}}");
        assertThatThrownBy(() -> form.check("{\"a\":[" + "1,".repeat(100_000) + "1]}"))
                .hasMessageEndingWith("form. /a/0: This must be text");
        assertThatThrownBy(() -> form.check("{\"a\":[" + "1,".repeat(200_000) + "1]}"))
                .hasMessageContaining("at most 262144");
    }

    private static Form read(String form) {
        return READER.read("{key: f, form: " + form + ", start: z, steps: {z: {type: end}}}", "flow")
                .form();
    }
}
