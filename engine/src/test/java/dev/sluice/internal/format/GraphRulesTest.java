package dev.sluice.internal.format;

import static dev.sluice.internal.format.FlowText.READER;
import static dev.sluice.internal.format.FlowText.assertOneProblem;
import static dev.sluice.internal.format.FlowText.problems;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Problem;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.FlowGraph;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GraphRulesTest {
    /** Each step is its id, its kind and where it leads. A fork's first target is its join. */
    private static String flow(String sketch) {
        return FlowText.steps(
                Arrays.stream(sketch.split(", ", -1)).map(GraphRulesTest::step).collect(Collectors.joining(";")));
    }

    private static String step(String sketch) {
        List<String> words = List.of(sketch.split(" ", -1));
        Object[] to = words.subList(2, words.size()).toArray();
        return words.getFirst() + ": "
                + switch (words.get(1)) {
                    case "fork" ->
                        "{type: fork, join: %s, branches: %s}".formatted(to[0], words.subList(3, words.size()));
                    case "if" -> "{type: choice, cases: [{when: = c, next: %s}], default: %s}".formatted(to[0], to[1]);
                    case "any" -> "{type: join, wait: any, next: %s}".formatted(to[0]);
                    case "catch", "side" ->
                        "{type: external, next: %s, catch: {c: {after: 1h, next: %s, interrupt: %s}}}"
                                .formatted(to[0], to[1], words.get(1).equals("catch"));
                    case "stop" -> "{type: end, terminate: true}";
                    default -> "{type: %s, next: %s}".formatted(words.get(1).replace("wait", "external"), to[0]);
                };
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a wait z, b wait z                                            | b          | unreachable
            a if f j, f fork j b, b wait j, j join z                      | j          | from outside its fork
            a wait j, j join z                                            | j          | No fork names the join
            a fork j b, b side j j, j join z                              | j          | side path
            a fork j b, b wait j, j join c, c if b z                      | j          | from outside its fork
            a fork j b c, b wait j, c wait d, j join d, d wait z          | a/branches | jumps past its join
            a fork j b, b catch j d, j join d, d wait z                   | a/branches | jumps past its join
            a fork j f, f fork k b c, b wait k, c wait j, k join j, j join z | f/branches | jumps past its join
            a fork j b, b catch j a, j join z                             | a          | re-enter
            a fork j f, f fork k b, b catch k a, k join j, j join z       | a          | re-enter
            a fork b b, b wait z                                          | a/join     | not a join
            a set b, b if a z                                             | a          | No step waits
            a fork j b j, b set j, j join c, c if a z                     | a          | No step waits
            a fork j b c, b set j, c wait j, j any a                      | a          | No step waits
            a fork j b, b if b j, j join z                                | b          | No step waits
            """)
    void refuses(String sketch, String path, String message) {
        assertThat(problems(flow(sketch))).anySatisfy(problem -> {
            assertThat(problem.path()).isEqualTo("/steps/" + path);
            assertThat(problem.message()).contains(message);
        });
    }

    @Test
    void refusesNestedForksWithOneJoin() {
        assertOneProblem(flow("a fork j f b, f fork j b, b wait j, j join z"), "/steps/f/join", "a join of its own");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a wait b, b if a z",
                "a fork j b c, b wait d, c wait d, d wait j, j join z",
                "a fork j b c, b wait z, c wait j, j join z",
                "a fork j b, b wait z, j join z",
                "a fork j b c, b set j, c wait j, j join a",
                "a fork j b, b side j a, j join z",
                "a if f g, f fork j b, g fork j c, b wait j, c wait j, j join z",
                "a fork j b, b catch j h, j join c, c catch z h, h wait z",
                "a fork j b, b if j h, j join c, c if z h, h wait s, s stop"
            })
    void accepts(String sketch) {
        assertThat(problems(flow(sketch))).isEmpty();
    }

    @Test
    void knowsTheJoinAheadOfEachStep() {
        FlowDefinition flow = READER.read(
                flow("a fork j f c, f fork k b, b side k s, s wait z, k join j, c catch z j, j join z"), "f");
        FlowGraph graph = FlowGraph.of(flow);
        assertThat(flow.steps().keySet().stream()
                        .map(id -> id + ">" + graph.joinAhead(id).orElse("")))
                .containsExactly("a>", "f>j", "b>k", "s>", "k>j", "c>j", "j>", "z>");
    }

    @Test
    void checksTheLargestFlowsOnASmallStack() throws Exception {
        String nested = IntStream.range(1, 999)
                .mapToObj(i -> "f%d fork j%d f%d, j%d join j%d".formatted(i, i, i + 1, i, i - 1))
                .collect(Collectors.joining(", "));
        String chain = IntStream.range(0, 1_998)
                .mapToObj(i -> "s%d set s%d".formatted(i, i + 1))
                .collect(Collectors.joining(", "));
        FutureTask<List<List<Problem>>> check = new FutureTask<>(() -> List.of(
                problems(flow("a fork j0 f1, j0 join z, f999 wait j998, " + nested)),
                problems(flow("a set s0, s1998 set a, " + chain))));
        new Thread(null, check, "small-stack", 256 << 10).start();
        assertThat(check.get().get(0)).isEmpty();
        assertThat(check.get().get(1))
                .singleElement()
                .extracting(Problem::message)
                .asString()
                .contains("No step waits");
    }
}
