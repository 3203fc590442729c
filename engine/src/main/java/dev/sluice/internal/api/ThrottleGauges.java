package dev.sluice.internal.api;

import dev.sluice.SluiceException;
import dev.sluice.Throttle;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.state.throttle.Rate;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.metrics.ObservableDoubleMeasurement;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The metrics of throttles. They are of the whole store, so every node gives the same. */
final class ThrottleGauges {
    private static final Logger LOG = LoggerFactory.getLogger(ThrottleGauges.class);
    private static final AttributeKey<String> THROTTLE = AttributeKey.stringKey("throttle");

    private final Caller caller;
    private final ObservableDoubleMeasurement waiting;
    private final ObservableDoubleMeasurement running;
    private final ObservableDoubleMeasurement lag;
    private final ObservableDoubleMeasurement rate;
    private final ObservableDoubleMeasurement concurrent;

    private ThrottleGauges(Caller caller) {
        this.caller = caller;
        waiting = gauge("waiting", "", "Tasks under a throttle that are due and have not begun");
        running = gauge("running", "", "Attempts under a throttle that are running or leased");
        lag = gauge("lag", "s", "How long the oldest task under a throttle has waited");
        rate = gauge("rate_limit", "", "The attempts that a throttle lets begin, by the second");
        concurrent = gauge("concurrent_limit", "", "The attempts that a throttle lets run at once");
    }

    /** Gives what ends the reporting. */
    static Runnable observe(Caller caller) {
        ThrottleGauges gauges = new ThrottleGauges(caller);
        return caller.node()
                        .telemetry
                        .meter
                        .batchCallback(
                                gauges::record,
                                gauges.waiting,
                                gauges.running,
                                gauges.lag,
                                gauges.rate,
                                gauges.concurrent)::close;
    }

    private ObservableDoubleMeasurement gauge(String name, String unit, String description) {
        Meter meter = caller.node().telemetry.meter;
        return meter.gaugeBuilder("sluice.throttle." + name)
                .setUnit(unit)
                .setDescription(description)
                .buildObserver();
    }

    private void record() {
        try {
            ThrottlesApi throttles = new ThrottlesApi(caller);
            if (throttles.isAnyKnown()) {
                throttles.list().forEach(this::record);
            }
        } catch (SluiceException e) {
            LOG.debug("The throttles could not be read for their metrics", e);
        }
    }

    private void record(Throttle throttle) {
        Attributes named = Attributes.of(THROTTLE, throttle.name());
        long now = caller.node().now();
        long oldest = throttle.queues().stream()
                .mapToLong(queue -> queue.since().toEpochMilli())
                .min()
                .orElse(now);
        waiting.record((double) throttle.waiting(), named);
        running.record(throttle.running(), named);
        lag.record((now - oldest) / 1e3, named);
        Optional.ofNullable(throttle.rate())
                .map(Rate::parse)
                .ifPresent(limit -> rate.record(limit.count() * 1e3 / limit.periodMillis(), named));
        Optional.ofNullable(throttle.concurrent()).ifPresent(limit -> concurrent.record(limit, named));
    }
}
