package dev.sluice.server.routes;

import dev.sluice.Incident;
import dev.sluice.IncidentCause;
import dev.sluice.IncidentQuery;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.Role;
import dev.sluice.server.http.Caller;
import dev.sluice.server.wire.Answers.Retried;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1")
@Tag(name = "incidents")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public final class IncidentCauseRoutes {

    public record IncidentCauses(List<IncidentCause> causes, long openIncidents) {}

    private final Caller caller;

    IncidentCauseRoutes(Caller caller) {
        this.caller = caller;
    }

    @GET
    @Path("/incident-causes")
    @Allows(Role.VIEWER)
    @Operation(summary = "Group the newest 20,000 open incidents by cause, and list the 200 largest groups")
    public IncidentCauses listIncidentCauses(@RestQuery @Nullable String flow) {
        return new IncidentCauses(open(flow).causes(), open(flow).count());
    }

    @POST
    @Path("/incident-causes/{id}/retry")
    @Allows(Role.OPERATOR)
    @Operation(summary = "Retry every open incident with this cause; naming its flow makes that quicker")
    public Retried retryIncidentCause(@RestPath String id, @RestQuery @Nullable String flow) {
        return new Retried(open(flow).cause(id).retry());
    }

    private IncidentQuery open(@Nullable String flow) {
        IncidentQuery query = caller.sluice().incidents().query().state(Incident.State.OPEN);
        return flow == null ? query : query.flow(flow);
    }
}
