package dev.sluice.server.routes;

import dev.sluice.Incident;
import dev.sluice.IncidentQuery;
import dev.sluice.Incidents;
import dev.sluice.Page;
import dev.sluice.SluiceException;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.Role;
import dev.sluice.server.http.Caller;
import dev.sluice.server.http.Paging;
import dev.sluice.server.wire.Answers.Count;
import dev.sluice.server.wire.Answers.Retried;
import dev.sluice.server.wire.IncidentSearch;
import io.smallrye.common.annotation.RunOnVirtualThread;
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

@Path("/api/v1")
@Tag(name = "incidents")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public final class IncidentRoutes {
    private final Caller caller;

    IncidentRoutes(Caller caller) {
        this.caller = caller;
    }

    @GET
    @Path("/incidents")
    @Allows(Role.VIEWER)
    @Operation(summary = "List incidents, newest first")
    public Page<Incident> listIncidents(
            @RestQuery @Nullable String flow,
            @RestQuery @Nullable String instance,
            @RestQuery @Nullable String step,
            @RestQuery Incident.@Nullable State state,
            @RestQuery @Nullable String cause,
            @RestQuery @Nullable Integer limit,
            @RestQuery @Nullable String cursor) {
        return searchIncidents(new IncidentSearch(flow, instance, step, state, cause, null, null, limit, cursor));
    }

    @POST
    @Path("/search/incidents")
    @Allows(Role.VIEWER)
    @Operation(summary = "Find incidents, also by time")
    public Page<Incident> searchIncidents(IncidentSearch search) {
        return search.narrow(incidents().query()).page(Paging.limit(search.limit()), search.cursor());
    }

    @POST
    @Path("/search/incidents/count")
    @Allows(Role.VIEWER)
    @Operation(summary = "Count incidents")
    public Count countIncidents(IncidentSearch search) {
        return new Count(search.narrow(incidents().query()).count());
    }

    @GET
    @Path("/incidents/{id}")
    @Allows(Role.VIEWER)
    @Operation(summary = "Get an incident")
    public Incident getIncident(@RestPath String id) {
        return incidents().get(id);
    }

    @POST
    @Path("/incidents/{id}/retry")
    @Allows(Role.OPERATOR)
    @Operation(summary = "Resolve an incident and try its step again")
    public Incident retryIncident(@RestPath String id) {
        return incidents().retry(id);
    }

    @POST
    @Path("/incidents/retry")
    @Allows(Role.OPERATOR)
    @Operation(summary = "Retry every open incident that matches the filters in the query and the body")
    public Retried retryIncidents(
            @RestQuery @Nullable String flow,
            @RestQuery @Nullable String instance,
            @RestQuery @Nullable String step,
            @RestQuery Incident.@Nullable State state,
            @RestQuery @Nullable String cause,
            IncidentSearch search) {
        if (search.limit() != null || search.cursor() != null) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST, "All that match are retried: leave out 'limit' and 'cursor'");
        }
        IncidentQuery query = new IncidentSearch(flow, instance, step, state, cause, null, null, null, null)
                .narrow(incidents().query());
        return new Retried(search.narrow(query).retry());
    }

    private Incidents incidents() {
        return caller.sluice().incidents();
    }
}
