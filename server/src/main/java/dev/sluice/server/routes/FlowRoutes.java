package dev.sluice.server.routes;

import dev.sluice.Activity;
import dev.sluice.BlockedInstance;
import dev.sluice.Flow;
import dev.sluice.FlowFile;
import dev.sluice.FlowMetrics;
import dev.sluice.FlowVersion;
import dev.sluice.Flows;
import dev.sluice.HeldWork;
import dev.sluice.InFlight;
import dev.sluice.Page;
import dev.sluice.Preview;
import dev.sluice.Publication;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.Role;
import dev.sluice.server.http.Caller;
import dev.sluice.server.http.Paging;
import dev.sluice.server.wire.Answers.Difference;
import dev.sluice.server.wire.Answers.Done;
import dev.sluice.server.wire.Answers.Previewed;
import dev.sluice.server.wire.Answers.PublishAnswer;
import dev.sluice.server.wire.Answers.Published;
import dev.sluice.server.wire.Requests;
import dev.sluice.server.wire.Wire;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/api/v1")
@Tag(name = "flows")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public final class FlowRoutes {
    private final Caller caller;

    FlowRoutes(Caller caller) {
        this.caller = caller;
    }

    @POST
    @Path("/flows")
    @Allows(Role.EDITOR)
    @Operation(summary = "Publish a flow file, or preview what that would do")
    @APIResponse(responseCode = "200", description = "The content is the current version's, or this was a dry run")
    @APIResponse(responseCode = "201", description = "A version was added")
    public RestResponse<PublishAnswer> publishFlow(
            @RestQuery @DefaultValue("keep") InFlight inFlight,
            @RestQuery @DefaultValue("false") boolean dryRun,
            @RestHeader("Prefer") @Nullable String prefer,
            @RestQuery @Nullable Integer ifVersion,
            FlowFile file) {
        if (dryRun) {
            return previewed(file, inFlight, ifVersion, prefer);
        }
        return published(
                ifVersion == null ? flows().publish(file, inFlight) : flows().publish(file, inFlight, ifVersion));
    }

    @GET
    @Path("/flows")
    @Allows(Role.VIEWER)
    @Operation(summary = "List the flows, by key")
    public Page<Flow> listFlows(@RestQuery @Nullable Integer limit, @RestQuery @Nullable String cursor) {
        return Paging.of(flows().list(), Flow::key, limit, cursor);
    }

    @GET
    @Path("/flows/{key}")
    @Allows(Role.VIEWER)
    @Operation(summary = "Get a flow's version, state and latest rollout")
    public Flow getFlow(@RestPath String key) {
        return flows().get(key);
    }

    @DELETE
    @Path("/flows/{key}")
    @Allows(Role.ADMIN)
    @Operation(summary = "Remove a flow that has no instances or, if asked to, erase those too")
    public Done deleteFlow(@RestPath String key, @RestQuery @DefaultValue("false") boolean eraseInstances) {
        flows().delete(key, eraseInstances);
        return new Done(key);
    }

    @GET
    @Path("/flows/{key}/previews/{id}")
    @Allows(Role.VIEWER)
    @Operation(
            summary = "Get a long dry run that was asked for with Prefer: respond-async; it has ended once its progress"
                    + " is null")
    public Previewed getPreview(@RestPath String key, @RestPath String id) {
        return Previewed.of(flows().getPreview(key, id));
    }

    @GET
    @Path("/flows/{key}/versions")
    @Allows(Role.VIEWER)
    @Operation(summary = "List a flow's versions, oldest first")
    public Page<FlowVersion> listVersions(
            @RestPath String key, @RestQuery @Nullable Integer limit, @RestQuery @Nullable String cursor) {
        return flows().versions(key, Paging.limit(limit), cursor);
    }

    @GET
    @Path("/flows/{key}/versions/{version}")
    @Allows(Role.VIEWER)
    @Operation(summary = "Get a version with its content")
    public FlowVersion getVersion(@RestPath String key, @RestPath int version) {
        return flows().version(key, version);
    }

    @GET
    @Path("/flows/{key}/difference")
    @Allows(Role.VIEWER)
    @Operation(summary = "Compare two versions: by default the current one with the one before")
    public Difference getDifference(
            @RestPath String key, @RestQuery @Nullable Integer from, @RestQuery @Nullable Integer to) {
        int later = to != null ? to : flows().get(key).version();
        return new Difference(flows().difference(key, from != null ? from : Math.max(1, later - 1), later));
    }

    @POST
    @Path("/flows/{key}/rollback")
    @Allows(Role.EDITOR)
    @Operation(summary = "Publish an earlier version's content under a new number, or preview what that would do")
    @APIResponse(responseCode = "200", description = "The content is the current version's, or this was a dry run")
    @APIResponse(responseCode = "201", description = "A version was added")
    public RestResponse<PublishAnswer> rollBackFlow(
            @RestPath String key,
            @RestQuery @DefaultValue("keep") InFlight inFlight,
            @RestQuery @DefaultValue("false") boolean dryRun,
            @RestHeader("Prefer") @Nullable String prefer,
            @RestQuery @Nullable Integer ifVersion,
            Requests.RollBack request) {
        if (dryRun) {
            FlowFile earlier = FlowFile.of(
                    Wire.write(flows().version(key, request.version()).flow()));
            return previewed(earlier, inFlight, ifVersion, prefer);
        }
        return published(
                ifVersion == null
                        ? flows().rollBack(key, request.version(), inFlight)
                        : flows().rollBack(key, request.version(), inFlight, ifVersion));
    }

    @GET
    @Path("/flows/{key}/blocked")
    @Allows(Role.VIEWER)
    @Operation(summary = "List the instances that the latest rollout could not move or re-time")
    public Page<BlockedInstance> listBlocked(
            @RestPath String key, @RestQuery @Nullable Integer limit, @RestQuery @Nullable String cursor) {
        return flows().blocked(key, Paging.limit(limit), cursor);
    }

    @GET
    @Path("/flows/{key}/metrics")
    @Allows(Role.VIEWER)
    @Operation(summary = "Get the counts of a flow and its steps")
    public FlowMetrics getMetrics(@RestPath String key) {
        return flows().metrics(key);
    }

    @GET
    @Path("/flows/{key}/held")
    @Allows(Role.VIEWER)
    @Operation(summary = "Count the instances that a stop or a pause holds, by step, and their overdue timers")
    public HeldWork getHeldWork(@RestPath String key) {
        return flows().held(key);
    }

    @GET
    @Path("/flows/{key}/activity")
    @Allows(Role.VIEWER)
    @Operation(summary = "Count a flow's starts and finishes in slices of time, oldest first")
    public Page<Activity> getActivity(
            @RestPath String key,
            @RestQuery @DefaultValue("1h") Duration span,
            @RestQuery @DefaultValue("1m") Duration slice) {
        return new Page<>(flows().activity(key, span, slice), null);
    }

    @POST
    @Path("/flows/{key}/stop")
    @Allows(Role.OPERATOR)
    @Operation(summary = "Stop all work of a flow")
    public Flow stopFlow(@RestPath String key) {
        return flows().stop(key);
    }

    @POST
    @Path("/flows/{key}/start")
    @Allows(Role.OPERATOR)
    @Operation(summary = "Let a stopped flow's held work run")
    public Flow startFlow(@RestPath String key) {
        return flows().start(key);
    }

    static RestResponse.Status statusOf(Publication publication) {
        return publication.added() ? RestResponse.Status.CREATED : RestResponse.Status.OK;
    }

    /** A caller that will ask again has only its preconditions checked at once, which a preview with {@code keep} does. */
    static InFlight toPreviewAtOnce(InFlight wanted, @Nullable String prefer) {
        return prefer != null && prefer.contains("respond-async") ? InFlight.KEEP : wanted;
    }

    private static RestResponse<PublishAnswer> published(Publication publication) {
        return RestResponse.status(statusOf(publication), Published.of(publication));
    }

    private RestResponse<PublishAnswer> previewed(
            FlowFile file, InFlight inFlight, @Nullable Integer ifVersion, @Nullable String prefer) {
        InFlight atOnce = toPreviewAtOnce(inFlight, prefer);
        Preview preview = ifVersion == null ? flows().preview(file, atOnce) : flows().preview(file, atOnce, ifVersion);
        return RestResponse.ok(Previewed.of(atOnce == inFlight ? preview : flows().beginPreview(file, inFlight)));
    }

    private Flows flows() {
        return caller.sluice().flows();
    }
}
