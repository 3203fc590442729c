package dev.sluice.spring;

import dev.sluice.Sluice;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.runtime.observe.Gauges;
import dev.sluice.internal.runtime.observe.Meters;
import dev.sluice.internal.runtime.observe.Metric;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.opentelemetry.api.common.Attributes;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;
import java.util.function.ToDoubleFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Reports a node's metrics through Micrometer. Gauges are read on a timer, so that a scrape never waits for the store. */
final class MicrometerMeters implements Meters {
    private static final Logger LOG = LoggerFactory.getLogger(MicrometerMeters.class);
    private static final long REFRESH_SECONDS = 15;

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterBinder.class)
    static final class Configured {

        @Bean
        MeterBinder sluiceGauges(Sluice sluice) {
            return registry -> {
                // An application may have a bean of its own in the engine's place, as a mock.
                if (sluice instanceof Internals engine) {
                    engine.node().telemetry.instruments.reportTo(new MicrometerMeters(registry));
                }
            };
        }
    }

    private record Series(Metric metric, Attributes labels) {}

    private final MeterRegistry registry;

    private MicrometerMeters(MeterRegistry registry) {
        this.registry = registry;
    }

    @Override
    public Recorder recorder(Metric metric) {
        Map<Attributes, DoubleConsumer> byLabels = new ConcurrentHashMap<>();
        return (value, labels) -> byLabels.computeIfAbsent(labels, first -> register(metric, tagsOf(first)))
                .accept(value);
    }

    @Override
    public Runnable observe(Gauges gauges) {
        Observation observation = new Observation(gauges);
        observation.refresh();
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
                Thread.ofVirtual().name("sluice-gauges").factory());
        var unused =
                timer.scheduleWithFixedDelay(observation::refresh, REFRESH_SECONDS, REFRESH_SECONDS, TimeUnit.SECONDS);
        return timer::shutdown;
    }

    private DoubleConsumer register(Metric metric, Tags tags) {
        if (metric.kind() == Metric.Kind.COUNT) {
            return Counter.builder(metric.name())
                    .description(metric.description())
                    .tags(tags)
                    .register(registry)::increment;
        }
        Timer timer = Timer.builder(metric.name())
                .description(metric.description())
                .tags(tags)
                .serviceLevelObjectives(
                        Metric.BUCKETS.stream().map(MicrometerMeters::duration).toArray(Duration[]::new))
                .register(registry);
        return seconds -> timer.record(duration(seconds));
    }

    private static Duration duration(double seconds) {
        return Duration.ofNanos(Math.round(seconds * 1e9));
    }

    private static Tags tagsOf(Attributes labels) {
        return labels.asMap().entrySet().stream()
                .map(label -> Tags.of(label.getKey().getKey(), label.getValue().toString()))
                .reduce(Tags.empty(), Tags::and);
    }

    /** The series that some gauges had at their last reading. */
    private final class Observation {
        private final Gauges gauges;
        private final Map<Series, Meter> meters = new HashMap<>();
        private volatile Map<Series, Double> values = Map.of();

        Observation(Gauges gauges) {
            this.gauges = gauges;
        }

        void refresh() {
            Map<Series, Double> read = new HashMap<>();
            try {
                gauges.read((metric, value, labels) -> read.put(new Series(metric, labels), value));
            } catch (RuntimeException e) {
                // It would otherwise end the timer.
                LOG.warn("Some metrics could not be read", e);
            }
            Set.copyOf(meters.keySet()).stream()
                    .filter(series -> !read.containsKey(series))
                    .forEach(gone -> registry.remove(Objects.requireNonNull(meters.remove(gone))));
            values = read;
            read.keySet().forEach(series -> meters.computeIfAbsent(series, this::show));
        }

        private Meter show(Series series) {
            Metric metric = series.metric();
            ToDoubleFunction<Observation> value = last -> last.values.getOrDefault(series, Double.NaN);
            return metric.kind() == Metric.Kind.COUNT
                    ? FunctionCounter.builder(metric.name(), this, value)
                            .description(metric.description())
                            .tags(tagsOf(series.labels()))
                            .register(registry)
                    : Gauge.builder(metric.name(), this, value)
                            .description(metric.description())
                            .baseUnit(metric.kind() == Metric.Kind.SECONDS ? "seconds" : null)
                            .tags(tagsOf(series.labels()))
                            .register(registry);
        }
    }
}
