package dev.sluice.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.expression.feel.function.Library;
import dev.sluice.internal.expression.feel.syntax.Syntax;
import dev.sluice.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ExpressionTest {
    private final FixedScope scope = FixedScope.of("""
            {"price": 250.00, "big": 123456789012345678901234567890123456789.5, "nothing": null, "odd name": 1, "none": [],
             "order": {"z": 1.10, "y": null, "x": 3, "w": 4, "v": 5}, "lines": [{"n": 1, "ok": true}, {"n": 2}]}""");

    static Stream<String[]> documented() throws IOException {
        Pattern row = Pattern.compile("\\| `(.+)` \\| `(.+)` \\|");
        String manual = Files.readString(Path.of("../docs/expressions.md"));
        return manual.substring(manual.indexOf("## Syntax"), manual.indexOf("## Cost"))
                .lines()
                .filter(line -> line.startsWith("| `"))
                .map(line -> row.matcher(line).results().findFirst().orElseThrow())
                .map(match -> new String[] {match.group(1), match.group(2)});
    }

    @ParameterizedTest
    @MethodSource("documented")
    @CsvSource(delimiter = '|', textBlock = """
            price                                      | 250.00
            [price, big]                               | [250.00,123456789012345678901234567890123456789.5]
            price * 3                                  | 750.00
            order.z                                    | 1.10
            [order][1]                                 | {"z":1.10,"y":null,"x":3,"w":4,"v":5}
            `odd name` + 1                             | 2
            missing                                    | null
            missing.a.b = null and nothing = null      | true
            missing != null and missing > 1            | false
            "me@" + "time(" + ")"                      | "me@time()"
            missing or true                            | true
            missing in ["a"]                           | false
            "a" in (1, "a")                            | true
            lines[ok].n                                | [1]
            lines[n > 1 and n < 3].n                   | [2]
            lines[count(lines)].n                      | 2
            none[1]                                    | null
            none[n > 1]                                | []
            ["a", "_"][item != "a"]                    | ["_"]
            for a in [[1], [2, 3]], b in a return b    | [1,2,3]
            for i in 3..1 return count(partial)        | [0,1,2]
            duration("P60D") / 2                       | "P30D"
            duration("PT90M") / duration("PT1H")       | 1.5
            duration("-P1DT1H")                        | "-P1DT1H"
            1.5 * duration("P1Y")                      | "P1Y6M"
            {f: function(n) if n = 0 then 1 else n * f(n - 1), r: 1}.r | 1
            {twice: function(n) n * 2, r: twice(2)}.r  | 4
            {f: function(n) if n = 0 then 1 else n * f(n - 1), r: f(5)}.r | 120
            {count: 3, r: count([1])}.r                | 1
            if missing then 1 else 2                   | 2
            some a in [null, false] satisfies a        | null
            "a" in ["a"] and 1 = 1                     | true
            "b" in ["a"] or 1 = 2                      | false
            5 in (> 3 and < 9)                         | true
            5 in (not(> 3))                            | false
            5 in ? > 3 and ? < 4                       | false
            false in true                              | false
            5 in [1..5[                                | false
            {n: 2} in [{n: 1}, {n: 2.0}]               | true
            list contains(lines, {n: 2})               | true
            {in: 1, return: 2}.return + {in: 1}.in     | 3
            string(0.0000001) + string(100 / 0.1)      | "0.00000011000"
            string(duration("PT1.5S"))                 | "PT1.5S"
            substring("ab😀", 3, 1) = "😀"              | true
            "😀" > "～"                                 | true
            date and time(string(now())) = now()       | true
            now() = @"2030-01-31T09:00:00@Europe/Lisbon" | true
            now() < @"2030-01-31T10:00:00+01:00"       | false
            count(distinct values([now(), @"2030-01-31T10:00:00+01:00"])) | 1
            time("08:00:00+02:00") - time("09:00:00+02:00") | "-PT1H"
            remove([1, 2, 3], -1)                      | [1,2]
            sort([2, 1, 2, 3], function(a, b) a <= b)  | [1,2,2,3]
            matches("12\\n", "^\\d+$")                  | false
            replace("a.b", ".", "$", "q")              | "a$b"
            split("abc", "")                           | ["a","b","c",""]
            1 + if true then 1 else 2                  | 2
            [some, for, if]                            | [null,null,null]
            """)
    void gives(String expression, String json) throws ExpressionException {
        assertThat(scope.json(expression)).isEqualTo(json);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            missing + 1                                          | missing is null or missing
            missing > 1                                          | compare
            [missing + 1]                                        | add
            if "yes" then 1 else 2                               | true or false
            (missing > 1) or true                                | compare
            some l in lines satisfies l.ok = null and l.no > 1   | compare
            1 / 0                                                | divide
            date("to" + "morrow")                                | tomorrow
            upper case(1)                                        | upper case
            matches("a", "(")                                    | Unclosed
            function(a) a                                        | not a JSON value
            for a in 1..1000000000 return a                      | EXPRESSION_ITERATIONS
            some a in 1..2000, b in 1..2000 satisfies false      | EXPRESSION_ITERATIONS
            for i in 1..99 return if i = 1 then "ab" else partial[-1] + partial[-1] | INSTANCE_VARIABLES_BYTES
            for i in 1..60 return [partial, partial]             | INSTANCE_VARIABLES_BYTES
            for i in 1..999 return [partial[-1]]                 | NESTING_LEVELS
            {s: string join(for i in 1..9999 return "ab"), r: replace(s, "", s)}    | INSTANCE_VARIABLES_BYTES
            {l: for i in 1..9999 return "ab", r: string join(l, string join(l))}    | INSTANCE_VARIABLES_BYTES
            {f: function(g) g(g), r: f(f)}.r                     | recurses
            10 ** 999999999                                      | digits
            2 ** 4294967296                                      | exponent
            1 instance of integer                                | no type integer
            url encode("..")                                     | another path
            date("2030-01-01") = now()                           | compare
            replace("a", "a", "$1")                              | group 1
            decimal(1, 999999999)                                | scale
            """)
    void failsWithTheCause(String expression, String cause) {
        assertThatThrownBy(() -> scope.json(expression))
                .isInstanceOf(ExpressionException.class)
                .hasMessageContaining("`= " + expression + "` failed")
                .satisfies(e -> assertThat(((ExpressionException) e).reason()).contains(cause));
    }

    @Test
    void theManualShowsEveryFunction() throws IOException {
        String manual = Files.readString(Path.of("../docs/expressions.md"));
        assertThat(Library.names()).allMatch(name -> manual.contains(name + "(") || manual.contains("`" + name + "`"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            url encode(a)                   | true
            1e3                             | true
            a.in                            | true
            5 in (!= 4)                     | true
            [1..2] = [1..2]                 | true
            5 in [[1..2], [4..6]]           | false
            a in [1] and b                  | false
            sublist(list: a, start position: 1) | true
            a instance of list<number>      | true
            if iffy then 1 else 2           | true
            sublist(list: a, start: 1)      | false
            5 in [1..9] and b               | false
            a in (1, > 3) and before(1, [2..3]) | false
            [] = a                          | false
            {is: function(a) a, b: is(1)}   | false
            """)
    void knowsWhatTheFirstReleaseCannotRead(String expression, boolean isNew) {
        assertThat(Syntax.parse(expression).newForm() != null).isEqualTo(isNew);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            =                  | nothing follows
            = 1 +              | ends too soon
            = a == 1           | FEEL writes =, and, or
            = a = 'x'          | double quotes
            = duration("5d")   | ISO 8601
            = @"2030-02-30"    | ISO 8601
            = 1e9999           | 990 digits
            = uuid()           | no function uuid
            = lenght(a)        | no function lenght
            = count(a, b)      | count takes (list)
            = function(x) external {java: {class: "java.lang.Math", method signature: "cos(double)"}} | external functions
            = 1 < a < 3        | cannot be read from `< 3`
            = a instance of function<number> -> number | cannot be tested
            """)
    void refusesAtCompileTime(String text, String reason) {
        assertThatThrownBy(() -> FixedScope.value(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(", "[", "[(", "{a:", "-(", "1+", "if a then 1 else "})
    void refusesEndlessNesting(String opening) {
        for (int depth : new int[] {60, 50_000}) {
            assertThatThrownBy(() -> FixedScope.value("=" + opening.repeat(depth)))
                    .isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void takesLongExpressionsThatAreWellFormed() throws ExpressionException {
        assertThat(scope.json("count([" + "{a: (1 + 2), b: [[abs(-1)]]}, ".repeat(2_000) + "1])"))
                .isEqualTo("2001");
        assertThat(scope.json("string length(\"" + "a".repeat(200_000) + "\")")).isEqualTo("200000");
        assertThat(scope.json("if false then 1 else ".repeat(60) + "2")).isEqualTo("2");
        assertThat(scope.json("count(distinct values(for i in 1..100000 return i))"))
                .isEqualTo("100000");
    }

    @Test
    void readsOnlyTheVariablesThatItNames() throws ExpressionException {
        assertThat(scope.json("{a: for l in lines[n > 0] return l.n + price}.a"))
                .isEqualTo("[251.00,252.00]");
        assertThat(scope.read()).containsExactlyInAnyOrder("lines", "price");
    }

    @Test
    void keepsAnInterruptForItsOwner() throws ExpressionException {
        Thread.currentThread().interrupt();
        String sum = scope.json("1 + 1");
        assertThat(Thread.interrupted()).isTrue();
        assertThat(sum).isEqualTo("2");
    }

    @Test
    void evaluatesExpressionsAtAnyDepth() throws ExpressionException {
        Value value = Values.of(Json.read("{\"a\":[\"= price\",\"x = 1\",null],\"b\":1.50}", JsonNode.class));
        assertThat(value.isLiteral()).isFalse();
        assertThat(value.text()).isEqualTo("{\"a\":[\"= price\",\"x = 1\",null],\"b\":1.50}");
        assertThat(Json.write(value.evaluate(scope))).isEqualTo("{\"a\":[250.00,\"x = 1\",null],\"b\":1.50}");
    }
}
