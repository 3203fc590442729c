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
import dev.sluice.internal.api.request.Pages;
import dev.sluice.internal.api.task.TaskSearch;
import dev.sluice.internal.api.task.TaskViews;
import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.decision.Rights;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.Unparsed;
import dev.sluice.internal.operation.ClaimDecisions;
import dev.sluice.internal.operation.ExternalDecisions;
import dev.sluice.internal.runtime.dispatch.Handover;
import dev.sluice.internal.runtime.dispatch.Workers;
import dev.sluice.internal.state.Asked;
import dev.sluice.internal.state.StoredTrace;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.task.TaskRow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@link Tasks} on a node. */
final class TasksApi implements Tasks {
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    private final Caller caller;

    /** Set for the answers of an exchange that also fetches. */
    private final @Nullable Handover handover;

    TasksApi(Caller caller) {
        this(caller, null);
    }

    TasksApi(Caller caller, @Nullable Handover handover) {
        this.caller = caller;
        this.handover = handover;
    }

    @Override
    public List<FetchedTask> fetch(Fetch request) {
        check(request);
        return caller.holding(hold -> caller.node().workers.fetch(request, this::isOfWorkersFlow, hold)).stream()
                .map(TasksApi::show)
                .toList();
    }

    @Override
    public Exchange.Result exchange(Exchange request) {
        return new Exchanges(caller, this).carryOut(request);
    }

    boolean isOfWorkersFlow(String flow) {
        return caller.rights().has(Rights.Duty.ANSWER_OPEN, flow);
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
        ExternalDecisions.requireLease(knownRowOf(id), token, caller.node().now());
    }

    @Override
    public ExternalTask claim(String id, String assignee) {
        caller.bounds().name("assignee", assignee);
        return assign(id, facts -> ClaimDecisions.claim(facts, id, assignee));
    }

    @Override
    public ExternalTask unclaim(String id) {
        return assign(id, facts -> ClaimDecisions.unclaim(facts, id, null));
    }

    @Override
    public ExternalTask unclaim(String id, String assignee) {
        return assign(id, facts -> ClaimDecisions.unclaim(facts, id, assignee));
    }

    @Override
    public ExternalTask reassign(String id, String assignee) {
        caller.bounds().name("assignee", assignee);
        return assign(id, facts -> ClaimDecisions.reassign(facts, id, assignee));
    }

    @Override
    public ExternalTask get(String id) {
        return show(() -> {
            TaskRow task = knownRowOf(id);
            String assignee = task.content().assignee();
            if (assignee != null && !caller.rights().sees(task.flow(), Asked.of(task), assignee)) {
                throw Rejections.claimedBy(assignee);
            }
            return task;
        });
    }

    @Override
    public TaskQuery query() {
        return new TaskSearch(caller);
    }

    private ExternalTask show(Supplier<TaskRow> row) {
        return caller.answer(() -> new TaskViews(caller.node()).show(row.get()), TaskViews.Sized::bytes)
                .task();
    }

    static FetchedTask show(Workers.Leased leased) {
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
            caller.node().workers.answer(taskId, token, caller.rights(), handover, decision);
        } catch (SluiceException e) {
            if (caller.rights().reach().isConfined()
                    && caller.store()
                            .findTask(taskId)
                            .filter(task -> !caller.reaches(task.flow()))
                            .isPresent()) {
                throw e;
            }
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

    /** The caller is shown the task as it has left it, even if it could not ask for it any more. */
    private ExternalTask assign(String id, Function<Facts, Decision<Boolean>> decision) {
        existing(id);
        caller.decide(decision);
        return show(() -> rowOf(id));
    }

    private TaskRow knownRowOf(String id) {
        TaskRow task = rowOf(id);
        if (!caller.rights().knowsOf(task.flow(), Asked.of(task), task.content().assignee())) {
            throw Rejections.noTask(id);
        }
        return task;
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
