package dev.sluice.server.routes;

import dev.sluice.BusinessError;
import dev.sluice.ExternalTask;
import dev.sluice.FetchedTask;
import dev.sluice.Page;
import dev.sluice.TaskQuery;
import dev.sluice.Tasks;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.Role;
import dev.sluice.server.http.Caller;
import dev.sluice.server.http.Paging;
import dev.sluice.server.http.Shutdown;
import dev.sluice.server.wire.Answers.Count;
import dev.sluice.server.wire.Answers.Done;
import dev.sluice.server.wire.Key;
import dev.sluice.server.wire.Requests;
import dev.sluice.server.wire.TaskSearch;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1")
@Tag(name = "tasks")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public final class TaskRoutes {
    /** Only the first page has the {@code total}. */
    public record ExternalTaskPage(
            List<ExternalTask> items,
            @Nullable String next,
            @Nullable Long total) {}

    private final Caller caller;
    private final Shutdown shutdown;

    TaskRoutes(Caller caller, Shutdown shutdown) {
        this.caller = caller;
        this.shutdown = shutdown;
    }

    @POST
    @Path("/tasks/fetch")
    @Allows(Role.WORKER)
    @Operation(summary = "Lease due tasks to a worker, waiting for some if asked to")
    public Page<FetchedTask> fetchTasks(Requests.FetchTasks request) {
        BooleanSupplier hasLeft = caller.hasLeft();
        return new Page<>(
                tasks().fetch(request.toFetch().unless(() -> hasLeft.getAsBoolean() || shutdown.hasBegun())), null);
    }

    @POST
    @Path("/tasks/{id}/complete")
    @Allows({Role.WORKER, Role.ASSIGNEE})
    @Operation(summary = "Complete a task; a person's needs no token")
    public Done completeTask(@RestPath String id, Requests.CompleteTask request) {
        if (request.token() == null) {
            tasks().complete(id, Requests.orEmpty(request.variables()));
        } else {
            tasks().complete(id, request.token(), Requests.orEmpty(request.variables()));
        }
        return new Done(id);
    }

    @POST
    @Path("/tasks/{id}/fail")
    @Allows(Role.WORKER)
    @Operation(summary = "Record a failed attempt or, with an error code, raise a business error")
    public Done failTask(@RestPath String id, Requests.FailTask request) {
        if (request.error() == null) {
            tasks().fail(
                            id,
                            request.token(),
                            Objects.requireNonNullElse(request.message(), "The worker gave no reason"));
        } else {
            tasks().fail(
                            id,
                            request.token(),
                            new BusinessError(
                                    request.error(), Objects.requireNonNullElse(request.message(), request.error())));
        }
        return new Done(id);
    }

    @POST
    @Path("/tasks/{id}/extend")
    @Allows(Role.WORKER)
    @Operation(summary = "Make a lease last this long from now")
    public Done extendLease(@RestPath String id, Requests.ExtendLease request) {
        tasks().extend(id, request.token(), request.lease());
        return new Done(id);
    }

    @POST
    @Path("/tasks/{id}/claim")
    @Allows({Role.WORKER, Role.ASSIGNEE})
    @Operation(summary = "Assign a person's task, by default to the caller, unless someone else has it")
    public ExternalTask claimTask(@RestPath String id, Requests.ClaimTask request) {
        String assignee = request.assignee() != null ? request.assignee() : caller.author();
        if (assignee == null) {
            throw Rejections.badRequest("The field 'assignee' is required of a caller without a name");
        }
        return tasks().claim(id, assignee);
    }

    @POST
    @Path("/tasks/{id}/reassign")
    @Allows(Role.OPERATOR)
    @Operation(summary = "Give a person's task to someone, whoever has it")
    public ExternalTask reassignTask(@RestPath String id, Requests.ReassignTask request) {
        return tasks().reassign(id, request.assignee());
    }

    @POST
    @Path("/tasks/{id}/unclaim")
    @Allows({Role.WORKER, Role.ASSIGNEE})
    @Operation(summary = "Take a person's task from its assignee; if one is named, only from that one")
    public ExternalTask unclaimTask(@RestPath String id, @RestQuery @Nullable String assignee) {
        return assignee == null ? tasks().unclaim(id) : tasks().unclaim(id, assignee);
    }

    @GET
    @Path("/tasks/{id}")
    @Allows({Role.VIEWER, Role.WORKER, Role.ASSIGNEE})
    @Operation(summary = "Get a task that is still waiting")
    public ExternalTask getTask(@RestPath String id) {
        return tasks().get(id);
    }

    @GET
    @Path("/tasks")
    @Allows({Role.VIEWER, Role.WORKER, Role.ASSIGNEE})
    @Operation(summary = "List the tasks that the caller may see: those with a due time first, and then the oldest")
    public ExternalTaskPage listTasks(
            @RestQuery @Nullable String flow,
            @RestQuery @Nullable String instance,
            @RestQuery @Nullable String step,
            @RestQuery @Nullable String topic,
            @RestQuery @DefaultValue("false") boolean forPeople,
            @RestQuery @Nullable String assignee,
            @RestQuery @DefaultValue("false") boolean unclaimed,
            @RestQuery @DefaultValue("false") boolean answerable,
            @RestQuery @Nullable String search,
            @RestQuery @Nullable String businessKey,
            @RestQuery @Nullable Integer limit,
            @RestQuery @Nullable String cursor) {
        return searchTasks(new TaskSearch(
                flow,
                instance,
                step,
                topic,
                forPeople,
                assignee,
                unclaimed,
                answerable,
                search,
                businessKey == null ? null : new Key(businessKey),
                null,
                null,
                null,
                limit,
                cursor));
    }

    @POST
    @Path("/search/tasks")
    @Allows({Role.VIEWER, Role.WORKER, Role.ASSIGNEE})
    @Operation(summary = "Find tasks, also by their instance's variables and by time")
    public ExternalTaskPage searchTasks(TaskSearch search) {
        TaskQuery query = search.narrow(tasks().query());
        Page<ExternalTask> page = query.page(Paging.limit(search.limit()), search.cursor());
        Long total = search.cursor() != null
                ? null
                : page.next() == null ? Long.valueOf(page.items().size()) : Long.valueOf(query.count());
        return new ExternalTaskPage(page.items(), page.next(), total);
    }

    @POST
    @Path("/search/tasks/count")
    @Allows({Role.VIEWER, Role.WORKER, Role.ASSIGNEE})
    @Operation(summary = "Count tasks")
    public Count countTasks(TaskSearch search) {
        return new Count(search.narrow(tasks().query()).count());
    }

    private Tasks tasks() {
        return caller.sluice().tasks();
    }
}
