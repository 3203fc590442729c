package dev.sluice.server.http;

import dev.sluice.internal.state.Names;
import dev.sluice.server.access.OidcSettings;
import io.quarkus.oidc.OidcRequestContext;
import io.quarkus.oidc.OidcTenantConfig;
import io.quarkus.oidc.OidcTenantConfigBuilder;
import io.quarkus.oidc.TenantConfigResolver;
import io.quarkus.oidc.runtime.OidcTenantConfig.ApplicationType;
import io.quarkus.oidc.runtime.OidcTenantConfig.TokenStateManager.Strategy;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;

/**
 * Gives Quarkus the provider's settings, for programs and for browsers apart, since their tokens have different audiences.
 * Given in this way, the provider is not called until it is needed, so the server starts while it is down.
 */
@Singleton
final class ProviderTenants implements TenantConfigResolver {
    /** A token with an unknown key has the keys fetched again, at most this often. */
    private static final Duration BETWEEN_KEY_FETCHES = Duration.ofSeconds(5);
    /** How long after its ID token has run out a session can still be renewed. */
    private static final Duration LONGEST_IDLE = Duration.ofHours(8);

    private final Optional<OidcTenantConfig> programs;
    private final Optional<OidcTenantConfig> browsers;

    ProviderTenants(Node node) {
        programs = node.provider()
                .filter(settings -> settings.audience() != null)
                .map(settings -> tenant(settings, "programs", Objects.requireNonNull(settings.audience()), false)
                        .build());
        browsers = node.provider()
                .filter(OidcSettings::signsPeopleIn)
                .map(settings -> forBrowsers(settings, node.hasTls()));
    }

    @Override
    public Uni<OidcTenantConfig> resolve(RoutingContext exchange, OidcRequestContext<OidcTenantConfig> unused) {
        return Uni.createFrom()
                .optional(exchange.request().headers().contains(HttpHeaders.AUTHORIZATION) ? programs : browsers);
    }

    private static OidcTenantConfig forBrowsers(OidcSettings settings, boolean hasTls) {
        OidcSettings.Client client = Objects.requireNonNull(settings.client());
        String publicUrl = Objects.requireNonNullElse(settings.publicUrl(), "");
        // All nodes must read each other's cookies, however short the client's secret is.
        String cookieKey = Names.digest("cookies", client.secret());
        return tenant(settings, "people", client.id(), true)
                .applicationType(ApplicationType.WEB_APP)
                .clientId(client.id())
                .credentials(client.secret())
                .authentication()
                .redirectPath(publicUrl + SingleSignOn.SIGN_IN)
                .removeRedirectParameters(false)
                .scopes(settings.scopes())
                .pkceRequired()
                .nonceRequired()
                .stateSecret(cookieKey)
                .cookieForceSecure(hasTls || publicUrl.startsWith("https:"))
                .sessionAgeExtension(LONGEST_IDLE)
                .end()
                .tokenStateManager()
                .strategy(Strategy.ID_REFRESH_TOKENS)
                .encryptionSecret(cookieKey)
                .end()
                .build();
    }

    private static OidcTenantConfigBuilder tenant(OidcSettings settings, String id, String audience, boolean renews) {
        return OidcTenantConfig.authServerUrl(settings.issuer())
                .tenantId(id)
                .connectionTimeout(Duration.ofSeconds(5))
                .connectionRetryCount(1)
                .token()
                .audience(audience)
                .refreshExpired(renews)
                .forcedJwkRefreshInterval(BETWEEN_KEY_FETCHES)
                // What introspection answers is not held to the audience.
                .allowJwtIntrospection(false)
                .allowOpaqueTokenIntrospection(false)
                .end();
    }
}
