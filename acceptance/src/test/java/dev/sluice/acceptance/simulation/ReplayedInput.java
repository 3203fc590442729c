package dev.sluice.acceptance.simulation;

import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.history.Entry;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.history.RawJson;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.instance.Attempts;
import dev.sluice.internal.instance.ConditionCatches;
import dev.sluice.internal.instance.FreeJoins;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.Joins;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.instance.StepContext;
import dev.sluice.internal.instance.Subscriptions;
import dev.sluice.internal.instance.Timers;
import dev.sluice.internal.instance.Troubles;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.Unparsed;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.operation.VariableDecisions;
import dev.sluice.internal.rollout.CatchUp;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.state.TimerState;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.task.TaskKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Hands an instance one thing that came in. {@code effects} are the events that were recorded between it and the next. */
record ReplayedInput(InstanceEdit edit, List<Entry> effects) {
    void apply(Entry entry) {
        switch (entry) {
            case Input input -> apply(input);
            case InstanceEntry.VariablesChanged repair
            when repair.step() == null -> edit.changeVariables(null, deltaOf(repair));
            case InstanceEntry.Finished end
            when end.state().equals("cancelled") && !edit.hasEnded() -> edit.end(InstanceStatus.CANCELLED, null);
            default -> {}
        }
    }

    private void apply(Input input) {
        switch (input) {
            case Input.Entered entered -> edit.walk().enter(at(entered.path()));
            case Input.Succeeded success ->
                ifTaken(StepEntry.Finished.class, () -> succeed(at(success.path()), textOf(success.result())));
            case Input.Raised raised ->
                ifTaken(
                        StepEntry.ErrorCaught.class,
                        () -> Attempts.raise(
                                edit,
                                at(raised.path()),
                                new Outcome.Raised(
                                        raised.error(), raised.message(), changes(), RawJson.textOf(raised.data()))));
            case Input.Failed failed ->
                Attempts.settle(
                        edit,
                        at(failed.path()),
                        new Outcome.Failure(failed.message(), failed.error(), RawJson.textOf(failed.data()), 0, false));
            case Input.Arrived arrived ->
                ifTaken(StepEntry.EventReceived.class, () -> deliver(at(arrived.path()), arrived.events()));
            case Input.Fired fired -> Timers.fire(edit, at(fired.path()), timerOf(at(fired.path()), fired.catchId()));
            case Input.Joined joined -> Joins.release(edit, at(joined.path()));
            case Input.Retried retried -> InstanceDecisions.tryAgain(edit, at(retried.path()));
            case Input.Recomputed recomputed -> VariableDecisions.recompute(edit, at(recomputed.path()));
            case Input.TimerMoved moved -> {
                OpenVisit open = at(moved.path());
                TimerState timer = timerOf(open, moved.catchId());
                open.visit.timers.set(open.visit.timers.indexOf(timer), timer.movedTo(moved.dueAt()));
            }
            case Input.RolledOut rollout -> new CatchUp(edit).passRollouts();
            case Input.ChildrenStarted children -> {}
            case Input.Met met ->
                FreeJoins.release(edit, met.paths().stream().map(this::at).toList());
            case Input.Satisfied met ->
                ConditionCatches.take(
                        edit,
                        at(met.path()),
                        edit.stepOf(at(met.path())).findCatch(met.catchId()).orElseThrow());
            case Input.Proceeded proceeded -> edit.visits().proceed(at(proceeded.path()));
            case Input.Offered offered ->
                new StepContext(edit, at(offered.path())).offer(offered.error(), offered.raisedBy());
            case Input.Attempted attempted -> at(attempted.path()).attempted = attempted;
            case Input.Answered answered ->
                edit.deeds().answer(at(answered.path(), true), answered.mayHaveActed(), answered.result());
            case Input.Propagated propagated -> Troubles.propagate(edit, at(propagated.path()), propagated.error());
            case Input.Withdrawn withdrawn -> edit.withdraw();
        }
    }

    /** What passed a limit, or met no catch, has only opened an incident. */
    private void ifTaken(Class<?> sign, Runnable apply) {
        if (effects.stream().anyMatch(sign::isInstance)) {
            apply.run();
        }
    }

    private void succeed(OpenVisit open, String result) {
        if (open.kind == TaskKind.CALL) {
            new StepContext(edit, open).finishWith(result);
        } else {
            Attempts.succeed(edit, open, new Outcome.Success(result, changes()));
        }
    }

    private void deliver(OpenVisit open, List<Input.Arrival> events) {
        Subscriptions.deliver(
                edit,
                open,
                events.stream()
                        .map(event -> new Subscriptions.Arrival(
                                open.visit.subscriptions.stream()
                                        .filter(awaited -> awaited.catchId()
                                                        .equals(Objects.requireNonNullElse(
                                                                event.catchId(), TimerState.OWN))
                                                && Objects.equals(awaited.key(), event.key()))
                                        .findFirst()
                                        .orElseThrow(),
                                new SentEvent(
                                        "",
                                        "",
                                        false,
                                        event.type(),
                                        event.key(),
                                        textOf(event.data()),
                                        0,
                                        null,
                                        event.broadcast())))
                        .toList());
    }

    private OpenVisit at(long path) {
        return at(path, false);
    }

    /** An undo that is begun again has the path that it had, whose attempt may still be out. */
    private OpenVisit at(long path, boolean isLate) {
        List<OpenVisit> found = edit.visits().all().stream()
                .filter(open -> open.path() == path && open.visit.isLate() == isLate)
                .toList();
        Promise.REPLAY.require(
                found.size() == 1 || (isLate && !found.isEmpty()),
                "the replay of %s has %s visits on path %s",
                edit.id(),
                found.size(),
                path);
        return found.getFirst();
    }

    private static TimerState timerOf(OpenVisit open, String catchId) {
        return open.visit.timers.stream()
                .filter(timer -> Objects.equals(timer.catchOrNull(), catchId))
                .findFirst()
                .orElseThrow();
    }

    private String textOf(Input.Data data) {
        if (data == null || data.keptAs() == null) {
            return RawJson.textOf(data == null ? null : data.json());
        }
        return data.equals(Input.Data.SPREAD)
                ? Json.write(Unparsed.values(changes().set()))
                : changes().set().get(data.keptAs());
    }

    /** What the input itself wrote, to whichever scopes. A catch writes its own result, and so does a scope that ends. */
    private VariableDelta changes() {
        VariableDelta all = effects.stream()
                .takeWhile(entry -> !(entry instanceof StepEntry.Finished
                        || entry instanceof StepEntry.ErrorCaught
                        || entry instanceof StepEntry.EventReceived))
                .filter(InstanceEntry.VariablesChanged.class::isInstance)
                .map(changed -> deltaOf((InstanceEntry.VariablesChanged) changed))
                .reduce(VariableDelta.NONE, VariableDelta::then);
        Map<String, String> set = new HashMap<>(all.set());
        set.remove(StepFields.PROBLEM);
        return new VariableDelta(set, all.unset());
    }

    private static VariableDelta deltaOf(InstanceEntry.VariablesChanged changed) {
        return new VariableDelta(RawJson.textsOf(changed.set()), Objects.requireNonNullElse(changed.unset(), Set.of()));
    }
}
