package dev.sluice.server.http;

import dev.sluice.SluiceException;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Has large requests take turns, since JSON in memory can be some tens of times the size of its text. */
@Singleton
final class BodyBudget {

    /** A body up to this size needs no share. */
    static final int SMALL_BYTES = 4_096;

    private static final int HEAP_PER_BYTE = 64;

    private static final long LONGEST_WAIT_SECONDS = 10;

    private final int budget = Math.clamp(Runtime.getRuntime().maxMemory() / HEAP_PER_BYTE, 1, Integer.MAX_VALUE);
    private final Semaphore left = new Semaphore(budget, true);

    /** Holds a share until the request has ended. One that may be larger than the budget runs alone. */
    void reserve(RoutingContext exchange, int maxBodyBytes) {
        String declared = exchange.request().getHeader(HttpHeaders.CONTENT_LENGTH);
        int share = (int) Math.min(declared != null ? Long.parseLong(declared) : maxBodyBytes, budget);
        try {
            if (!left.tryAcquire(share, LONGEST_WAIT_SECONDS, TimeUnit.SECONDS)) {
                throw new SluiceException(
                        SluiceException.Code.UNAVAILABLE, "This node is busy with other large requests");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SluiceException(SluiceException.Code.UNAVAILABLE, "The request was interrupted", e);
        }
        var unused = Gate.ending(exchange).thenRun(() -> left.release(share));
    }
}
