package dev.sluice.server.serve;

import dev.sluice.server.http.Node;
import io.netty.util.NetUtil;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.vertx.http.HttpServer;
import jakarta.inject.Singleton;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs once the routes answer: begins the node's work, and prints the one line of standard output. */
@Singleton
public final class Listening implements QuarkusApplication {
    private static final Logger LOG = LoggerFactory.getLogger(Listening.class);

    private final Node node;
    private final HttpServer http;

    Listening(Node node, HttpServer http) {
        this.node = node;
        this.http = http;
    }

    @Override
    public int run(String... arguments) {
        if (!node.address().isLoopbackAddress() && !node.hasTls()) {
            LOG.warn("The server is beyond loopback without TLS: unless a proxy adds that, tokens travel in the clear");
        }
        // Only now, since a backlog would take the processors from the server while it boots.
        node.sluice().start();
        System.out.println("Sluice is listening on " + (node.hasTls() ? "https://" : "http://")
                + NetUtil.toSocketAddressString(
                        node.hostName(), node.hasTls() ? http.getSecurePort() : http.getPort()));
        Quarkus.waitForExit();
        return 0;
    }
}
