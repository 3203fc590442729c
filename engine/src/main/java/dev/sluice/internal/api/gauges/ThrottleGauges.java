package dev.sluice.internal.api.gauges;

import dev.sluice.Throttle;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.observe.Gauges;
import dev.sluice.internal.runtime.observe.Metric;
import dev.sluice.internal.state.throttle.Rate;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

record ThrottleGauges(Node node, Supplier<List<Throttle>> throttles) implements Gauges {
    private static final AttributeKey<String> THROTTLE = AttributeKey.stringKey("throttle");
    private static final Metric WAITING =
            Metric.level("sluice.throttle.waiting", "Tasks under a throttle that are due and have not begun");
    private static final Metric RUNNING =
            Metric.level("sluice.throttle.running", "Attempts under a throttle that are running or leased");
    private static final Metric LAG =
            Metric.seconds("sluice.throttle.lag", "How long the oldest task under a throttle has waited");
    private static final Metric RATE =
            Metric.level("sluice.throttle.rate_limit", "The attempts that a throttle lets begin, by the second");
    private static final Metric CONCURRENT =
            Metric.level("sluice.throttle.concurrent_limit", "The attempts that a throttle lets run at once");

    @Override
    public List<Metric> metrics() {
        return List.of(WAITING, RUNNING, LAG, RATE, CONCURRENT);
    }

    @Override
    public void read(Reading reading) {
        throttles.get().forEach(throttle -> read(throttle, reading));
    }

    private void read(Throttle throttle, Reading reading) {
        Attributes named = Attributes.of(THROTTLE, throttle.name());
        long now = node.now();
        long oldest = throttle.queues().stream()
                .mapToLong(queue -> queue.since().toEpochMilli())
                .min()
                .orElse(now);
        reading.record(WAITING, (double) throttle.waiting(), named);
        reading.record(RUNNING, throttle.running(), named);
        reading.record(LAG, (now - oldest) / 1e3, named);
        Optional.ofNullable(throttle.rate())
                .map(Rate::parse)
                .ifPresent(limit -> reading.record(RATE, limit.count() * 1e3 / limit.periodMillis(), named));
        Optional.ofNullable(throttle.concurrent()).ifPresent(limit -> reading.record(CONCURRENT, limit, named));
    }
}
