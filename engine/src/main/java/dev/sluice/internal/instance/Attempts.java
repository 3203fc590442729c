package dev.sluice.internal.instance;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.Retry;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.step.http.HttpRequests;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Steps that are tried, by a handler, a worker or a person: their input, their outcomes and their retries. */
public final class Attempts {
    private Attempts() {}

    static void enter(InstanceEdit edit, OpenVisit entry, Step step, Action.Attempted action)
            throws ExpressionException {
        Visit visit = edit.walk.prepare(entry, step);
        computeInput(edit, visit, action);
        Value assignee = action instanceof Action.External external ? external.assignee() : null;
        String assigned = assignee == null ? null : Evaluate.key(assignee, edit.scope());
        TaskKind kind = kindOf(action);
        OpenVisit open = edit.walk.beginWait(entry, kind, visit, readyStatus(kind));
        open.assignee = assigned;
        if (action instanceof Action.Task task && task.inline() && edit.facts.canRunInline(task.handler())) {
            settle(edit, open, edit.walk.runInline(assignment(edit, open)));
        } else {
            edit.inbox.takeKept(open);
        }
    }

    public static TaskKind kindOf(Action.Attempted action) {
        if (action instanceof Action.External external) {
            return external.topic() == null ? TaskKind.PERSON : TaskKind.WORKER;
        }
        return TaskKind.HANDLER;
    }

    /** The status of a visit that nothing is wrong with and nobody has leased. */
    public static TaskStatus readyStatus(TaskKind kind) {
        return kind == TaskKind.WORKER || kind.table() == TaskTable.EXECUTABLE
                ? TaskStatus.PENDING
                : TaskStatus.WAITING;
    }

    /** The values that {@link #computeInput} evaluates, as text. */
    public static String inputSource(Action.Attempted action) {
        Function<@Nullable Value, String> text = value -> value == null ? "" : value.text();
        return switch (action) {
            case Action.Task task ->
                Json.write(List.of(task.handler(), text.apply(task.input()), text.apply(task.timeLimit())));
            case Action.External external ->
                Json.write(List.of(String.valueOf(external.topic()), text.apply(external.input())));
            case Action.Http http -> Json.write(HttpRequests.source(http));
        };
    }

    public static void computeInput(InstanceEdit edit, Visit visit, Action.Attempted action)
            throws ExpressionException {
        switch (action) {
            case Action.Task task -> {
                visit.input = inputOf(edit, task.input());
                visit.timeLimitMillis = millisOf(edit, task.timeLimit());
                visit.channel = task.handler();
            }
            case Action.External external -> {
                visit.input = inputOf(edit, external.input());
                visit.channel = external.topic();
            }
            case Action.Http http -> {
                visit.input = edit.bounds.value("request", HttpRequests.of(http, edit.scope(), edit.bounds));
                visit.timeLimitMillis = millisOf(edit, http.timeLimit());
            }
        }
        visit.inputApart = null;
    }

    public static Assignment assignment(InstanceEdit edit, OpenVisit open) {
        Visit visit = open.visit;
        return new Assignment(
                edit.id(),
                edit.before.startedAt(),
                edit.flow.key(),
                visit.step,
                edit.before.businessKey(),
                visit.channel,
                visit.failures + 1,
                isInDoubt(edit, visit),
                visit.route,
                VisitParts.inputOf(edit.facts, open),
                visit.timeLimitMillis,
                ((Action.Attempted) edit.stepOf(open).action()).result() != null,
                edit.trace(),
                edit.variables.texts());
    }

    /** Records an outcome, whatever it is: one that passes a limit opens an incident. */
    public static void settle(InstanceEdit edit, OpenVisit open, Outcome outcome) {
        try {
            switch (outcome) {
                case Outcome.Success success -> succeed(edit, open, success);
                case Outcome.Raised raised -> raise(edit, open, raised);
                case Outcome.Failure failure -> fail(edit, open, failure, null);
                case Outcome.LeaseExpired expired ->
                    fail(
                            edit,
                            open,
                            new Outcome.Failure("The lease expired before the attempt had ended"),
                            expired.pauseMillis());
                case Outcome.Fatal fatal -> edit.incidents.open(open, fatal.message());
            }
        } catch (ExpressionException | SluiceException e) {
            edit.incidents.open(open, e.getMessage());
        }
    }

