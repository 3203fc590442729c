package dev.sluice.server.http;

import dev.sluice.Sluice;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.runtime.support.Room;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;

/** Keeps room for a large answer until it has been sent, and cuts off a caller that does not take it. */
@Singleton
public final class AnswerRoom {
    private static final String HOLD = "sluice.hold";
    private static final Duration TIME_TO_READ = Duration.ofSeconds(60);

    /** The engine, with this request's answers covered. */
    static Sluice within(RoutingContext exchange, Sluice sluice) {
        Internals engine = Internals.of(sluice);
        Room.Hold hold = exchange.get(HOLD);
        if (hold == null) {
            hold = engine.node().rooms.answers.hold();
            exchange.put(HOLD, hold);
            var unused = Gate.ending(exchange).thenRun(hold::close);
        }
        return engine.answeringWithin(hold);
    }

    @ServerResponseFilter
    public void limitTimeToRead(RoutingContext exchange) {
        Room.Hold hold = exchange.get(HOLD);
        if (hold != null && !hold.isEmpty()) {
            long timer = exchange.vertx()
                    .setTimer(
                            TIME_TO_READ.toMillis(),
                            late -> exchange.request().connection().close());
            var unused = Gate.ending(exchange).thenRun(() -> exchange.vertx().cancelTimer(timer));
        }
    }
}
