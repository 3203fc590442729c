package dev.sluice.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.Events;
import dev.sluice.Fetch;
import dev.sluice.FetchedTask;
import dev.sluice.Sluice;
import dev.sluice.Source;
import dev.sluice.ThrottleLimit;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** It leaves its scrape in target/scrape.txt, which monitoring/tests/check.py compares with the server's. */
@Timeout(120)
class MetricsTest {
    private static final class Shop implements Source {
        @Override
        public void start(String name, Events events) {}

        @Override
        public Source.Status status() {
            return new Source.Status(true, "Listening", 7, 2);
        }

        @Override
        public void close() {}
    }

    @Test
    void micrometerGetsAllOfTheNodesMetrics() {
        SluiceCustomizer connectors = builder -> builder.source("shop", new Shop())
                .sink("audit", events -> {})
                .throttle("payments", ThrottleLimit.ofRate("10/s").andConcurrent(5));
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(SluiceAutoConfiguration.class))
                .withBean(SluiceCustomizer.class, () -> connectors)
                .withPropertyValues("sluice.store=memory:", "sluice.flows=file:../monitoring/tests/watched.yaml")
                .run(context -> {
                    Sluice sluice = context.getBean(Sluice.class);
                    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
                    // Gauges are read as it is bound, and counts begin then.
                    work(sluice);
                    context.getBean(MeterBinder.class).bindTo(registry);
                    work(sluice);
                    sluice.incidents()
                            .retry(sluice.incidents().query().list().getFirst().id());
                    while (!registry.scrape().contains("sluice_sink_delivered_total")) {
                        Thread.sleep(10);
                    }

                    assertThat(registry.scrape())
                            .contains(
                                    "sluice_flow_incidents{flow=\"watched\"} 1.0",
                                    "sluice_incidents_opened_total{flow=\"watched\",step=\"work\"} 1.0",
                                    "sluice_source_dead_lettered_total{source=\"shop\"} 2.0",
                                    "sluice_commit_duration_seconds_bucket{le=\"300.0\"}");
                    Files.writeString(Path.of("target/scrape.txt"), registry.scrape());
                });
    }

    /** Leaves one instance completed, one with an incident, and one that waits for a worker. */
    private static void work(Sluice sluice) throws InterruptedException {
        sluice.events().send(Event.of("unheard"));
        Fetch fetch = Fetch.of("w", "watched").waitUpTo(Duration.ofMinutes(1));
        sluice.instances().start("watched", Map.of());
        FetchedTask task = sluice.tasks().fetch(fetch).getFirst();
        sluice.tasks().complete(task.id(), task.token(), Map.of());
        sluice.instances().start("watched", Map.of());
        task = sluice.tasks().fetch(fetch).getFirst();
        sluice.tasks().fail(task.id(), task.token(), "It did not work");
        String waiting = sluice.instances().start("watched", Map.of()).id();
        while (sluice.tasks().query().instance(waiting).count() == 0) {
            Thread.sleep(10);
        }
    }
}
