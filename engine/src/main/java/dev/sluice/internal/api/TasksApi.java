package dev.sluice.internal.api;

import dev.sluice.BusinessError;
import dev.sluice.Exchange;
import dev.sluice.ExternalTask;
import dev.sluice.Fetch;
import dev.sluice.FetchedTask;
import dev.sluice.SluiceException;
import dev.sluice.TaskQuery;
import dev.sluice.Tasks;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.api.request.LargePages;
import dev.sluice.internal.api.request.Pages;
import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.Unparsed;
import dev.sluice.internal.operation.ExternalDecisions;
import dev.sluice.internal.runtime.dispatch.Workers;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.StoredTrace;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.StoredRow;
import dev.sluice.internal.store.task.TaskRow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@link Tasks} on a node. */
final class TasksApi implements Tasks {
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    private final Caller caller;

    TasksApi(Caller caller) {
        this.caller = caller;
    }

    @Override
    public List<FetchedTask> fetch(Fetch request) {
        check(request);
        return caller.holding(hold -> caller.node().workers.fetch(request, hold)).stream()
                .map(TasksApi::show)
                .toList();
    }

    @Override
    public Exchange.Result exchange(Exchange request) {
        return new Exchanges(caller, this).carryOut(request);
    }

    void check(Fetch request) {
        caller.bounds().name("worker's name", request.worker());
        caller.millis("lease", request.lease(), 1);
        if (request.topics().isEmpty()) {
            throw Rejections.badRequest("A fetch needs at least one topic");
        }
        if (request.max() < 1 || request.max() > Pages.LARGEST) {
            throw Rejections.badRequest(
                    "A fetch's max must be from 1 to " + Pages.LARGEST + ", but is " + request.max());
        }
        if (request.waitUpTo().isNegative() || request.waitUpTo().compareTo(LONGEST_WAIT) > 0) {
            throw Rejections.badRequest("A fetch can wait for up to 5 minutes, but not for " + request.waitUpTo());
        }
    }

    @Override
    public void complete(String id, String token, Map<String, ? extends @Nullable Object> variables) {
        completeWith(id, token, variables);
    }

    @Override
    public void complete(String id, Map<String, ? extends @Nullable Object> variables) {
        completeWith(id, null, variables);
    }

    @Override
    public void fail(String id, @Nullable String token, String message) {
        failWith(id, token, new Outcome.Failure(message));
    }

    @Override
    public void fail(String id, @Nullable String token, BusinessError error) {
        String code = caller.bounds().name("error code", error.code());
        Outcome raised =
                new Outcome.Raised(code, Objects.requireNonNullElse(error.getMessage(), code), VariableDelta.NONE);
        failWith(id, token, raised);
    }

    @Override
    public void extend(String id, String token, Duration lease) {
        Exchange request = Exchange.of(List.of()).extend(List.of(new Exchange.Lease(id, token)), lease);
        RuntimeException failure = exchange(request).leases().getFirst().failure();
        if (failure != null) {
            throw failure;
        }
    }

    void requireLease(String id, String token) {
        ExternalDecisions.requireLease(rowOf(id), token, caller.node().now());
    }

    @Override
    public ExternalTask claim(String id, String assignee) {
        return assign(id, null, caller.bounds().name("assignee", assignee));
    }

    @Override
    public ExternalTask unclaim(String id) {
        return assign(id, null, null);
    }

    @Override
    public ExternalTask unclaim(String id, String assignee) {
        return assign(id, assignee, null);
    }

    @Override
    public ExternalTask get(String id) {
        return caller.answer(() -> show(caller.store(), rowOf(id)), LargePages.Shown::bytes)
                .item();
    }

    @Override
    public TaskQuery query() {
        return new TaskSearch(caller);
    }

    static Position placeOf(TaskRow task) {
        return new Position(task.createdAt(), task.id());
    }

    static LargePages.Shown<ExternalTask> show(QueryRepository store, TaskRow task) {
        Visit visit = Visit.of(task);
        String input = visit.inputApart == null
                ? visit.input
                : store.findDocument(Names.visitInput(task.id()))
                        .map(Document::body)
                        .orElse(null);
        ExternalTask shown = new ExternalTask(
                task.id(),
                Objects.requireNonNull(task.instanceId()),
                task.flow(),
                visit.step,
                task.content().topic(),
                task.content().assignee(),
                task.state().owner(),
                Instant.ofEpochMilli(task.createdAt()),
                input == null ? null : Unparsed.value(input));
        return new LargePages.Shown<>(
                placeOf(task), shown, StoredRow.OVERHEAD_BYTES + (input == null ? 0L : input.length()));
    }

    private static FetchedTask show(Workers.Leased leased) {
        TaskRow task = leased.task();
        Assignment work = leased.assignment();
        return new FetchedTask(
                task.id(),
                task.lease().token(),
                Objects.requireNonNull(work.channel()),
                work.instanceId(),
                work.flow(),
                work.step(),
                work.businessKey(),
                work.attempt(),
                work.idempotencyKey(),
                Instant.ofEpochMilli(task.state().dueAt()),
                work.input() == null ? null : Unparsed.value(work.input()),
                Unparsed.values(work.variables()),
                StoredTrace.parentOf(work.trace()),
                StoredTrace.stateOf(work.trace()));
    }

    private void completeWith(String id, @Nullable String token, Map<String, ? extends @Nullable Object> variables) {
        String json = checked(variables);
        answer(
                id,
                token,
                new Outcome.Success(json, VariableDelta.NONE),
                facts -> ExternalDecisions.complete(facts, id, token, json));
    }

    private void failWith(String id, @Nullable String token, Outcome outcome) {
        answer(id, token, outcome, facts -> ExternalDecisions.fail(facts, id, token, outcome));
    }

    /** A worker whose step has gone on without it is refused, but the work was done, so that is recorded. */
    private void answer(
            String id, @Nullable String token, Outcome outcome, Function<Facts, Decision<Boolean>> decision) {
        String taskId = existing(id);
        try {
            caller.decide(decision);
        } catch (SluiceException e) {
            if (e.code() == SluiceException.Code.NOT_FOUND && token != null) {
                caller.node().cancellations.recordLate(taskId, token, outcome);
            }
            if (e.code() == SluiceException.Code.NOT_FOUND || e.code() == SluiceException.Code.LEASE_LOST) {
                caller.node().permits.releaseLate(taskId, token);
            }
            throw e;
        }
    }

    /** Sorted, so that a repeat is known whatever the order of its fields. */
    String checked(Map<String, ? extends @Nullable Object> variables) {
        return Json.write(Unparsed.values(caller.bounds().variables(variables)));
    }

    private ExternalTask assign(String id, @Nullable String from, @Nullable String assignee) {
        caller.decide(facts -> ExternalDecisions.assign(facts, existing(id), from, assignee));
        return get(id);
    }

    private TaskRow rowOf(String id) {
        return caller.store()
                .findTask(existing(id))
                .filter(TaskRow::isOpenToAnswers)
                .orElseThrow(() -> Rejections.noTask(id));
    }

    private static String existing(String id) {
        return Caller.existing(id, Rejections::noTask);
    }
}
