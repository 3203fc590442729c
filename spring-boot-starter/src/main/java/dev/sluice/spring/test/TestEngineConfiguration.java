package dev.sluice.spring.test;

import dev.sluice.HistoryLevel;
import dev.sluice.Sluice;
import dev.sluice.spring.SluiceCustomizer;
import dev.sluice.testkit.ManualClock;
import dev.sluice.testkit.TestEngine;
import java.time.Duration;
import org.springframework.context.annotation.Bean;

/** It has no {@code @Configuration}, so that no scan of components finds it. */
final class TestEngineConfiguration {
    private final ManualClock clock = new ManualClock();

    @Bean
    SluiceCustomizer sluiceUnderTest() {
        return builder -> builder.clock(clock).historyLevel(HistoryLevel.FULL).shutdownTimeout(Duration.ofMillis(100));
    }

    @Bean
    TestEngine sluiceTestEngine(Sluice sluice) {
        return TestEngine.on(sluice, clock);
    }
}
