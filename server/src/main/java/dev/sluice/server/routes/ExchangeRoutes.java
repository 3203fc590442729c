package dev.sluice.server.routes;

import dev.sluice.Exchange;
import dev.sluice.SluiceException;
import dev.sluice.TaskAnswer;
import dev.sluice.server.access.Allows;
import dev.sluice.server.access.Role;
import dev.sluice.server.http.Caller;
import dev.sluice.server.http.Problems;
import dev.sluice.server.http.Shutdown;
import dev.sluice.server.wire.Exchanges.AnswerTask;
import dev.sluice.server.wire.Exchanges.ExchangeTasks;
import dev.sluice.server.wire.Exchanges.Exchanged;
import dev.sluice.server.wire.Exchanges.ExtendLeases;
import dev.sluice.server.wire.Exchanges.TaskReceipt;
import dev.sluice.server.wire.Part;
import dev.sluice.server.wire.ProblemDocument;
import dev.sluice.server.wire.Requests;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/api/v1")
@Tag(name = "tasks")
@Produces(MediaType.APPLICATION_JSON)
@RunOnVirtualThread
public final class ExchangeRoutes {
    private static final int MOST_ITEMS = 1_000;

    private final Caller caller;
    private final Shutdown shutdown;

    ExchangeRoutes(Caller caller, Shutdown shutdown) {
        this.caller = caller;
        this.shutdown = shutdown;
    }

    @POST
    @Path("/tasks/exchange")
    @Allows(Role.WORKER)
    @Operation(summary = "Answer many tasks, extend many leases and fetch the next, with a receipt for each")
    public Exchanged exchangeTasks(ExchangeTasks request) {
        List<TaskAnswer> answers = new ArrayList<>();
        Map<Integer, Exchange.Receipt> malformed = new LinkedHashMap<>();
        for (Part<AnswerTask> answer : bounded(Objects.requireNonNullElse(request.answers(), List.of()))) {
            int index = answers.size() + malformed.size();
            try {
                answers.add(answer.read("answers/" + index, AnswerTask.class).toAnswer());
            } catch (SluiceException e) {
                malformed.put(index, new Exchange.Receipt(answer.text("id"), e));
            }
        }
        Exchange.Result result = caller.sluice().tasks().exchange(withTheRest(Exchange.of(answers), request));
        List<Exchange.Receipt> receipts = new ArrayList<>(result.answers());
        malformed.forEach(receipts::add);
        return new Exchanged(show(receipts), show(result.leases()), result.tasks());
    }

    private Exchange withTheRest(Exchange answers, ExchangeTasks request) {
        Exchange exchange = answers;
        if (request.extend() != null) {
            ExtendLeases extend = request.extend().read("extend", ExtendLeases.class);
            exchange = exchange.extend(
                    bounded(extend.tasks()).stream()
                            .map(lease -> lease.read("extend/tasks", Exchange.Lease.class))
                            .toList(),
                    extend.lease());
        }
        if (request.fetch() != null) {
            BooleanSupplier hasLeft = caller.hasLeft();
            exchange = exchange.thenFetch(request.fetch()
                    .read("fetch", Requests.FetchTasks.class)
                    .toFetch()
                    .unless(() -> hasLeft.getAsBoolean() || shutdown.hasBegun()));
        }
        return exchange;
    }

    /** The engine would not count the malformed ones, each of which costs a receipt. */
    private static <T> List<T> bounded(List<T> items) {
        if (items.size() > MOST_ITEMS) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST,
                    "A list of an exchange has " + items.size() + " items, and may have " + MOST_ITEMS);
        }
        return items;
    }

    private static List<TaskReceipt> show(List<Exchange.Receipt> receipts) {
        return receipts.stream().map(ExchangeRoutes::show).toList();
    }

    private static TaskReceipt show(Exchange.Receipt receipt) {
        if (receipt.failure() == null) {
            return new TaskReceipt(receipt.id(), 200, null, null);
        }
        ProblemDocument problem = Problems.ofPart(receipt.failure());
        return new TaskReceipt(receipt.id(), problem.status(), problem.code(), problem.detail());
    }
}
