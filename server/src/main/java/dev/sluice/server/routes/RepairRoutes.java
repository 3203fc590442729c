package dev.sluice.server.routes;

import dev.sluice.BatchRun;
import dev.sluice.Batches;
import dev.sluice.Instance;
import dev.sluice.InstanceQuery;
import dev.sluice.Page;
import dev.sluice.Sluice;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.Role;
import dev.sluice.server.http.Caller;
import dev.sluice.server.http.Paging;
import dev.sluice.server.wire.BatchRequest;
import dev.sluice.server.wire.Requests;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/api/v1")
@Tag(name = "repair")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public final class RepairRoutes {
    private final Caller caller;

    RepairRoutes(Caller caller) {
        this.caller = caller;
    }

    @POST
    @Path("/instances/{id}/move")
    @Allows(Role.OPERATOR)
    @Operation(summary = "End a wait, which 'from' names by its step or its id, and enter another step")
    public Instance moveInstance(@RestPath String id, Requests.MoveInstance request) {
        return caller.sluice()
                .instances()
                .move(id, request.from(), request.to(), Requests.orEmpty(request.variables()));
    }

    @POST
    @Path("/instances/{id}/skip")
    @Allows(Role.OPERATOR)
    @Operation(summary = "End a step, and go on to its next")
    public Instance skipStep(@RestPath String id, Requests.SkipStep request) {
        return caller.sluice().instances().skip(id, request.step(), Requests.orEmpty(request.variables()));
    }

    @POST
    @Path("/instances/{id}/restart")
    @Allows(Role.OPERATOR)
    @Operation(summary = "Start a new instance in the place of one that has ended")
    @APIResponse(responseCode = "201", description = "The new instance")
    public RestResponse<Instance> restartInstance(@RestPath String id, Requests.RestartInstance request) {
        return RestResponse.status(
                RestResponse.Status.CREATED, caller.sluice().instances().restart(id, request.at()));
    }

    @POST
    @Path("/batches")
    @Allows(Role.OPERATOR)
    @Operation(
            summary =
                    "Do one operation to all the instances that match, or preview that; to delete needs the role admin")
    @APIResponse(responseCode = "200", description = "This was a dry run")
    @APIResponse(responseCode = "201", description = "The batch is durable")
    public RestResponse<BatchRun> startBatch(@RestQuery @DefaultValue("false") boolean dryRun, BatchRequest request) {
        Sluice sluice = caller.sluiceAs(request.operation() == BatchRun.Kind.DELETE ? Role.ADMIN : Role.OPERATOR);
        InstanceQuery instances = request.narrow(sluice.instances().query());
        return dryRun
                ? RestResponse.ok(sluice.batches().preview(instances, request.toOperation()))
                : RestResponse.status(
                        RestResponse.Status.CREATED, sluice.batches().start(instances, request.toOperation()));
    }

    @GET
    @Path("/batches")
    @Allows(Role.VIEWER)
    @Operation(summary = "List the batches of the last 30 days, newest first")
    public Page<BatchRun> listBatches(
            @RestQuery @Nullable String flow, @RestQuery @Nullable Integer limit, @RestQuery @Nullable String cursor) {
        return batches().page(flow, Paging.limit(limit), cursor);
    }

    @GET
    @Path("/batches/{id}")
    @Allows(Role.VIEWER)
    @Operation(summary = "Get how far a batch, or a long dry run, has come")
    public BatchRun getBatch(@RestPath String id) {
        return batches().get(id);
    }

    @POST
    @Path("/batches/{id}/stop")
    @Allows(Role.OPERATOR)
    @Operation(summary = "Have a batch change no further instance")
    public BatchRun stopBatch(@RestPath String id) {
        return batches().stop(id);
    }

    private Batches batches() {
        return caller.sluice().batches();
    }
}
