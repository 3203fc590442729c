package dev.sluice.server.observe;

import dev.sluice.server.http.Node;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Readiness;

/** Shows each source, and is itself always up: a broker's outage must not take every node's API away with it. */
@Readiness
@Singleton
final class SourceHealth implements HealthCheck {
    private final Node node;

    SourceHealth(Node node) {
        this.node = node;
    }

    @Override
    public HealthCheckResponse call() {
        HealthCheckResponseBuilder check = HealthCheckResponse.named("sources").up();
        node.sluice()
                .connectors()
                .sources()
                .forEach((name, status) -> check.withData(name, status.healthy() ? "UP" : "DOWN: " + status.detail()));
        return check.build();
    }
}
