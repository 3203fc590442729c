package dev.sluice.server.routes;

import dev.sluice.server.access.Role;
import dev.sluice.server.access.Tokens;
import dev.sluice.server.http.Caller;
import dev.sluice.server.http.Credentials;
import dev.sluice.server.http.SingleSignOn;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** The only routes that need no role. None takes a body, so a stranger can make the server read nothing. */
@Path("/api/v1/session")
@Tag(name = "access")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public final class SessionRoutes {

    private final Caller caller;

    SessionRoutes(Caller caller) {
        this.caller = caller;
    }

    /**
     * Who the caller is.
     *
     * @param flows null unless all its roles are confined
     * @param signOutUrl where a browser ends its session at the identity provider
     */
    public record Access(
            @Nullable String name,
            List<Role> roles,
            List<String> groups,
            @Nullable List<String> flows,
            @Nullable String signOutUrl) {}

    @GET
    @Operation(summary = "Get the caller's name, roles, groups and flows")
    public Access getSession(@Context RoutingContext exchange) {
        var access = caller.access();
        return new Access(
                access.name(),
                access.roles(),
                access.groups(),
                access.reachAs(Role.values()).patterns(),
                SingleSignOn.signOutUrl(exchange));
    }

    @POST
    @Operation(summary = "Have a browser keep the request's token in a cookie")
    public Access signIn(@Context RoutingContext exchange) {
        Access access = getSession(exchange);
        String token = Credentials.tokenOf(exchange.request());
        Credentials.remember(
                exchange.request(),
                access.name() != null && token != null && token.startsWith(Tokens.PREFIX) ? token : null);
        return access;
    }

    @DELETE
    @Operation(summary = "Have a browser forget its token or its session")
    public Access signOut(@Context HttpServerRequest request) {
        Credentials.remember(request, null);
        SingleSignOn.forget(request);
        return new Access(null, List.of(), List.of(), null, null);
    }
}
