package dev.sluice.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.sluice.Limits;
import dev.sluice.internal.json.Json;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ExpressionCostTest {
    private static final int MEBIBYTE = 1 << 20;
    private static final String BACKTRACKING = "matches(\"" + "a".repeat(60) + "!\", \"^(.*a){20}$\")";
    private static final Limits PATIENT = Limits.defaults()
            .with(Limits.Name.EXPRESSION_MILLIS, 100_000)
            .with(Limits.Name.EXPRESSION_STEPS, 2_000_000);

    /** Variables as an instance has them: as text. */
    private record Stored(Map<String, String> texts, Limits limits, Runnable onNow) implements Scope {
        Stored(Map<String, String> texts, Limits limits) {
            this(texts, limits, () -> {});
        }

        @Override
        public Object variable(String name) {
            return null;
        }

        @Override
        public String variableJson(String name) {
            return texts.get(name);
        }

        @Override
        public Set<String> variableNames() {
            return texts.keySet();
        }

        @Override
        public Instant now() {
            onNow.run();
            return Instant.EPOCH;
        }

        @Override
        public ZoneId zone() {
            return ZoneOffset.UTC;
        }

        /** The value, or why there is none. */
        String outcome(String expression) {
            try {
                return String.valueOf(FixedScope.value("=" + expression).evaluate(this));
            } catch (ExpressionException e) {
                return e.reason();
            }
        }
    }

    private static Map<String, String> large() {
        return Map.of(
                "a", Json.write("a".repeat(MEBIBYTE - 2)),
                "maps", "[" + "{},".repeat(MEBIBYTE / 3 - 2) + "{}]",
                "json", Json.write("[" + "[],".repeat(MEBIBYTE / 3 - 2) + "[]]"));
    }

    static Stream<String> endless() {
        return Stream.of(
                BACKTRACKING,
                "matches(\"\", \"" + "(|)".repeat(60) + "(?!)\")",
                "matches(\"\", \"" + "^?".repeat(60) + "(?!)\")",
                "matches(\"\", \"((){2000000000}){2000000000}{2000000000}\")",
                "matches(\"\", substring(a, 1, 400000))",
                "contains(a, substring(a, 500000) + \"b\")",
                "{f: function(n) if n = 0 then 1 else f(n - 1) + f(n - 1), r: f(99)}.r",
                "{l: for i in 1..60 return [partial, partial], r: l[-1] = l[-1]}.r",
                "some i in 1..999999 satisfies a != a",
                "some i in 1..999999 satisfies modulo(1e980, 7e-980) = 1");
    }

    @ParameterizedTest
    @MethodSource("endless")
    void workIsCounted(String expression) {
        assertThat(new Stored(large(), PATIENT).outcome(expression)).contains("EXPRESSION_STEPS");
    }

    @Test
    void timeIsABackstop() {
        Limits hurried =
                PATIENT.with(Limits.Name.EXPRESSION_MILLIS, 20).with(Limits.Name.EXPRESSION_STEPS, Integer.MAX_VALUE);
        assertThat(new Stored(Map.of(), hurried).outcome(BACKTRACKING)).contains("EXPRESSION_MILLIS");
    }

    @Test
    void raisingTheTimeRaisesTheWorkWithIt() {
        Limits longer = Limits.defaults().with(Limits.Name.EXPRESSION_MILLIS, 4_000);
        assertThat(longer.get(Limits.Name.EXPRESSION_STEPS)).isEqualTo(100_000_000);
        assertThat(longer.with(Limits.Name.EXPRESSION_STEPS, 7).get(Limits.Name.EXPRESSION_STEPS))
                .isEqualTo(7);
    }

    @Test
    void timeSpentWithoutAProcessorDoesNotCount() {
        Stored paused = new Stored(
                Map.of(),
                PATIENT.with(Limits.Name.EXPRESSION_MILLIS, 400),
                () -> LockSupport.parkNanos(Duration.ofMillis(500).toNanos()));
        assertThat(paused.outcome("count(for i in 1..20000 return i) + now().year + count(for i in 1..9000 return i)"))
                .isEqualTo("30970");
    }

    @Test
    void garbageIsNotHeldAgainstALoop() {
        Stored small = new Stored(Map.of(), PATIENT.with(Limits.Name.EXPRESSION_MEMORY_BYTES, 2 * MEBIBYTE));
        assertThat(small.outcome("count(for i in 1..2000 return [for j in 1..100 return {n: j}][1][1])"))
                .isEqualTo("2000");
        assertThat(small.outcome("count(for i in 1..2000 return for j in 1..100 return {n: j})"))
                .contains("EXPRESSION_MEMORY_BYTES");
    }

    @Test
    void theExpressionsOfOneValueShareTheirMemory() {
        ArrayNode many = JsonNodeFactory.instance.arrayNode();
        IntStream.range(0, 100).forEach(i -> many.add("= a + \"b\""));
        assertThatThrownBy(() -> Values.of(many).evaluate(new Stored(large(), Limits.defaults())))
                .hasMessageContaining("EXPRESSION_MEMORY_BYTES");
    }

    /** The costly ones are held where they run, so the others can finish only if they never wait for them. */
    @Test
    void costlyExpressionsKeepNoOtherWaiting() throws Exception {
        CountDownLatch begun = new CountDownLatch(1);
        AtomicBoolean released = new AtomicBoolean();
        Stored stuck = new Stored(Map.of(), PATIENT, () -> {
            begun.countDown();
            // As a computation does, this keeps its carrier thread. A wait would give it up.
            while (!released.get()) {
                Thread.onSpinWait();
            }
        });
        Stored healthy = new Stored(Map.of(), PATIENT);
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            try {
                for (int i = 0; i < 60; i++) {
                    threads.execute(() -> stuck.outcome("count(for i in 1..30000 return i) + now().year"));
                }
                begun.await();
                assertThat(threads.submit(() -> healthy.outcome("1 + 1")).get()).isEqualTo("2");
                assertThat(threads.submit(() -> healthy.outcome("sum(for i in 1..30000 return 1)"))
                                .get())
                        .isEqualTo("30000");
            } finally {
                released.set(true);
            }
        }
    }

    @Test
    void manyAtOnceFitInASmallHeap() throws Exception {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx128m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Crowd.class.getName())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        assertThat(output.lines().filter(line -> line.contains("EXPRESSION_MEMORY_BYTES")))
                .as(output)
                .hasSize(12);
        assertThat(output.lines().filter("349524"::equals)).hasSize(3);
    }

    /** Each of these alone takes a good part of the heap. */
    static final class Crowd {
        public static void main(String[] arguments) {
            Stored scope = new Stored(large(), Limits.defaults().with(Limits.Name.EXPRESSION_MILLIS, 100_000));
            try (ExecutorService threads =
                    Executors.newThreadPerTaskExecutor(Thread.ofPlatform().factory())) {
                for (int i = 0; i < 3; i++) {
                    Stream.of(
                                    "count(maps)",
                                    "count(split(a + a + a, \"\"))",
                                    "count(for i in 1..99 return from json(json))",
                                    "count(for i in 1..999 return a + \"€\")",
                                    "count(for i in 1..999999 return {a: i, b: [i * 1.5]})")
                            .forEach(
                                    expression -> threads.execute(() -> System.out.println(scope.outcome(expression))));
                }
            }
        }

        private Crowd() {}
    }
}
