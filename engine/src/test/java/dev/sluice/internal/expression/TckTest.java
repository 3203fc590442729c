package dev.sluice.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.internal.expression.feel.value.Temporals;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.Numbers;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Runs the expressions of the DMN TCK, which are kept beside the checkout. */
class TckTest {
    private static final Path CASES = Path.of("../../shared/dmn/feel.jsonl");
    private static final BigDecimal TOLERANCE = new BigDecimal("1e-8");

    @Test
    void nearlyAllAreRightAndHardlyAnyIsWrongInSilence() throws IOException {
        if (!System.getenv().getOrDefault("CI", "").isEmpty()) {
            assertThat(CASES).isRegularFile();
        }
        assumeTrue(Files.exists(CASES), "Skipped: the DMN TCK's expressions are not in ../shared/dmn");
        List<String> lines = Files.readAllLines(CASES);
        List<String> failed = new ArrayList<>();
        List<String> wrong = new ArrayList<>();
        for (String line : lines) {
            Map<String, Object> test = Json.parseObject(line);
            Object expected = test.get("expected");
            try {
                Object found = FixedScope.value("=" + test.get("expression")).evaluate(FixedScope.of("{}"));
                if (!agree(expected, found)) {
                    wrong.add(line + " gave " + Json.write(found));
                }
            } catch (IllegalArgumentException | ExpressionException e) {
                if (expected != null) {
                    failed.add(line + ": " + e.getMessage());
                }
            }
        }
        int right = lines.size() - failed.size() - wrong.size();
        System.out.printf(
                "DMN TCK: %d right, %d refused or failed, %d wrong in silence%n", right, failed.size(), wrong.size());
        String report = String.join("\n", wrong) + "\n" + String.join("\n", failed);
        assertThat((double) right / lines.size()).as(report).isGreaterThan(0.99);
        assertThat((double) wrong.size() / lines.size()).as(report).isLessThan(0.005);
    }

    private static boolean agree(Object expected, Object found) {
        if (expected instanceof List<?> items) {
            return found instanceof List<?> others
                    && items.size() == others.size()
                    && IntStream.range(0, items.size()).allMatch(i -> agree(items.get(i), others.get(i)));
        }
        if (!(expected instanceof Map<?, ?> fields)) {
            return Objects.equals(expected, found);
        }
        if (fields.size() == 1 && fields.keySet().iterator().next() instanceof String tag && tag.startsWith("$")) {
            return agree(tag, (String) fields.get(tag), found);
        }
        return found instanceof Map<?, ?> others
                && fields.keySet().equals(others.keySet())
                && fields.keySet().stream().allMatch(name -> agree(fields.get(name), others.get(name)));
    }

    /** The same date, time or duration has several spellings. */
    private static boolean agree(String tag, String expected, Object found) {
        if (tag.equals("$number")) {
            return found instanceof Number number
                    && Numbers.decimal(number)
                                    .subtract(new BigDecimal(expected))
                                    .abs()
                                    .compareTo(TOLERANCE)
                            < 0;
        }
        return found instanceof String text
                && (text.equals(expected) || Temporals.any(text).equals(Temporals.any(expected)));
    }
}
