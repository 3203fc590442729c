package dev.sluice.server.http;

import dev.sluice.Limits;
import dev.sluice.Sluice;
import dev.sluice.Source;
import dev.sluice.server.access.OidcSettings;
import dev.sluice.server.access.Tokens;
import dev.sluice.server.observe.Observability;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * What {@code sluice serve} has prepared for the routes.
 *
 * @param maxBodyBytes the size past which a request is refused unread
 */
public record Node(
        Sluice sluice,
        InetAddress address,
        String hostName,
        boolean hasTls,
        Tokens tokens,
        Optional<OidcSettings> provider,
        Limits limits,
        int maxBodyBytes,
        int maxOpenRequests,
        Duration shutdownTimeout,
        Map<String, Source> sources,
        Observability observability,
        Runnable closeDaprPorts) {
    // Quarkus makes its own beans and takes no objects from the main method, so they meet here.
    private static final AtomicReference<@Nullable Node> SERVED = new AtomicReference<>();

    public static void serve(Node node) {
        SERVED.set(node);
    }

    static Node served() {
        return Objects.requireNonNull(SERVED.get(), "The server is started by `sluice serve`");
    }
}
