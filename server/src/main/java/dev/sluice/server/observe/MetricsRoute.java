package dev.sluice.server.observe;

import dev.sluice.server.access.Access;
import dev.sluice.server.access.Role;
import dev.sluice.server.http.Node;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.Objects;

/** Serves {@code /q/metrics}. */
@Singleton
final class MetricsRoute {
    private final Node node;

    MetricsRoute(Node node) {
        this.node = node;
    }

    void install(@Observes Router router) {
        // The lag of sinks is read from the store.
        router.get("/q/metrics").blockingHandler(this::answer, false);
    }

    private void answer(RoutingContext exchange) {
        try {
            Buffer text = Buffer.buffer(node.observability()
                    .prometheusText(Objects.requireNonNull(exchange.<Access>get(Access.class.getName()))
                            .reachAs(Role.VIEWER)));
            exchange.response()
                    .putHeader(HttpHeaders.CONTENT_TYPE, PrometheusTextFormatWriter.CONTENT_TYPE)
                    .end(text);
        } catch (IOException e) {
            exchange.fail(e);
        }
    }
}
