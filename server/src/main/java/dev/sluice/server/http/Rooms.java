package dev.sluice.server.http;

import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Bounds the requests that are open, in such a way that no kind of them can keep out another that matters more. */
@Singleton
final class Rooms {
    enum Room {
        ORDINARY,
        /** Long polls and streams, which stay for long and do little. */
        WAITING,
        /** Requests that wait for an instance to end. They are apart from long polls, whose workers they may be waiting for. */
        AWAITING,
        /** What ends or halts work, and what shows that it should. */
        URGENT
    }

    /** Places that only one urgent route can have, once the ordinary ones are taken. */
    private record Reserve(Pattern route, Semaphore places) {}

    private static final int RESERVED_PLACES = 32;
    private static final Pattern WAITING_ROUTES = route("POST /api/v1/tasks/fetch|GET /api/v1/flows/*/stream");

    private static final Pattern AWAITING_ROUTES = route("POST /api/v1/flows/*/instances|GET /api/v1/instances/*");

    private final List<Reserve> reserves = Stream.of(
                    "POST /api/v1/flows/*/stop",
                    "POST /api/v1/instances/*/(cancel|pause)",
                    "POST /api/v1/tasks/*/fail",
                    "POST /api/v1/tasks/*/(complete|extend)",
                    "POST /api/v1/tasks/exchange",
                    "DELETE /api/v1/tokens/*",
                    "GET /q/metrics")
            .map(route -> new Reserve(route(route), new Semaphore(RESERVED_PLACES)))
            .toList();
    private final int limit;
    private final Semaphore ordinary;
    private final Semaphore waiting;
    private final Semaphore awaiting;

    Rooms(Node node) {
        limit = node.maxOpenRequests();
        ordinary = new Semaphore(limit);
        waiting = new Semaphore(limit);
        awaiting = new Semaphore(limit);
    }

    static Room of(RoutingContext exchange) {
        return exchange.get(Room.class.getName());
    }

    /** Holds a place until the request has ended, or gives the reason why there is none. */
    Optional<String> enter(RoutingContext exchange) {
        String route = exchange.request().method() + " " + exchange.normalizedPath();
        if (WAITING_ROUTES.matcher(route).matches()) {
            exchange.put(Room.class.getName(), Room.WAITING);
            return take(waiting, exchange) ? Optional.empty() : full("long polls and streams");
        }
        if (exchange.request().query() != null
                && AWAITING_ROUTES.matcher(route).matches()
                && exchange.request().getParam("wait") != null) {
            exchange.put(Room.class.getName(), Room.AWAITING);
            return take(awaiting, exchange) ? Optional.empty() : full("waits for instances");
        }
        Optional<Reserve> reserve = reserves.stream()
                .filter(urgent -> urgent.route().matcher(route).matches())
                .findFirst();
        exchange.put(Room.class.getName(), reserve.isPresent() ? Room.URGENT : Room.ORDINARY);
        return take(ordinary, exchange)
                        || (reserve.isPresent() && take(reserve.get().places(), exchange))
                ? Optional.empty()
                : full("requests");
    }

    private Optional<String> full(String what) {
        return Optional.of("This node has " + limit + " " + what + " open, the limit openRequests");
    }

    private static boolean take(Semaphore places, RoutingContext exchange) {
        boolean taken = places.tryAcquire();
        if (taken) {
            var unused = Gate.ending(exchange).thenRun(places::release);
        }
        return taken;
    }

    private static Pattern route(String pattern) {
        return Pattern.compile("(" + pattern.replace("*", "[^/]+") + ")/?");
    }
}
