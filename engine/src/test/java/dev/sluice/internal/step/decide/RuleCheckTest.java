package dev.sluice.internal.step.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RuleCheckTest {
    private static final List<String> VALUES = List.of("null", "0.5", "1", "1.5", "2", "2.5", "3", "3.5");

    private static Map<Integer, String> doubts(Table table) {
        Map<Integer, String> doubts = new HashMap<>();
        RuleCheck.run(table, (rule, doubt) -> doubts.put(rule.index(), doubt));
        return doubts;
    }

    private static Table table(String hit, List<Map<String, String>> cells) {
        Map<String, String> inputs = new HashMap<>();
        cells.forEach(when -> when.keySet().forEach(name -> inputs.put(name, "= " + name)));
        return Tables.read(Json.write(Map.of(
                "inputs",
                inputs,
                "hit",
                hit,
                "result",
                "r",
                "rules",
                cells.stream()
                        .map(when -> Map.of("when", when, "then", Map.of()))
                        .toList())));
    }

    private static Table column(String hit, String... cells) {
        return table(hit, Stream.of(cells).map(cell -> Map.of("a", cell)).toList());
    }

    @Test
    void itWarnsOfExactlyTheRulesThatNoInputReachesAndOfThoseThatOverlap() throws ExpressionException {
        Random random = new Random(1);
        int dead = 0;
        for (int round = 0; round < 300; round++) {
            List<Map<String, String>> cells = Stream.generate(() -> Map.of("a", cell(random), "b", cell(random)))
                    .limit(6)
                    .toList();
            Table all = table("collect", cells);
            Set<Integer> neverFirst = new HashSet<>(Set.of(0, 1, 2, 3, 4, 5));
            Set<Integer> never = new HashSet<>(neverFirst);
            Set<Integer> overlapping = new HashSet<>();
            for (String a : VALUES) {
                for (String b : VALUES) {
                    List<Integer> matched = Tables.found(all, "{\"a\": " + a + ", \"b\": " + b + "}").matched().stream()
                            .map(Table.Rule::index)
                            .toList();
                    matched.forEach(never::remove);
                    matched.stream().limit(1).forEach(neverFirst::remove);
                    matched.stream().skip(1).forEach(overlapping::add);
                }
            }
            overlapping.addAll(never);
            assertThat(doubts(all).keySet()).as("%s", cells).isEqualTo(never);
            assertThat(doubts(table("first", cells)).keySet()).as("%s", cells).isEqualTo(neverFirst);
            assertThat(doubts(table("unique", cells)).keySet()).as("%s", cells).isEqualTo(overlapping);
            dead += neverFirst.size();
        }
        assertThat(dead).isBetween(300, 1500);
    }

    private static String cell(Random random) {
        List<String> forms = List.of("#", "< #", "<= #", "> #", ">= #", "!= #", "[#..#]", "(#..#)", "null", "#, > #");
        String tests = Pattern.compile("#")
                .matcher(forms.get(random.nextInt(forms.size())))
                .replaceAll(mark -> String.valueOf(1 + random.nextInt(3)));
        return switch (random.nextInt(4)) {
            case 0 -> "-";
            case 1 -> "not(" + tests + ")";
            default -> tests;
        };
    }

    @Test
    void itSaysNothingWhereItCannotBeSure() {
        assertThat(doubts(column("first", "> limit", "> 5", "\"a\"", "? > 1", "[limit]")))
                .isEmpty();
        assertThat(doubts(column("unique", "<= @\"2030-01-01\"", "> @\"2030-01-01\"")))
                .isEmpty();
        assertThat(doubts(column("unique", "< @\"2030-01-02\"", "> @\"2030-01-01\"")))
                .isEmpty();
        assertThat(doubts(column("first", "true", "false", "-", "> limit"))).containsOnlyKeys(3);
    }

    @Test
    void aThousandRulesAreCheckedToTheEnd() {
        String[] cells = IntStream.rangeClosed(0, 1_000)
                .mapToObj(rule -> "[%d..%d)".formatted(rule % 1_000, rule % 1_000 + 1))
                .toArray(String[]::new);

        assertThat(doubts(column("first", cells))).containsOnlyKeys(1_000);
    }

    @Test
    void aTableThatIsTooHardIsCheckedAsFarAsTheWorkAllows() {
        Random random = new Random(1);
        List<Map<String, String>> cells = new ArrayList<>(List.of(Map.of("a", "[2..1]")));
        for (int rule = 0; rule < 2_000; rule++) {
            cells.add(random.ints(0, 60)
                    .distinct()
                    .limit(4)
                    .boxed()
                    .collect(Collectors.toMap(input -> "v" + input, input -> random.nextBoolean() ? "1" : "not(1)")));
        }

        assertThat(doubts(table("first", cells))).containsKey(0);
    }
}
