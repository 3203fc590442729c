package dev.sluice.server.routes;

import dev.sluice.Events;
import dev.sluice.KeptEventQuery;
import dev.sluice.Page;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.Role;
import dev.sluice.server.http.Caller;
import dev.sluice.server.http.Paging;
import dev.sluice.server.observe.ContinuesTrace;
import dev.sluice.server.wire.Answers.Done;
import dev.sluice.server.wire.EventBody;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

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

    @GET
    @Path("/kept-events")
    @Allows(Role.VIEWER)
    @Operation(summary = "List the events that flows keep for waits to come, or those that one instance keeps")
    public Page<Events.Kept> listKeptEvents(
            @RestQuery @Nullable String flow,
            @RestQuery @Nullable String instance,
            @RestQuery @Nullable String type,
            @RestQuery @Nullable String key,
            @RestQuery @Nullable Integer limit,
            @RestQuery @Nullable String cursor) {
        KeptEventQuery query = caller.sluice().events().kept();
        Optional.ofNullable(flow).ifPresent(query::flow);
        Optional.ofNullable(instance).ifPresent(query::instance);
        Optional.ofNullable(type).ifPresent(query::type);
        Optional.ofNullable(key).ifPresent(query::key);
        return query.page(Paging.limit(limit), cursor);
    }

    @DELETE
    @Path("/kept-events/{id}")
    @Allows(Role.OPERATOR)
    @Operation(summary = "Withdraw a kept event, so that no wait takes it")
    public Done withdrawEvent(@RestPath String id) {
        caller.sluice().events().withdraw(id);
        return new Done(id);
    }
}
