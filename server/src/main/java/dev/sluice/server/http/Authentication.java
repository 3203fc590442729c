package dev.sluice.server.http;

import dev.sluice.SluiceException;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.server.access.Access;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns away every request without a good token, whatever its address, except for the few that hold no data. */
@Singleton
final class Authentication {

    static final String NEEDS_TOKEN =
            "This server needs a token, as 'Authorization: Bearer TOKEN'. One that was given is not known";

    private static final String RECHECK = "sluice.recheck";
    private static final Pattern PUBLIC = Pattern.compile("/assets/[\\w.-]+|/licences\\.md|" + Gate.HEALTH);

    private final Node node;

    private final SingleSignOn provider;

    Authentication(Node node, SingleSignOn provider) {
        this.node = node;
        this.provider = provider;
    }

    /** Tells what the caller may do by now. Any thread may ask it. */
    static Supplier<Optional<Access>> recheckOf(RoutingContext exchange) {
        return exchange.get(RECHECK);
    }

    static @Nullable Access accessOf(RoutingContext exchange) {
        return exchange.get(Access.class.getName());
    }

    void install(@Observes Router router) {
        router.route().order(Gate.FIRST + 3).handler(this::authenticate);
    }

    private void authenticate(RoutingContext exchange) {
        boolean signsOut = exchange.request().method().equals(HttpMethod.DELETE)
                && exchange.request().path().equals("/api/v1/session");
        if (signsOut || PUBLIC.matcher(exchange.request().path()).matches()) {
            exchange.next();
            return;
        }
        exchange.request().pause();
        Context loop = Vertx.currentContext();
        String token = Credentials.tokenOf(exchange.request());
        boolean isForMonitoring = exchange.normalizedPath().startsWith("/q/");
        if (provider.isToVouchFor(exchange.request(), token)) {
            provider.identify(
                    exchange,
                    loop,
                    vouched -> {
                        exchange.put(RECHECK, vouched);
                        admit(exchange, vouched.get(), isForMonitoring);
                    },
                    () -> Gate.refuse(exchange, Problems.of(503, "The identity provider cannot be reached")));
            return;
        }

        Supplier<Optional<Access>> recheck = () -> node.tokens().accessOf(token);
        exchange.put(RECHECK, recheck);
        Thread.ofVirtual().start(() -> {
            try {
                Optional<Access> access =
                        isForMonitoring || exchange.normalizedPath().equals("/api/v1/sources")
                                ? accessDespiteOutage(token)
                                : node.tokens().accessOf(token);
                loop.runOnContext(unused -> admit(exchange, access, isForMonitoring));
            } catch (SluiceException e) {
                loop.runOnContext(unused -> Gate.refuse(exchange, Problems.of(e)));
            } catch (RuntimeException e) {
                loop.runOnContext(unused -> exchange.fail(e));
            }
        });
    }

    /** Metrics and the health of sources are wanted most while the store is away. */
    private Optional<Access> accessDespiteOutage(@Nullable String token) {
        try {
            return node.sluice().isReady()
                    ? node.tokens().accessOf(token)
                    : node.tokens().lastAccessOf(token);
        } catch (StoreException e) {
            return node.tokens().lastAccessOf(token);
        }
    }

    private static void admit(RoutingContext exchange, Optional<Access> access, boolean isForMonitoring) {
        if (access.isEmpty()) {
            exchange.response().putHeader("WWW-Authenticate", "Bearer");
            Gate.refuse(exchange, Problems.of(401, NEEDS_TOKEN));
        } else if (isForMonitoring && !Authorisation.mayMonitor(access.get(), exchange.normalizedPath())) {
            Gate.refuse(exchange, Problems.of(403, "This needs a token with the role viewer"));
        } else {
            exchange.response().putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
            exchange.put(Access.class.getName(), access.get()).next();
        }
    }
}
