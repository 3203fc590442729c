package dev.sluice.server.observe;

import dev.sluice.internal.flow.Reach;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.metrics.MeterProvider;
import io.opentelemetry.api.trace.TracerProvider;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.exporter.prometheus.PrometheusMetricReader;
import io.opentelemetry.sdk.metrics.SdkMeterProvider;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The engine's OpenTelemetry. It is made here and not by Quarkus, since the engine starts first. */
public final class Observability implements OpenTelemetry, AutoCloseable {
    /** A quote within a value is escaped, so no other label can pose as this one. */
    private static final Pattern FLOW_LABEL = Pattern.compile("[{,]flow=\"([^\",}]+)\"");

    private final Optional<SdkTracerProvider> traces;
    private final SdkMeterProvider meters;
    private final PrometheusRegistry registry = new PrometheusRegistry();

    public Observability(Optional<SdkTracerProvider> traces) {
        this.traces = traces;
        PrometheusMetricReader reader = new PrometheusMetricReader(null);
        meters = SdkMeterProvider.builder().registerMetricReader(reader).build();
        registry.register(reader);
        JvmMetrics.builder().register(registry);
    }

    @Override
    public TracerProvider getTracerProvider() {
        return traces.isPresent() ? traces.get() : TracerProvider.noop();
    }

    @Override
    public MeterProvider getMeterProvider() {
        return meters;
    }

    @Override
    public ContextPropagators getPropagators() {
        return ContextPropagators.noop();
    }

    /** A confined caller gets only the series of its flows. */
    byte[] prometheusText(Reach callers) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, registry.scrape());
        return !callers.isConfined()
                ? text.toByteArray()
                : text.toString(StandardCharsets.UTF_8)
                        .lines()
                        .filter(line -> line.startsWith("#")
                                || FLOW_LABEL.matcher(line).results().anyMatch(label -> callers.covers(label.group(1))))
                        .collect(Collectors.joining("\n", "", "\n"))
                        .getBytes(StandardCharsets.UTF_8);
    }

    /** Sends the spans that are still queued. */
    @Override
    public void close() {
        traces.ifPresent(SdkTracerProvider::close);
    }
}
