package dev.sluice.kikwi;

import dev.sluice.Handler;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;

/** The base of tests that run imported flows. */
abstract class OnBench {
    static final Duration HOUR = Duration.ofHours(1);
    static final Duration DAY = Duration.ofDays(1);
    static final Map<String, Object> NONE = Map.of();

    Bench bench;

    void load(String... samples) {
        Samples.assumePresent();
        bench = new Bench(Arrays.stream(samples).map(Samples::file).toList());
    }

    void sketch(String nodes) {
        bench = new Bench(List.of(Sketch.file(nodes)));
    }

    static Handler throwing(RuntimeException failure) {
        return task -> {
            throw failure;
        };
    }

    @AfterEach
    void stop() {
        if (bench != null) {
            bench.close();
        }
    }
}
