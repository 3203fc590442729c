package dev.sluice.server.routes;

import dev.sluice.Incident;
import dev.sluice.IncidentQuery;
import dev.sluice.Incidents;
import dev.sluice.Page;
import dev.sluice.SluiceException;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.Role;
import dev.sluice.server.http.Caller;
import dev.sluice.server.wire.Answers.Retried;
import dev.sluice.server.wire.IncidentCause;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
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

    private static final int PAGE = 250;
    private static final int MOST_GROUPED = 20_000;
    private static final int MOST_CAUSES = 200;

    private final Caller caller;

    IncidentCauseRoutes(Caller caller) {
        this.caller = caller;
    }

    @GET
    @Path("/incident-causes")
    @Allows(Role.VIEWER)
    @Operation(summary = "Group the newest 20,000 open incidents by cause, and list the 200 largest groups")
    public IncidentCauses listIncidentCauses(@RestQuery @Nullable String flow) {
        Map<String, IncidentCause> byId = new HashMap<>();
        pages(open(flow))
                .limit(MOST_GROUPED / PAGE)
                .flatMap(List::stream)
                .map(IncidentCause::of)
                .forEach(cause -> byId.merge(cause.id(), cause, IncidentCause::withEarlier));
        return new IncidentCauses(
                byId.values().stream()
                        .sorted(Comparator.comparingLong(IncidentCause::incidents)
                                .reversed()
                                .thenComparing(IncidentCause::id))
                        .limit(MOST_CAUSES)
                        .toList(),
                open(flow).count());
    }

    /** Newest first, so that an incident that a retry opens again lies behind and is not retried twice. */
    @POST
    @Path("/incident-causes/{id}/retry")
    @Allows(Role.OPERATOR)
    @Operation(summary = "Retry every open incident with this cause; naming its flow makes that quicker")
    public Retried retryIncidentCause(@RestPath String id, @RestQuery @Nullable String flow) {
        Incidents incidents = caller.sluice().incidents();
        return new Retried(pages(open(flow))
                .mapToLong(page -> retry(
                        incidents,
                        page.stream()
                                .filter(incident ->
                                        IncidentCause.of(incident).id().equals(id))
                                .toList()))
                .sum());
    }

    /** Side by side, so that they share commits. */
    private static long retry(Incidents incidents, List<Incident> chosen) {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<CompletableFuture<Boolean>> retries = chosen.stream()
                    .map(incident -> CompletableFuture.supplyAsync(() -> retry(incidents, incident), threads))
                    .toList();
            return retries.stream().filter(CompletableFuture::join).count();
        } catch (CompletionException e) {
            throw e.getCause() instanceof SluiceException refusal ? refusal : e;
        }
    }

    /** Gives false if its instance has been erased meanwhile. */
    private static boolean retry(Incidents incidents, Incident incident) {
        try {
            incidents.retry(incident.id());
            return true;
        } catch (SluiceException e) {
            if (e.code() != SluiceException.Code.NOT_FOUND) {
                throw e;
            }
            return false;
        }
    }

    private IncidentQuery open(@Nullable String flow) {
        IncidentQuery query = caller.sluice().incidents().query().state(Incident.State.OPEN);
        return flow == null ? query : query.flow(flow);
    }

    @SuppressWarnings("NullAway") // Null ends the iteration.
    private static Stream<List<Incident>> pages(IncidentQuery query) {
        return Stream.iterate(
                        query.page(PAGE, null),
                        Objects::nonNull,
                        page -> page.next() == null ? null : query.page(PAGE, page.next()))
                .map(Page::items);
    }
}
