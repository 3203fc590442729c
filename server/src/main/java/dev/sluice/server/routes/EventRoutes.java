package dev.sluice.server.routes;

import dev.sluice.Events;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.Role;
import dev.sluice.server.http.Caller;
import dev.sluice.server.observe.ContinuesTrace;
import dev.sluice.server.wire.EventBody;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/api/v1")
@Tag(name = "events")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
@ContinuesTrace
public final class EventRoutes {
    private final Caller caller;

    EventRoutes(Caller caller) {
        this.caller = caller;
    }

    @POST
    @Path("/events")
    @Allows(Role.WORKER)
    @Operation(summary = "Offer an event to every flow")
    @APIResponse(responseCode = "202", description = "The event is durable")
    public RestResponse<Events.Receipt> sendEvent(EventBody event) {
        return RestResponse.accepted(caller.sluice().events().send(event.toEvent()));
    }

    @POST
    @Path("/instances/{id}/events")
    @Allows(Role.WORKER)
    @Operation(summary = "Send an event to one instance")
    @APIResponse(responseCode = "202", description = "The event is durable")
    public RestResponse<Events.Receipt> sendEventToInstance(@RestPath String id, EventBody event) {
        return RestResponse.accepted(caller.sluice().events().sendTo(id, event.toEvent()));
    }
}
