package dev.sluice.server.http;

import dev.sluice.server.access.Access;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.Role;
import dev.sluice.server.routes.SessionRoutes;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.ForbiddenException;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ResourceInfo;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** Denies a route to all whom its {@link Allows} does not name, before its body is read. */
public final class Authorisation {

    static boolean mayMonitor(Access access, String path) {
        return path.startsWith("/q/openapi") || access.hasAnyOf(Role.VIEWER);
    }

    @ServerRequestFilter(priority = Priorities.AUTHORIZATION)
    public void check(RoutingContext exchange, ResourceInfo route) {
        if (route.getResourceClass() == SessionRoutes.class) {
            return;
        }
        Allows allows = route.getResourceMethod().getAnnotation(Allows.class);
        Role[] roles = allows == null ? new Role[0] : allows.value();
        require(exchange, roles);
        exchange.put(Allows.class.getName(), roles);
    }

    static Role[] rolesOf(RoutingContext exchange) {
        return exchange.get(Allows.class.getName());
    }

    static Access require(RoutingContext exchange, Role... roles) {
        Access access = Authentication.accessOf(exchange);
        if (access == null || !access.hasAnyOf(roles)) {
            throw new ForbiddenException("This needs a token with the role "
                    + Stream.of(roles)
                            .map(role -> role.name().toLowerCase(Locale.ROOT))
                            .collect(Collectors.joining(" or ")));
        }
        return access;
    }
}
