package dev.sluice.server.routes;

import dev.sluice.Page;
import dev.sluice.ParkedEvent;
import dev.sluice.SluiceException;
import dev.sluice.Source;
import dev.sluice.internal.json.Json;
import dev.sluice.rabbitmq.DeadLetter;
import dev.sluice.rabbitmq.RabbitMqSource;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.Role;
import dev.sluice.server.http.Caller;
import dev.sluice.server.http.Node;
import dev.sluice.server.http.Paging;
import dev.sluice.server.wire.Answers.Done;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1")
@Tag(name = "connectors")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public final class ConnectorRoutes {
    public record SourceHealth(
            String name,
            boolean healthy,
            String detail,
            long accepted,
            long deadLettered,
            @Nullable Long deadLetters) {}

    public record SinkHealth(
            String name,
            long pending,
            long lagMillis,
            @Nullable String failure,
            long parked) {}

    public record Replayed(long replayed) {}

    private final Caller caller;
    private final Node node;

    ConnectorRoutes(Caller caller, Node node) {
        this.caller = caller;
        this.node = node;
    }

    @GET
    @Path("/sources")
    @Allows(Role.VIEWER)
    @Operation(summary = "List this node's sources, with their health")
    public Page<SourceHealth> listSources(@RestQuery @Nullable Integer limit, @RestQuery @Nullable String cursor) {
        return page(
                caller.sluice().connectors().sources(),
                limit,
                cursor,
                (name, source) -> new SourceHealth(
                        name,
                        source.healthy(),
                        source.detail(),
                        source.accepted(),
                        source.deadLettered(),
                        source.healthy() ? deadLettersOf(name) : null));
    }

    @POST
    @Path("/sources/{name}/replay")
    @Allows(Role.OPERATOR)
    @Operation(summary = "Move a source's dead letters back to its queue")
    public Replayed replayDeadLetters(@RestPath String name) {
        return new Replayed(queueOf(name).replayDeadLetters());
    }

    @GET
    @Path("/sources/{name}/dead-letters")
    @Allows(Role.VIEWER)
    @Operation(summary = "Look at a source's oldest dead letters, with their reasons")
    public Page<DeadLetter> listDeadLetters(@RestPath String name, @RestQuery @Nullable Integer limit) {
        return new Page<>(queueOf(name).deadLetters(Paging.limit(limit)), null);
    }

    @GET
    @Path("/sinks")
    @Allows(Role.VIEWER)
    @Operation(summary = "List every node's sinks, with how far behind they are")
    public Page<SinkHealth> listSinks(@RestQuery @Nullable Integer limit, @RestQuery @Nullable String cursor) {
        return page(
                caller.sluice().connectors().sinks(),
                limit,
                cursor,
                (name, sink) ->
                        new SinkHealth(name, sink.pending(), sink.lag().toMillis(), sink.failure(), sink.parked()));
    }

    @GET
    @Path("/sinks/{name}/parked")
    @Allows(Role.VIEWER)
    @Operation(summary = "List the events that a sink refuses")
    public Page<ParkedEvent> listParkedEvents(
            @RestPath String name, @RestQuery @Nullable Integer limit, @RestQuery @Nullable String cursor) {
        return caller.sluice().connectors().parked(name, Paging.limit(limit), cursor);
    }

    @POST
    @Path("/sinks/{name}/replay")
    @Allows(Role.OPERATOR)
    @Operation(summary = "Offer a sink its parked events again at once")
    public Replayed replayParkedEvents(@RestPath String name) {
        return new Replayed(caller.sluice().connectors().replayParked(name));
    }

    @DELETE
    @Path("/sinks/{name}/parked/{id}")
    @Allows(Role.ADMIN)
    @Operation(summary = "Drop a parked event, so that those behind it go on")
    public Done discardParkedEvent(@RestPath String name, @RestPath String id) {
        caller.sluice().connectors().discardParked(name, id);
        return new Done(id);
    }

    @DELETE
    @Path("/sinks/{name}")
    @Allows(Role.ADMIN)
    @Operation(summary = "Stop keeping events for a sink that no node has any more, and drop those it has yet to get")
    public Done removeSink(@RestPath String name) {
        caller.sluice().connectors().removeSink(name);
        return new Done(name);
    }

    /** Null if that cannot be known. */
    private @Nullable Long deadLettersOf(String name) {
        try {
            return node.sources().get(name) instanceof RabbitMqSource queue ? queue.countDeadLetters() : null;
        } catch (SluiceException brokerIsAway) {
            return null;
        }
    }

    private RabbitMqSource queueOf(String name) {
        Source source = caller.sluice().connectors().sources().containsKey(name)
                ? node.sources().get(name)
                : null;
        if (source == null) {
            throw new SluiceException(SluiceException.Code.NOT_FOUND, "This node has no source " + Json.quote(name));
        }
        if (!(source instanceof RabbitMqSource queue)) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST,
                    "The dead letters of a topic are with its own subscribers, not with Sluice");
        }
        return queue;
    }

    private static <S, T> Page<T> page(
            Map<String, S> byName, @Nullable Integer limit, @Nullable String cursor, BiFunction<String, S, T> view) {
        Page<String> names = Paging.of(List.copyOf(byName.keySet()), name -> name, limit, cursor);
        return new Page<>(
                names.items().stream()
                        .map(name -> view.apply(name, Objects.requireNonNull(byName.get(name))))
                        .toList(),
                names.next());
    }
}
