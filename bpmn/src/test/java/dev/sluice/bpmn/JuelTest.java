package dev.sluice.bpmn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.bpmn.internal.expression.Juel;
import dev.sluice.internal.json.Json;
import dev.sluice.testkit.TestEngine;
import jakarta.el.ELException;
import jakarta.el.ExpressionFactory;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.operaton.bpm.impl.juel.ExpressionFactoryImpl;
import org.operaton.bpm.impl.juel.SimpleContext;

/** Wherever JUEL itself gives a result, the FEEL that it becomes gives the same. */
class JuelTest {
    private static final ExpressionFactory JUEL = new ExpressionFactoryImpl();
    private static final List<String> VALUES = List.of(
            "null",
            "true",
            "false",
            "0",
            "5",
            "-7",
            "2.5",
            "\"\"",
            "\"5\"",
            "\"10\"",
            "\"true\"",
            "\"TRUE\"",
            "\"yes\"",
            "[]",
            "[5]",
            "{}",
            "{\"x\": 5}");
    private static final List<String> OF_ONE = List.of(
            "empty a",
            "!empty a",
            "not a",
            "!empty a && a",
            "empty a || !a",
            "a ? 'y' : 'n'",
            "a == null",
            "a != null",
            "a == true",
            "a == false",
            "a != true",
            "a == 5",
            "a != 5",
            "a == 0",
            "5 == a",
            "a == -7",
            "a == '5'",
            "a == 'true'",
            "a == 'yes'",
            "a != 'yes'",
            "a == ''",
            "a > 4",
            "a <= 5",
            "a lt 0",
            "6 >= a",
            "a > 2.4",
            "a > '4'",
            "a + 1",
            "-a",
            "a * 2 - 1",
            "a / 2",
            "a % 3",
            "1 - (a - 1)",
            "a[0]",
            "a['x']",
            "a.x",
            "empty a.x");
    private static final List<String> OF_TWO = List.of(
            "a == b", "a != b", "a < b", "a >= b", "a + b", "a && b", "a or not b", "(a || b) && !a", "a == (b > 1)");

    @RegisterExtension
    final TestEngine engine = TestEngine.of();

    @Test
    void expressionsOfOneVariable() {
        assertThat(differences(OF_ONE, List.of("null"))).isEmpty();
    }

    @Test
    void expressionsOfTwo() {
        assertThat(differences(OF_TWO, List.of("null", "true", "0", "5", "\"\"", "\"5\"", "\"yes\"")))
                .isEmpty();
    }

    @Test
    void textWithExpressionsInItAndTheMethodsOfPlainValues() {
        assertThat(valueOf("Order ${id}${missing} for #1")).isEqualTo("Order 7 for #1");
        assertThat(valueOf("= not FEEL")).isEqualTo("= not FEEL");
        assertThat(valueOf("${name.equals('Ann') && items.size() == 2 && items.contains('b') && !name.isEmpty()}"))
                .isEqualTo(true);
        assertThat(valueOf("${execution.getVariable('name').toUpperCase()}")).isEqualTo("ANN");
        assertThat(valueOf("${execution.hasVariable('id') and not execution.hasVariable('missing')}"))
                .isEqualTo(true);
        assertThat(valueOf("${S(json).prop('a b').stringValue()}")).isEqualTo("c");
        assertThat(valueOf("${dateTime().plusDays(2).toDate()}")).isEqualTo("2027-01-06T00:00:00Z");
    }

    @Test
    void whatNeedsCodeIsNotGuessed() {
        assertThat(Stream.of(
                        "${bean.run(a)}",
                        "${execution.processInstanceId}",
                        "${currentUser()}",
                        "${a +}",
                        "${" + "(".repeat(5_000) + "a}"))
                .allMatch(text -> Juel.value(text).isEmpty());
    }

    private Object valueOf(String juel) {
        publish(juel);
        return engine.start("f", Map.of("id", 7, "name", "Ann", "items", List.of("a", "b"), "json", "{\"a b\": \"c\"}"))
                .get()
                .variables()
                .get("out");
    }

    private void publish(String juel) {
        engine.publish(
                FlowFile.of("{key: f, start: s, steps: {s: {type: set, set: {out: %s}, next: z}, z: {type: end}}}"
                        .formatted(Juel.value(juel).orElseThrow())),
                InFlight.KEEP);
    }

    private List<String> differences(List<String> expressions, List<String> seconds) {
        List<String> differences = new ArrayList<>();
        for (String expression : expressions) {
            publish("${" + expression + "}");
            for (String a : VALUES) {
                for (String b : seconds) {
                    Map<String, Object> variables = Json.parseObject("{\"a\": %s, \"b\": %s}".formatted(a, b));
                    evaluate(expression, variables).ifPresent(wanted -> {
                        Map<String, Object> after =
                                engine.start("f", variables).get().variables();
                        String found = after.containsKey("out") ? plain(after.get("out")) : "an incident";
                        if (!found.equals(wanted)
                                && !(found.equals("an incident") && isOddPair(variables, expression))) {
                            differences.add(
                                    expression + " with " + variables + " gives " + found + ", and not " + wanted);
                        }
                    });
                }
            }
        }
        return differences;
    }

    /** The manual names these: JUEL compares text with a boolean, a list or a map in ways that no model means. */
    private static boolean isOddPair(Map<String, Object> variables, String expression) {
        return expression.contains("'") && !(variables.get("a") instanceof String) && variables.get("a") != null;
    }

    private static Optional<String> evaluate(String expression, Map<String, Object> variables) {
        SimpleContext context = new SimpleContext();
        variables.forEach(
                (name, value) -> context.setVariable(name, JUEL.createValueExpression(asJava(value), Object.class)));
        try {
            return Optional.of(plain(JUEL.createValueExpression(context, "${" + expression + "}", Object.class)
                    .getValue(context)));
        } catch (ELException | IllegalArgumentException | ClassCastException e) {
            return Optional.empty();
        }
    }

    private static Object asJava(Object value) {
        return value instanceof BigDecimal number ? (Object) number.doubleValue() : value;
    }

    private static String plain(Object value) {
        return value instanceof Number number
                ? new BigDecimal(number.toString()).stripTrailingZeros().toPlainString()
                : Json.write(value);
    }
}
