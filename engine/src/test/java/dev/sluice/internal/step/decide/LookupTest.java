package dev.sluice.internal.step.decide;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.json.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LookupTest {
    private static final String FEES = """
            inputs: { n: = size }
            result: r
            rules:
              - { when: { n: "> 0" }, then: { fee: 5 } }
              - { when: { n: "> 10" }, then: { fee: = n / 2 } }
              - { when: { n: "> 100" }, then: { fee: 5 } }
            """;

    private static Table oneCell(String input, String cell) {
        return Tables.read(Json.write(Map.of(
                "inputs", Map.of("x", "= " + input, "twice", "= limit * 2"),
                "rules", List.of(Map.of("when", Map.of("x", cell), "then", Map.of())))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -                       | [1, "a", null]                 | []
            ` `                     | [1, null]                      | []
            -5                      | [-5, -5.0]                     | [5, "-5", null]
            "a", "b"                | ["a", "b"]                     | ["A", 1, null]
            >= 5                    | [5, 6]                         | [4.99, null]
            < 2, > 8, null          | [1, 9, null]                   | [2, 8]
            [1..5]                  | [1, 5]                         | [0, 6, null]
            ]1..5[                  | [2]                            | [1, 5]
            (1..5], [7.. 9)         | [5, 7]                         | [1, 6, 9]
            not("a", "b")           | ["c", null]                    | ["a", "b"]
            not(> 5)                | [5]                            | [6, null]
            not(null)               | [0, ""]                        | [null]
            not(? > 5) and ? != 2   | [5]                            | [2, 6]
            != 3                    | [4, null]                      | [3]
            = 3                     | [3]                            | [4, null]
            true                    | [true]                         | [false, 1, "true", null]
            not(true)               | [false, null]                  | [true]
            contains(?, "b")        | ["abc"]                        | ["x", null]
            > 3 and < 9             | [4]                            | [3, 9, null]
            <= limit                | [10]                           | [11]
            twice                   | [20]                           | [10]
            allowed                 | ["a"]                          | ["z", null]
            < date("2030-01-31")    | [date("2030-01-30")]           | [date("2030-01-31"), null]
            [@"PT1H"..@"P1D"]       | [duration("PT24H")]            | [duration("PT59M")]
            """)
    void aCellIsAUnaryTest(String cell, String passing, String failing) throws ExpressionException {
        for (String values : List.of(passing, failing)) {
            for (String input : values.substring(1, values.length() - 1).split(", ", -1)) {
                if (!input.isEmpty()) {
                    assertThat(Tables.found(oneCell(input, cell), "{\"limit\": 10, \"allowed\": [\"a\", \"b\"]}")
                                    .matched())
                            .as(input)
                            .hasSize(values.equals(passing) ? 1 : 0);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "5"    | > 3  | rule 1, x: > 3` failed: Can't compare
            "gold" | gold | text in a cell needs double quotes
            null   | gold | There is no variable gold
            1      | count(for i in 1..2000, j in 1..2000 return i) > ? | EXPRESSION_
            """)
    void aCellThatCannotBeMeantFails(String input, String cell, String message) {
        assertThatThrownBy(() -> Tables.lookUp(oneCell(input, cell), "{\"limit\": 1}"))
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            hit: first      | {"fee":5}                           | null
            hit: collect    | [{"fee":5},{"fee":100},{"fee":5}]   | []
            hit: rule-order | [{"fee":5},{"fee":100},{"fee":5}]   | []
            hit: sum        | 110                                 | null
            hit: min        | 5                                   | null
            hit: max        | 100                                 | null
            hit: count      | 2                                   | 0
            hit: first;otherwise: {fee: = n}    | {"fee":5}       | {"fee":-1}
            hit: sum;otherwise: {fee: 0}        | 110             | 0
            hit: collect;otherwise: {fee: 0}    | [{"fee":5},{"fee":100},{"fee":5}] | [{"fee":0}]
            hit: priority;priorities: [{output: fee, values: [100.0, 5]}] | {"fee":100} | null
            hit: output-order;priorities: [{output: fee, values: [100]}]  | [{"fee":100},{"fee":5},{"fee":5}] | []
            """)
    void theHitPolicyMakesTheResult(String fields, String ofAll, String ofNone) throws ExpressionException {
        Table table = Tables.read(FEES + fields.replace(';', '\n'));

        assertThat(Json.write(Tables.found(table, "{\"size\": 200}").result())).isEqualTo(ofAll);
        assertThat(Json.write(Tables.found(table, "{\"size\": -1}").result())).isEqualTo(ofNone);
    }

    @Test
    void uniqueAllowsOneMatchAndAnyOneOutput() throws ExpressionException {
        Table any = Tables.read(FEES.replace("> 10\"", "[10..20]\"") + "hit: any");

        assertThat(Tables.lookUp(Tables.read(FEES + "hit: unique"), "{\"size\": 11}"))
                .isEqualTo(new Lookup.Conflict("The rules 1, 2 match, but the hit policy unique allows only one"));
        assertThat(Tables.found(any, "{\"size\": 10}").matched()).hasSize(2);
        assertThat(Tables.lookUp(any, "{\"size\": 12}")).isInstanceOf(Lookup.Conflict.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            rules: [{when: {m: 1}, then: {}}]                           | There is no input "m"
            rules: [{when: {n: "> "}, then: {}}]                        | it ends too soon
            rules: [{when: {n: New York}, then: {}}]                    | double quotes
            rules: [{when: {n: "odd2(?)"}, then: {}}]                   | no function odd2()
            hit: priority                                               | needs "priorities"
            priorities: [{output: a, values: [1]}]                      | belongs to the hit policies
            hit: priority, priorities: [{output: a, values: [1]}]       | No rule has the output "a"
            hit: collect                                                | needs "result"
            hit: sum, result: r, rules: [{then: {a: 1, b: 2}}]          | exactly one output
            """)
    void publishingRefuses(String fields, String message) {
        assertThatThrownBy(() -> Tables.read("{inputs: {n: 1}, " + fields + "}"))
                .hasMessageContaining(message);
    }
}
