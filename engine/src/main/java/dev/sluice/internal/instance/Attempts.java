package dev.sluice.internal.instance;

import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.expression.Timekeeping;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.EventWait;
import dev.sluice.internal.flow.Retry;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.flow.Timing;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.GrantList;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Steps that are tried, by a handler, a worker or a person: their input, their outcomes and their retries. */
public final class Attempts {
    private Attempts() {}

    static void enter(InstanceEdit edit, OpenVisit entry, Attempting action) throws ExpressionException {
        Visit visit = edit.walk().prepare(entry);
        computeInput(edit, visit, action);
        Questions.ask(edit, visit, action);
        String assignee = action.assignee(edit.locals().scope(visit.sees()));
        OpenVisit open = edit.walk().beginWait(entry, action.kind(), visit);
        open.assignee = assignee;
        if (action instanceof Action.Task task
                && task.inline()
                && task.throttle() == null
                && mayGoUnstored(edit, open)
                && edit.facts().canRunInline(task.handler())) {
            settle(edit, open, edit.walk().runInline(assignment(edit, open)));
        } else {
            edit.inbox().takeKept(open);
        }
    }

    /** An undo must know of an attempt before it is made, and only a stored one can be interrupted. */
    private static boolean mayGoUnstored(InstanceEdit edit, OpenVisit open) {
        Step step = edit.stepOf(open);
        return !Deeds.areKeptFor(edit.definition(), step)
                && step.catches().stream().allMatch(each -> switch (each.cause()) {
                    case Timing timing -> !each.interrupt();
                    case EventWait event -> false;
                    case Catch.Condition condition -> false;
                    case Catch.ErrorCode error -> true;
                    case Catch.Failed failed -> true;
                });
    }

    /** The status of a visit that nothing is wrong with and nobody has leased. */
    public static TaskStatus readyStatus(TaskKind kind) {
        return kind == TaskKind.WORKER || kind.table() == TaskTable.EXECUTABLE
                ? TaskStatus.PENDING
                : TaskStatus.WAITING;
    }

    public static void computeInput(InstanceEdit edit, Visit visit, Attempting action) throws ExpressionException {
        Attempting.Work work = action.work(edit.locals().scope(visit.sees()), edit.bounds());
        visit.priority = edit.priorities().current();
        visit.throttle = action.throttle();
        visit.channel = work.channel();
        visit.input = work.input();
        visit.timeLimitMillis = work.timeLimitMillis();
        visit.inputApart = null;
    }

    public static Assignment assignment(InstanceEdit edit, OpenVisit open) {
        Visit visit = open.visit;
        Step step = edit.stepOf(open);
        return new Assignment(
                edit.id(),
                edit.before().startedAt(),
                edit.flow().key(),
                visit.step,
                edit.before().businessKey(),
                visit.channel,
                visit.failures + 1,
                isInDoubt(edit, visit),
                visit.route,
                VisitParts.inputOf(edit.facts(), open),
                visit.timeLimitMillis,
                ((Action.Attempted) step.action()).result() != null || step.undo() != null,
                edit.trace(),
                edit.locals().all(visit.sees()),
                visit.channel != null
                        ? GrantList.Allowance.NONE
                        : GrantList.of(edit.facts().get(new Read.One(GrantList.KEY)))
                                .allowanceOf(edit.definition()));
    }

