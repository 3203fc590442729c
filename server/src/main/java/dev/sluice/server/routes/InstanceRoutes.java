package dev.sluice.server.routes;

import dev.sluice.HistoryEvent;
import dev.sluice.Instance;
import dev.sluice.InstanceQuery;
import dev.sluice.Instances;
import dev.sluice.Page;
import dev.sluice.SluiceException;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.Role;
import dev.sluice.server.http.Caller;
import dev.sluice.server.http.Paging;
import dev.sluice.server.http.Shutdown;
import dev.sluice.server.observe.ContinuesTrace;
import dev.sluice.server.wire.Answers.Done;
import dev.sluice.server.wire.Answers.FoundInstances;
import dev.sluice.server.wire.Answers.InstanceCount;
import dev.sluice.server.wire.InstanceSearch;
import dev.sluice.server.wire.Requests;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/api/v1")
@Tag(name = "instances")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public final class InstanceRoutes {
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    private final Caller caller;
    private final Shutdown shutdown;

    InstanceRoutes(Caller caller, Shutdown shutdown) {
        this.shutdown = shutdown;
        this.caller = caller;
    }

    @POST
    @Path("/flows/{key}/instances")
    @ContinuesTrace
    @Allows(Role.WORKER)
    @Operation(summary = "Start an instance, and wait up to 5 minutes for its end if asked to")
    @APIResponse(responseCode = "200", description = "This flow has used the id before, for this instance")
    @APIResponse(responseCode = "201", description = "The instance is durable")
    public RestResponse<Instance> startInstance(
            @RestPath String key, @RestQuery @Nullable Duration wait, Requests.StartInstance request) {
        checkWait(wait);
        Role needed = request.at() == null && request.since() == null ? Role.WORKER : Role.OPERATOR;
        Instances.Started started = caller.sluiceAs(needed).instances().start(request.of(key));
        return RestResponse.status(
                started.created() ? RestResponse.Status.CREATED : RestResponse.Status.OK,
                wait == null ? started.instance() : outcomeOf(started.instance(), wait));
    }

    @GET
    @Path("/instances")
    @Allows(Role.VIEWER)
    @Operation(summary = "List instances, newest first, finished ones too")
    public Page<Instance> listInstances(
            @RestQuery @Nullable String flow,
            @RestQuery @Nullable Integer version,
            @RestQuery Instance.@Nullable State state,
            @RestQuery @Nullable String businessKey,
            @RestQuery @Nullable String step,
            @RestQuery @Nullable Boolean live,
            @RestQuery @Nullable String parent,
            @RestQuery @Nullable Boolean hasIncident,
            @RestQuery @Nullable Boolean held,
            @RestQuery @Nullable String passed,
            @RestQuery @Nullable Integer limit,
            @RestQuery @Nullable String cursor) {
        InstanceQuery query = instances().query();
        Optional.ofNullable(flow).ifPresent(query::flow);
        Optional.ofNullable(version).ifPresent(query::version);
        Optional.ofNullable(state).ifPresent(query::state);
        Optional.ofNullable(businessKey).ifPresent(query::businessKey);
        Optional.ofNullable(step).ifPresent(query::atStep);
        Optional.ofNullable(live).ifPresent(query::live);
        Optional.ofNullable(hasIncident).ifPresent(query::hasIncident);
        Optional.ofNullable(held).ifPresent(query::held);
        Optional.ofNullable(parent).ifPresent(query::parent);
        Optional.ofNullable(passed).ifPresent(query::passed);
        return query.page(Paging.limit(limit), cursor);
    }

    @POST
    @Path("/search/instances")
    @Allows(Role.VIEWER)
    @Operation(summary = "Find instances, also by variable and time")
    public FoundInstances searchInstances(InstanceSearch search) {
        InstanceQuery query = search.narrow(instances().query());
        Page<Instance> page = query.page(Paging.limit(search.limit()), search.cursor());
        return new FoundInstances(page.items(), page.next(), query.scans());
    }

    @POST
    @Path("/search/instances/count")
    @Allows(Role.VIEWER)
    @Operation(summary = "Count instances")
    public InstanceCount countInstances(InstanceSearch search) {
        InstanceQuery query = search.narrow(instances().query());
        return new InstanceCount(query.count(), query.scans());
    }

    @GET
    @Path("/instances/{id}")
    @Allows(Role.VIEWER)
    @Operation(summary = "Get an instance, with what it waits for; if asked to, wait up to 5 minutes for its end")
    public Instance getInstance(@RestPath String id, @RestQuery @Nullable Duration wait) {
        checkWait(wait);
        return wait == null ? instances().get(id) : await(id, wait);
    }

    @GET
    @Path("/instances/{id}/history")
    @Allows(Role.VIEWER)
    @Operation(summary = "List an instance's history, oldest first")
    public Page<HistoryEvent> getHistory(
            @RestPath String id, @RestQuery @Nullable Integer limit, @RestQuery @Nullable String cursor) {
        return instances().history(id, Paging.limit(limit), cursor);
    }

    @PATCH
    @Path("/instances/{id}/variables")
    @Allows(Role.OPERATOR)
    @Operation(summary = "Set and unset variables")
    public Instance changeVariables(@RestPath String id, Requests.ChangeVariables request) {
        return instances().changeVariables(id, request.toChange());
    }

    @POST
    @Path("/instances/{id}/pause")
    @Allows(Role.OPERATOR)
    @Operation(summary = "Hold an instance's work")
    public Instance pauseInstance(@RestPath String id) {
        return instances().pause(id);
    }

    @POST
    @Path("/instances/{id}/resume")
    @Allows(Role.OPERATOR)
    @Operation(summary = "Let a paused instance go on")
    public Instance resumeInstance(@RestPath String id) {
        return instances().resume(id);
    }

    @POST
    @Path("/instances/{id}/cancel")
    @Allows(Role.OPERATOR)
    @Operation(summary = "End an instance and those that it called, at once or after undoing what they have done")
    public Instance cancelInstance(@RestPath String id, Requests.Cancel body) {
        return Objects.equals(body.undo(), true)
                ? instances().cancelAndUndo(id)
                : instances().cancel(id);
    }

    @DELETE
    @Path("/instances/{id}")
    @Allows(Role.ADMIN)
    @Operation(summary = "Cancel an instance and erase it, with its history")
    public Done deleteInstance(@RestPath String id) {
        instances().delete(id);
        return new Done(id);
    }

    @PATCH
    @Path("/instances/{id}/timers/{timerId}")
    @Allows(Role.OPERATOR)
    @Operation(summary = "Move a waiting timer")
    public Instance moveTimer(@RestPath String id, @RestPath String timerId, Requests.MoveTimer request) {
        return request.from() == null
                ? instances().moveTimer(id, timerId, request.dueAt())
                : instances().moveTimer(id, timerId, request.from(), request.dueAt());
    }

    private static void checkWait(@Nullable Duration wait) {
        if (wait != null && (wait.isNegative() || wait.compareTo(LONGEST_WAIT) > 0)) {
            throw Rejections.badRequest("A request can wait for up to 5 minutes, but not for " + wait);
        }
    }

    /** The start is durable by now, so its caller is told of it whatever becomes of the wait, or might start another. */
    private Instance outcomeOf(Instance started, Duration wait) {
        try {
            return started.endedAt() == null ? await(started.id(), wait) : started;
        } catch (SluiceException e) {
            return started;
        }
    }

    private Instance await(String id, Duration wait) {
        BooleanSupplier hasLeft = caller.hasLeft();
        Instance instance =
                Internals.of(caller.sluice()).await(id, wait, () -> hasLeft.getAsBoolean() || shutdown.hasBegun());
        // Its token may have been revoked meanwhile.
        caller.access();
        return instance;
    }

    private Instances instances() {
        return caller.sluice().instances();
    }
}
