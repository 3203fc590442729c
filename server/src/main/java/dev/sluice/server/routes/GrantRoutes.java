package dev.sluice.server.routes;

import dev.sluice.Grant;
import dev.sluice.Page;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.Role;
import dev.sluice.server.http.Caller;
import dev.sluice.server.http.Paging;
import dev.sluice.server.wire.Answers.Done;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/grants")
@Tag(name = "access")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public final class GrantRoutes {
    public record SetGrant(List<String> flows) {}

    private final Caller caller;

    GrantRoutes(Caller caller) {
        this.caller = caller;
    }

    @GET
    @Allows(Role.VIEWER)
    @Operation(summary = "List all grants, by kind and name")
    public Page<Grant> listGrants(@RestQuery @Nullable Integer limit, @RestQuery @Nullable String cursor) {
        return Paging.of(caller.sluice().grants().list(), grant -> grant.kind() + " " + grant.name(), limit, cursor);
    }

    @PUT
    @Path("/{kind}/{name}")
    @Allows(Role.ADMIN)
    @Operation(summary = "Give a secret, host, throttle, handler or topic to some flows, or let them hear a sender")
    public Grant setGrant(@RestPath Grant.Kind kind, @RestPath String name, SetGrant request) {
        return caller.sluice().grants().set(new Grant(kind, name, request.flows()));
    }

    @DELETE
    @Path("/{kind}/{name}")
    @Allows(Role.ADMIN)
    @Operation(summary = "Remove a grant")
    public Done deleteGrant(@RestPath Grant.Kind kind, @RestPath String name) {
        caller.sluice().grants().delete(kind, name);
        return new Done(name);
    }
}
