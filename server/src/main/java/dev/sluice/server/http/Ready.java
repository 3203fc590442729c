package dev.sluice.server.http;

import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** The node is ready while it can commit. It stays live otherwise, since a restart would not bring the store back. */
@Readiness
@Singleton
final class Ready implements HealthCheck {
    private final Node node;

    Ready(Node node) {
        this.node = node;
    }

    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("store")
                .status(node.sluice().isReady())
                .build();
    }
}
