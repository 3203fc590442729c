package dev.sluice.spring;

import dev.sluice.Flow;
import dev.sluice.FlowMetrics;
import dev.sluice.Sluice;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The counts of flows and sinks, for Micrometer. They are read on a timer, so that a scrape never waits for the store. */
final class FlowGauges implements MeterBinder, AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(FlowGauges.class);
    private static final long REFRESH_SECONDS = 15;

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterBinder.class)
    static final class Configured {

        @Bean
        FlowGauges sluiceGauges(Sluice sluice) {
            return new FlowGauges(sluice);
        }
    }

    private record Gauges(MultiGauge instances, MultiGauge incidents, MultiGauge stopped, MultiGauge pending) {}

    private final Sluice sluice;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofVirtual().name("sluice-gauges").factory());

    FlowGauges(Sluice sluice) {
        this.sluice = sluice;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Gauges gauges = new Gauges(
                MultiGauge.builder("sluice.flow.instances")
                        .description("Instances by state")
                        .register(registry),
                MultiGauge.builder("sluice.flow.incidents")
                        .description("Open incidents")
                        .register(registry),
                MultiGauge.builder("sluice.flow.stopped")
                        .description("1 while the flow is stopped")
                        .register(registry),
                MultiGauge.builder("sluice.sink.pending")
                        .description("Events that a sink has yet to get")
                        .register(registry));
        refresh(gauges);
        var unused =
                timer.scheduleWithFixedDelay(() -> refresh(gauges), REFRESH_SECONDS, REFRESH_SECONDS, TimeUnit.SECONDS);
    }

    @Override
    public void close() {
        timer.shutdown();
    }

    private void refresh(Gauges gauges) {
        List<MultiGauge.Row<?>> instances = new ArrayList<>();
        List<MultiGauge.Row<?>> incidents = new ArrayList<>();
        List<MultiGauge.Row<?>> stopped = new ArrayList<>();
        List<MultiGauge.Row<?>> pending = new ArrayList<>();
        try {
            for (Flow flow : sluice.flows().list()) {
                FlowMetrics counts = sluice.flows().metrics(flow.key());
                Tags tags = Tags.of("flow", flow.key());
                Map.of(
                                "active",
                                counts.active(),
                                "completed",
                                counts.completed(),
                                "cancelled",
                                counts.cancelled(),
                                "failed",
                                counts.failed())
                        .forEach((state, count) -> instances.add(MultiGauge.Row.of(tags.and("state", state), count)));
                incidents.add(MultiGauge.Row.of(tags, counts.openIncidents()));
                stopped.add(MultiGauge.Row.of(tags, flow.state() == Flow.State.STOPPED ? 1 : 0));
            }
            sluice.connectors()
                    .sinks()
                    .forEach((name, sink) -> pending.add(MultiGauge.Row.of(Tags.of("sink", name), sink.pending())));
        } catch (RuntimeException e) {
            LOG.debug("The gauges keep their values until they can be read again", e);
            return;
        }
        gauges.instances().register(instances, true);
        gauges.incidents().register(incidents, true);
        gauges.stopped().register(stopped, true);
        gauges.pending().register(pending, true);
    }
}
