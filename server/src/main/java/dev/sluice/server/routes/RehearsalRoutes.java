package dev.sluice.server.routes;

import dev.sluice.FlowFile;
import dev.sluice.InstanceQuery;
import dev.sluice.Rehearsal;
import dev.sluice.Rehearsals;
import dev.sluice.RehearsedInstance;
import dev.sluice.SluiceException;
import dev.sluice.internal.rehearsal.StoredRehearsal;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.Role;
import dev.sluice.server.http.Caller;
import dev.sluice.server.wire.InstanceSearch;
import dev.sluice.server.wire.Wire;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/flows/{key}/rehearsals")
@Tag(name = "rehearsals")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public final class RehearsalRoutes {
    /** Most are done by then, and need not be asked for again. */
    private static final Duration FIRST_WAIT = Duration.ofSeconds(1);

    /** It has {@code flow}, as an object or as the text of a file, or else the {@code revision} of the draft. */
    public record Rehearse(
            @Nullable Object flow,
            @Nullable Long revision,
            @Nullable InstanceSearch instances,
            @Nullable Integer limit) {}

    private final Caller caller;

    RehearsalRoutes(Caller caller) {
        this.caller = caller;
    }

    @POST
    @Allows(Role.EDITOR)
    @Operation(summary = "Find out what a flow file or the draft would have done to the latest instances")
    public Rehearsal startRehearsal(@RestPath String key, Rehearse request) {
        if (request.instances() != null
                && (request.instances().limit() != null || request.instances().cursor() != null)) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST,
                    "The field 'instances' takes only conditions; 'limit' goes beside it");
        }
        InstanceQuery among = request.instances() == null
                ? null
                : request.instances().narrow(caller.sluice().instances().query());
        int limit = Objects.requireNonNullElse(request.limit(), StoredRehearsal.USUAL_LIMIT);
        Rehearsal begun;
        if (request.flow() != null && request.revision() == null) {
            begun = rehearsals()
                    .start(
                            key,
                            FlowFile.of(request.flow() instanceof String text ? text : Wire.write(request.flow())),
                            among,
                            limit);
        } else if (request.flow() == null && request.revision() != null) {
            begun = rehearsals().startDraft(key, request.revision(), among, limit);
        } else {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST, "Give either the field 'flow' or the field 'revision'");
        }
        return rehearsals().await(key, begun.id(), FIRST_WAIT);
    }

    @GET
    @Path("/{id}")
    @Allows(Role.VIEWER)
    @Operation(summary = "Get what a rehearsal has found so far")
    public Rehearsal getRehearsal(@RestPath String key, @RestPath String id) {
        return rehearsals().get(key, id);
    }

    @GET
    @Path("/{id}/instances/{instanceId}")
    @Allows(Role.VIEWER)
    @Operation(summary = "Get one instance's path as it was, and as it would have been")
    public RehearsedInstance getRehearsedInstance(
            @RestPath String key, @RestPath String id, @RestPath String instanceId) {
        return rehearsals().instance(key, id, instanceId);
    }

    private Rehearsals rehearsals() {
        return caller.sluice().flows().rehearsals();
    }
}
