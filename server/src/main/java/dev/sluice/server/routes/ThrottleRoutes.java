package dev.sluice.server.routes;

import dev.sluice.Page;
import dev.sluice.Throttle;
import dev.sluice.ThrottleLimit;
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
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1")
@Tag(name = "throttles")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public final class ThrottleRoutes {
    private final Caller caller;

    ThrottleRoutes(Caller caller) {
        this.caller = caller;
    }

    @GET
    @Path("/throttles")
    @Allows(Role.VIEWER)
    @Operation(summary = "List the throttles that are set or in use, by name, with what waits for each")
    public Page<Throttle> listThrottles(@RestQuery @Nullable Integer limit, @RestQuery @Nullable String cursor) {
        return Paging.of(caller.sluice().throttles().list(), Throttle::name, limit, cursor);
    }

    @GET
    @Path("/throttles/{name}")
    @Allows(Role.VIEWER)
    @Operation(summary = "Get a throttle, with what waits for it")
    public Throttle getThrottle(@RestPath String name) {
        return caller.sluice().throttles().get(name);
    }

    @PUT
    @Path("/throttles/{name}")
    @Allows(Role.OPERATOR)
    @Operation(summary = "Set a throttle's rate, its number at once or both, on every node")
    public Throttle setThrottle(@RestPath String name, ThrottleLimit request) {
        return caller.sluice().throttles().set(name, request);
    }

    @DELETE
    @Path("/throttles/{name}")
    @Allows(Role.OPERATOR)
    @Operation(summary = "Lift a throttle's limits")
    public Done deleteThrottle(@RestPath String name) {
        caller.sluice().throttles().delete(name);
        return new Done(name);
    }
}
