package dev.sluice.server.routes;

import dev.sluice.server.access.Access;
import dev.sluice.server.http.Caller;
import dev.sluice.server.http.Credentials;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.core.http.HttpServerRequest;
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

/** The only routes that anyone may call. None takes a body, so a stranger can make the server read nothing. */
@Path("/api/v1/session")
@Tag(name = "access")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public final class SessionRoutes {

    private final Caller caller;

    SessionRoutes(Caller caller) {
        this.caller = caller;
    }

    @GET
    @Operation(summary = "Get the name and roles of the caller's token")
    public Access getSession() {
        return caller.access();
    }

    @POST
    @Operation(summary = "Have a browser keep the request's token in a cookie")
    public Access signIn(@Context HttpServerRequest request) {
        Access access = caller.access();
        Credentials.remember(request, access.name() == null ? null : Credentials.tokenOf(request));
        return access;
    }

    @DELETE
    @Operation(summary = "Have a browser forget its token")
    public Access signOut(@Context HttpServerRequest request) {
        Credentials.remember(request, null);
        return new Access(null, List.of());
    }
}
