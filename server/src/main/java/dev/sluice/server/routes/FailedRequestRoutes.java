package dev.sluice.server.routes;

import dev.sluice.FailedRequest;
import dev.sluice.Page;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.Role;
import dev.sluice.server.http.Caller;
import dev.sluice.server.http.Paging;
import dev.sluice.server.wire.Answers.Done;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/failed-requests")
@Tag(name = "failed requests")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public final class FailedRequestRoutes {
    private final Caller caller;

    FailedRequestRoutes(Caller caller) {
        this.caller = caller;
    }

    @GET
    @Allows(Role.VIEWER)
    @Operation(summary = "List the requests of committed transactions that could no longer be carried out")
    public Page<FailedRequest> listFailedRequests(
            @RestQuery @Nullable Integer limit, @RestQuery @Nullable String cursor) {
        return caller.sluice().failedRequests().list(Paging.limit(limit), cursor);
    }

    @POST
    @Path("/{id}/retry")
    @Allows(Role.OPERATOR)
    @Operation(summary = "Carry out a failed request now")
    public Done retryFailedRequest(@RestPath String id) {
        caller.sluice().failedRequests().retry(id);
        return new Done(id);
    }

    @DELETE
    @Path("/{id}")
    @Allows(Role.ADMIN)
    @Operation(summary = "Give up a failed request for good")
    public Done discardFailedRequest(@RestPath String id) {
        caller.sluice().failedRequests().discard(id);
        return new Done(id);
    }
}
