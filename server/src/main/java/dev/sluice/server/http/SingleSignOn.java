package dev.sluice.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.PercentEncoding;
import dev.sluice.server.access.Access;
import dev.sluice.server.access.OidcSettings;
import dev.sluice.server.access.Tokens;
import io.quarkus.oidc.OidcConfigurationMetadata;
import io.quarkus.oidc.runtime.OidcUtils;
import io.quarkus.security.AuthenticationException;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.vertx.http.runtime.security.HttpAuthenticator;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.microprofile.jwt.JsonWebToken;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Asks Quarkus who a caller is that has come from the identity provider, and sends there a browser that has not. */
@Singleton
public final class SingleSignOn {
    /** Both where a browser begins, and where the provider sends it back. */
    static final String SIGN_IN = "/sign-in";

    private static final Logger LOG = LoggerFactory.getLogger(SingleSignOn.class);
    private static final String END_SESSION = "sluice.endSession";

    private final Optional<OidcSettings> settings;
    private final HttpAuthenticator quarkus;

    SingleSignOn(Node node, HttpAuthenticator quarkus) {
        this.settings = node.provider();
        this.quarkus = quarkus;
    }

    /** Where the provider ends its own session, if the caller has one there. */
    public static @Nullable String signOutUrl(RoutingContext exchange) {
        return exchange.get(END_SESSION);
    }

    public static void forget(HttpServerRequest request) {
        request.cookies().stream()
                .map(Cookie::getName)
                .filter(name -> name.startsWith(OidcUtils.SESSION_COOKIE_NAME))
                .toList()
                .forEach(name -> request.response()
                        .addCookie(Cookie.cookie(name, "").setPath("/").setMaxAge(0)));
    }

    void install(@Observes Router router) {
        if (settings.filter(OidcSettings::signsPeopleIn).isPresent()) {
            router.get(SIGN_IN).order(Gate.FIRST + 1).handler(this::signIn);
        }
    }

    /** {@code token} is what the request has in its header, or in the cookie for Sluice's own tokens. */
    boolean isToVouchFor(HttpServerRequest request, @Nullable String token) {
        return settings.filter(known -> request.headers().contains(HttpHeaders.AUTHORIZATION)
                        ? known.audience() != null && token != null && !token.startsWith(Tokens.PREFIX)
                        : known.signsPeopleIn() && token == null && Credentials.mayUseCookies(request))
                .isPresent();
    }

    /** {@code then} gets what tells the caller's access, which is nothing once its token has run out. Both run on the loop. */
    void identify(
            RoutingContext exchange,
            Context loop,
            Consumer<Supplier<Optional<Access>>> then,
            Runnable ifProviderIsAway) {
        quarkus.attemptAuthentication(exchange)
                .subscribe()
                .with(
                        identity -> loop.runOnContext(unused -> then.accept(vouchedFor(identity, exchange))),
                        failure -> loop.runOnContext(unused -> {
                            if (failure instanceof AuthenticationException) {
                                boolean isSignIn = exchange.queryParams().contains("state");
                                LOG.atLevel(isSignIn ? Level.WARN : Level.DEBUG)
                                        .log("What came from the identity provider is refused: {}", reasonOf(failure));
                                then.accept(Optional::empty);
                            } else {
                                LOG.warn("The identity provider cannot be used: {}", reasonOf(failure));
                                ifProviderIsAway.run();
                            }
                        }));
    }

    private void signIn(RoutingContext exchange) {
        Runnable ifAway = () -> toConsole(exchange, "?signIn=unavailable");
        identify(
                exchange,
                Vertx.currentContext(),
                vouched -> {
                    if (vouched.get().isPresent()) {
                        Credentials.remember(exchange.request(), null);
                        toConsole(exchange, "");
                    } else if (exchange.queryParams().contains("state")) {
                        toConsole(exchange, "?signIn=failed");
                    } else {
                        quarkus.getChallenge(exchange)
                                .subscribe()
                                .with(
                                        challenge -> {
                                            challenge.getHeaders().forEach(exchange.response()::putHeader);
                                            answerWith(exchange, challenge.status);
                                        },
                                        failure -> {
                                            LOG.warn("The identity provider cannot be used: {}", reasonOf(failure));
                                            ifAway.run();
                                        });
                    }
                },
                ifAway);
    }

    private Supplier<Optional<Access>> vouchedFor(@Nullable SecurityIdentity identity, RoutingContext exchange) {
        if (identity == null || !(identity.getPrincipal() instanceof JsonWebToken token)) {
            return Optional::empty;
        }
        OidcSettings known = settings.orElseThrow();
        OidcConfigurationMetadata provider = identity.getAttribute(OidcUtils.CONFIG_METADATA_ATTRIBUTE);
        if (known.client() != null
                && provider.getEndSessionUri() != null
                && !exchange.request().headers().contains(HttpHeaders.AUTHORIZATION)) {
            String home = Objects.requireNonNullElse(
                            known.publicUrl(),
                            exchange.request().scheme() + "://"
                                    + exchange.request().authority())
                    + "/";
            exchange.put(
                    END_SESSION,
                    provider.getEndSessionUri() + (provider.getEndSessionUri().contains("?") ? "&" : "?") + "client_id="
                            + PercentEncoding.of(known.client().id()) + "&post_logout_redirect_uri="
                            + PercentEncoding.of(home));
        }
        Optional<Access> access = known.accessOf(
                Json.read(OidcUtils.decodeJwtContent(token.getRawToken()).encode(), JsonNode.class));
        // At least long enough for this request, whatever the clocks say.
        long until = Math.max(token.getExpirationTime() * 1_000, System.currentTimeMillis() + 1_000);
        return () -> access.filter(still -> System.currentTimeMillis() < until);
    }

    /** Relative, since a proxy may show the server under any path. */
    private static void toConsole(RoutingContext exchange, String query) {
        exchange.response().putHeader(HttpHeaders.LOCATION, "./" + query);
        answerWith(exchange, 302);
    }

    private static void answerWith(RoutingContext exchange, int status) {
        exchange.response()
                .setStatusCode(status)
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-store")
                .end();
    }

    /** A message may quote the token or its claims. */
    private static String reasonOf(Throwable failure) {
        Throwable cause = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(10)
                .reduce((outer, inner) -> inner)
                .orElse(failure);
        return Wording.shorten(cause.toString().replaceAll("eyJ[\\w.-]+|\\(claims->.*}\\)", "…"), 400);
    }
}