    /** Records an outcome, whatever it is: one that passes a limit opens an incident. */
    public static void settle(InstanceEdit edit, OpenVisit open, Outcome outcome) {
        // A later version may give the step an undo.
        open.visit.mayHaveActed |= outcome.mayHaveActed() && edit.facts().mayStore(StoreFormat.V0_2);
        open.isOut = false;
        edit.incidents().unlessItFails(open, () -> {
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
                case Outcome.Fatal fatal -> edit.incidents().open(open, fatal.message());
            }
        });
    }

    /** Finishes the step, or throws if that would pass a limit. */
    public static void succeed(InstanceEdit edit, OpenVisit open, Outcome.Success success) {
        String result = ((Action.Producing) edit.stepOf(open).action()).result();
        boolean spreads = open.kind.table() == TaskTable.EXTERNAL;
        edit.cameIn(new Input.Succeeded(
                open.path(),
                result != null
                        ? Input.Data.keptAs(result)
                        : spreads ? Input.Data.SPREAD : Input.Data.unkept(success.result())));
        VariableDelta delta = success.variables();
        if (result != null) {
            delta = Troubles.withResult(delta, result, edit.bounds().variable(result, Json.parse(success.result())));
        } else if (spreads) {
            delta = new VariableDelta(edit.bounds().variables(Json.parseObject(success.result())), Set.of());
        }
        edit.locals().change(open.visit.step, open.visit.sees(), delta, result);
        open.outcome = success.result();
        edit.walk().finish(open);
    }

    public static void raise(InstanceEdit edit, OpenVisit open, Outcome.Raised raised) {
        open.hasRaised = true;
        Optional<Troubles.Taker> taker = Troubles.find(edit, open, Troubles.Kind.ERROR, raised.code());
        edit.cameIn(new Input.Raised(
                open.path(),
                Rejections.brief(raised.code()),
                Rejections.brief(raised.message()),
                Troubles.dataForHistory(edit, taker, raised.data())));
        if (taker.isPresent()) {
            edit.incidents().unlessItFails(open, () -> Troubles.take(edit, open, open.visit.step, taker.get(), raised));
            return;
        }
        String code = Rejections.brief(raised.code());
        if (Troubles.passToParent(edit, open, code)) {
            return;
        }
        edit.incidents()
                .open(
                        open,
                        "Nothing catches the error " + code
                                + (raised.message().equals(code) ? "" : ": " + raised.message()),
                        code);
    }

    private static void fail(InstanceEdit edit, OpenVisit open, Outcome.Failure failure, @Nullable Long ownDelay)
            throws ExpressionException {
        Step step = edit.stepOf(open);
        Retry retry = ((Action.Attempted) step.action()).retry();
        Visit visit = open.visit;
        visit.onlyRolledBack = failure.isRolledBack()
                && (visit.failures == 0 || visit.onlyRolledBack)
                && edit.facts().mayStore(StoreFormat.V0_2);
        visit.failures++;
        visit.lastFailure = Rejections.brief(failure.message());
        visit.inDoubt |= failure.inDoubt()
                && ((Attempting) step.action()).remembersDoubt()
                && edit.facts().mayStore(StoreFormat.V0_2);
        Optional<Troubles.Taker> takesOver = visit.failures < retry.attempts()
                ? Optional.empty()
                : Troubles.find(edit, open, Troubles.Kind.FAILURE, failure.code());
        edit.cameIn(new Input.Failed(
                open.path(),
                Rejections.brief(failure.code()),
                visit.lastFailure,
                Troubles.dataForHistory(edit, takesOver, failure.data())));
        edit.history().add(new StepEntry.AttemptFailed(visit.step, visit.failures, visit.lastFailure));
        if (visit.failures < retry.attempts()) {
            long delay = Math.max(failure.restMillis(), ownDelay != null ? ownDelay : delayMillis(edit, retry, visit));
            open.become(
                    readyStatus(open.kind),
                    edit.now() + Math.min(delay, edit.bounds().latestDue() - edit.now()));
            return;
        }
        takesOver.ifPresentOrElse(
                taker -> Troubles.take(
                        edit,
                        open,
                        visit.step,
                        taker,
                        new Outcome.Raised(failure.code(), failure.message(), VariableDelta.NONE, failure.data())),
                () -> edit.incidents().open(open, visit.lastFailure));
    }

    /** Until the store's upgrade is finished, the doubt cannot be stored, and any failure is taken for one. */
    private static boolean isInDoubt(InstanceEdit edit, Visit visit) {
        return visit.inDoubt || (visit.failures > 0 && !edit.facts().mayStore(StoreFormat.V0_2));
    }

    private static long delayMillis(InstanceEdit edit, Retry retry, Visit visit) throws ExpressionException {
        Scope scope = edit.locals().scope(visit.sees());
        int failures = visit.failures;
        if (!retry.delays().isEmpty()) {
            Value delay = retry.delays().get(Math.min(failures, retry.delays().size()) - 1);
            Timekeeping timekeeping = edit.definition().timekeeping();
            return timekeeping.due(delay, timekeeping.span(delay, scope), edit.now(), scope.limits()) - edit.now();
        }
        long first = Timers.millisOf(retry.delay(), scope);
        double grown = first * Math.pow(retry.multiplier().doubleValue(), failures - 1);
        // The default cap is not to shorten a longer first delay.
        return (long) Math.min(grown, (double) Math.max(first, Timers.millisOf(retry.maxDelay(), scope)));
    }
}
