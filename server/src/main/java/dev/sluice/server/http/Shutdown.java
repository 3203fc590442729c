package dev.sluice.server.http;

import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.runtime.ShutdownEvent;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stops in order: refuses new requests, lets those under way finish, and then closes the engine. */
@Singleton
public final class Shutdown {
    private static final Logger LOG = LoggerFactory.getLogger(Shutdown.class);

    private final Node node;
    private final AtomicInteger underWay = new AtomicInteger();
    private final CountDownLatch begun = new CountDownLatch(1);
    private final CountDownLatch drained = new CountDownLatch(1);

    Shutdown(Node node) {
        this.node = node;
    }

    /** Tells long polls and streams to end. */
    public boolean hasBegun() {
        return begun.getCount() == 0;
    }

    void admit(RoutingContext exchange) {
        underWay.incrementAndGet();
        exchange.addEndHandler(ended -> leave());
    }

    private void leave() {
        if (underWay.decrementAndGet() == 0 && hasBegun()) {
            drained.countDown();
        }
    }

    void drain(@Observes ShutdownDelayInitiatedEvent event) throws InterruptedException {
        LOG.info("Shutting down");
        begun.countDown();
        if (underWay.get() > 0 && !drained.await(node.shutdownTimeout().toMillis(), TimeUnit.MILLISECONDS)) {
            LOG.warn("{} requests did not finish within the shutdown timeout, and are cut off", underWay.get());
        }
    }

    void close(@Observes ShutdownEvent event) {
        node.closeDaprPorts().run();
        node.sluice().close();
        node.observability().close();
    }
}