    /** Finishes the step, or throws if that would pass a limit. */
    public static void succeed(InstanceEdit edit, OpenVisit open, Outcome.Success success) {
        String result = ((Action.Attempted) edit.stepOf(open).action()).result();
        VariableDelta delta = success.variables();
        if (result != null) {
            delta = Troubles.withResult(delta, result, edit.bounds.variable(result, Json.parse(success.result())));
        } else if (open.kind.table() == TaskTable.EXTERNAL) {
            delta = new VariableDelta(edit.bounds.variables(Json.parseObject(success.result())), Set.of());
        }
        edit.changeVariables(open.visit.step, delta);
        edit.walk.finish(open);
    }

    public static void raise(InstanceEdit edit, OpenVisit open, Outcome.Raised raised) {
        Optional<Catch> taken = Troubles.catchOfError(edit.stepOf(open), raised.code());
        if (taken.isPresent()) {
            Troubles.take(edit, open, taken.get(), raised);
            return;
        }
        String code = Rejections.brief(raised.code());
        edit.incidents.open(
                open,
                "Nothing catches the error " + code + (raised.message().equals(code) ? "" : ": " + raised.message()),
                code);
    }

    private static void fail(InstanceEdit edit, OpenVisit open, Outcome.Failure failure, @Nullable Long ownDelay)
            throws ExpressionException {
        Step step = edit.stepOf(open);
        Retry retry = ((Action.Attempted) step.action()).retry();
        Visit visit = open.visit;
        visit.failures++;
        visit.lastFailure = Rejections.brief(failure.message());
        visit.inDoubt |=
                failure.inDoubt() && step.action() instanceof Action.Http && edit.facts.mayStore(StoreFormat.V0_2);
        edit.history.add(new StepEntry.AttemptFailed(visit.step, visit.failures, visit.lastFailure));
        if (visit.failures < retry.attempts()) {
            long delay = Math.max(
                    failure.restMillis(),
                    ownDelay != null ? ownDelay : delayMillis(retry, visit.failures, edit.scope()));
            open.become(readyStatus(open.kind), edit.now + Math.min(delay, edit.bounds.latestDue() - edit.now));
            return;
        }
        Troubles.catchOfFailure(step)
                .ifPresentOrElse(
                        taken -> Troubles.take(
                                edit,
                                open,
                                taken,
                                new Outcome.Raised(
                                        failure.code(), failure.message(), VariableDelta.NONE, failure.data())),
                        () -> edit.incidents.open(open, visit.lastFailure));
    }

    /** Until the store's upgrade is finished, the doubt cannot be stored, and any failure is taken for one. */
    private static boolean isInDoubt(InstanceEdit edit, Visit visit) {
        return visit.inDoubt || (visit.failures > 0 && !edit.facts.mayStore(StoreFormat.V0_2));
    }

    private static long delayMillis(Retry retry, int failures, Scope scope) throws ExpressionException {
        if (!retry.delays().isEmpty()) {
            return millisOf(retry.delays().get(Math.min(failures, retry.delays().size()) - 1), scope);
        }
        long first = millisOf(retry.delay(), scope);
        double grown = first * Math.pow(retry.multiplier().doubleValue(), failures - 1);
        // The default cap is not to shorten a longer first delay.
        return (long) Math.min(grown, (double) Math.max(first, millisOf(retry.maxDelay(), scope)));
    }

    private static long millisOf(Value duration, Scope scope) throws ExpressionException {
        return Timers.after(duration, scope) - scope.now().toEpochMilli();
    }

    private static @Nullable Long millisOf(InstanceEdit edit, @Nullable Value duration) throws ExpressionException {
        return duration == null ? null : millisOf(duration, edit.scope());
    }

    private static @Nullable String inputOf(InstanceEdit edit, @Nullable Value input) throws ExpressionException {
        return input == null ? null : edit.bounds.value("step's input", input.evaluate(edit.scope()));
    }
}
