package dev.sluice.server.serve;

import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporterBuilder;
import io.opentelemetry.exporter.zipkin.ZipkinSpanExporter;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SdkTracerProviderBuilder;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import zipkin2.reporter.BytesMessageSender;
import zipkin2.reporter.urlconnection.URLConnectionSender;

/** Sets up the export of traces that the settings ask for. */
final class TracingSettings {
    /** A Start or a rollout ends many steps at once. Past this, spans are dropped rather than steps delayed. */
    private static final int MOST_QUEUED_SPANS = 32_768;

    private TracingSettings() {}

    /** Gives none if traces have nowhere to go. */
    static Optional<SdkTracerProvider> read(Settings settings) {
        Sampler sampler =
                settings.get(Setting.TRACING_SAMPLE, TracingSettings::share).orElse(Sampler.alwaysOn());
        String service = settings.get(Setting.TRACING_SERVICE, text -> text).orElse("sluice");
        List<SpanExporter> exporters = new ArrayList<>();
        settings.get(Setting.TRACING_OTLP, url -> endpoint(url, "/v1/traces"))
                .ifPresent(url -> exporters.add(otlp(url, settings)));
        settings.forEach(Setting.TRACING_ZIPKIN, url -> exporters.add(zipkin(endpoint(url, "/api/v2/spans"))));
        if (exporters.isEmpty()) {
            return Optional.empty();
        }
        SdkTracerProviderBuilder provider = SdkTracerProvider.builder()
                .setSampler(Sampler.parentBased(sampler))
                .addResource(Resource.create(Attributes.of(AttributeKey.stringKey("service.name"), service)));
        for (SpanExporter exporter : exporters) {
            provider.addSpanProcessor(BatchSpanProcessor.builder(exporter)
                    .setScheduleDelay(Duration.ofSeconds(1))
                    .setMaxQueueSize(MOST_QUEUED_SPANS)
                    .build());
        }
        return Optional.of(provider.build());
    }

    private static SpanExporter otlp(String url, Settings settings) {
        OtlpHttpSpanExporterBuilder exporter = OtlpHttpSpanExporter.builder().setEndpoint(url);
        settings.forEachHeader(Setting.TRACING_HEADERS, exporter::addHeader);
        return exporter.build();
    }

    private static SpanExporter zipkin(String url) {
        BytesMessageSender sender = URLConnectionSender.newBuilder()
                .endpoint(url)
                .readTimeout(10_000)
                .build();
        return ZipkinSpanExporter.builder().setSender(sender).build();
    }

    private static Sampler share(String text) {
        if (!text.matches("0|1|1\\.0+|0?\\.\\d+")) {
            throw new IllegalArgumentException("expected a share from 0 to 1, such as 0.1");
        }
        return Sampler.traceIdRatioBased(Double.parseDouble(text));
    }

    /** A URL without a path gets the protocol's usual one. */
    private static String endpoint(String url, String usualPath) {
        String expected = "expected a URL such as http://host:port, with no user or password in it";
        try {
            URI uri = new URI(url);
            if (uri.getHost() == null || uri.getUserInfo() != null || !url.matches("https?://.*")) {
                throw new IllegalArgumentException(expected);
            }
            return uri.getPath().length() > 1 ? url : uri.resolve(usualPath).toString();
        } catch (URISyntaxException repeatsTheUrl) {
            throw new IllegalArgumentException(expected);
        }
    }
}
