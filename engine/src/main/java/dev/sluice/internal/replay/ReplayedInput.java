package dev.sluice.internal.replay;

import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.history.Entry;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.history.RawJson;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.instance.Attempts;
import dev.sluice.internal.instance.ConditionCatches;
import dev.sluice.internal.instance.Detours;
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
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One entry of history, with the events that were recorded between it and the next input. */
public record ReplayedInput(Entry entry, List<Entry> effects) {
    /** Finds the visit that history names by its path. */
    public interface Paths {
        OpenVisit find(long path, boolean isLate);

        default OpenVisit at(long path) {
            return find(path, false);
        }
    }

    /** Whether the entry is something that came in, and not only an effect. */
    static boolean cameIn(Entry entry, InstanceEdit edit) {
        return entry instanceof Input
                || (entry instanceof InstanceEntry.VariablesChanged repair && repair.step() == null)
                || (entry instanceof InstanceEntry.Finished end && end.state().equals("cancelled") && !edit.hasEnded());
    }

    /** Hands it to the instance, if it is something that came in. */
    public void applyTo(InstanceEdit edit, Paths paths) {
        switch (entry) {
            case Input input -> apply(edit, paths, input);
            case InstanceEntry.VariablesChanged repair -> edit.changeVariables(null, deltaOf(repair));
            case InstanceEntry.Finished cancellation -> edit.end(InstanceStatus.CANCELLED, null);
            default -> throw new IllegalArgumentException(entry + " is only an effect");
        }
    }

    /** Of an entry that ends an attempt or a call. */
    public Outcome outcome() {
        return switch (entry) {
            case Input.Succeeded success -> new Outcome.Success(textOf(success.result()), besides(success.result()));
            case Input.Raised raised ->
                new Outcome.Raised(
                        raised.error(), raised.message(), besidesCaught(raised), RawJson.textOf(raised.data()));
            case Input.Failed failed ->
                new Outcome.Failure(failed.message(), failed.error(), RawJson.textOf(failed.data()), 0, false);
            default -> throw new IllegalArgumentException(entry + " is no outcome");
        };
    }

    /** Hands an outcome to the visit of an attempt or a call. */
    public static void settle(InstanceEdit edit, OpenVisit open, Outcome outcome) {
        if (open.kind == TaskKind.CALL && outcome instanceof Outcome.Success success) {
            StepContext call = new StepContext(edit, open);
            if (call.action(Action.Call.class).merges()) {
                call.finishMerging(
                        success.result() == null
                                ? Map.of()
                                : call.bounds().variables(Json.parseObject(success.result())));
            } else {
                call.finishWith(success.result());
            }
        } else if (outcome instanceof Outcome.Raised raised) {
            Attempts.raise(edit, open, raised);
        } else {
            Attempts.settle(edit, open, outcome);
        }
    }

    /** What passed a limit, or met no catch, has only opened an incident, and lacks the effect. */
    public boolean had(Class<? extends Entry> effect) {
        return effects.stream().anyMatch(effect::isInstance);
    }

    private void apply(InstanceEdit edit, Paths paths, Input input) {
        switch (input) {
            case Input.Entered entered -> edit.walk().enter(paths.at(entered.path()));
            case Input.Succeeded success ->
                ifTaken(StepEntry.Finished.class, paths.at(success.path()), open -> settle(edit, open, outcome()));
            case Input.Raised raised ->
                ifTaken(StepEntry.ErrorCaught.class, paths.at(raised.path()), open -> settle(edit, open, outcome()));
            case Input.Failed failed -> settle(edit, paths.at(failed.path()), outcome());
            case Input.Arrived arrived ->
                ifTaken(
                        StepEntry.EventReceived.class,
                        paths.at(arrived.path()),
                        open -> deliver(edit, open, arrived.events()));
            case Input.Fired fired ->
                Timers.fire(edit, paths.at(fired.path()), timerOf(paths.at(fired.path()), fired.catchId()));
            case Input.Joined joined -> Joins.release(edit, paths.at(joined.path()));
            case Input.Retried retried -> InstanceDecisions.tryAgain(edit, paths.at(retried.path()));
            case Input.Recomputed recomputed -> VariableDecisions.recompute(edit, paths.at(recomputed.path()));
            case Input.TimerMoved moved -> {
                OpenVisit open = paths.at(moved.path());
                TimerState timer = timerOf(open, moved.catchId());
                open.visit.timers.set(open.visit.timers.indexOf(timer), timer.movedTo(moved.dueAt()));
            }
            case Input.RolledOut rollout -> new CatchUp(edit).passRollouts();
            case Input.ChildrenStarted children -> {}
            case Input.Met met ->
                FreeJoins.release(edit, met.paths().stream().map(paths::at).toList());
            case Input.Satisfied met ->
                ConditionCatches.take(
                        edit,
                        paths.at(met.path()),
                        edit.stepOf(paths.at(met.path()))
                                .findCatch(met.catchId())
                                .orElseThrow());
            case Input.Proceeded proceeded -> edit.visits().proceed(paths.at(proceeded.path()));
            case Input.Offered offered ->
                new StepContext(edit, paths.at(offered.path())).offer(offered.error(), offered.raisedBy());
            case Input.Attempted attempted -> paths.at(attempted.path()).attempted = attempted;
            case Input.Answered answered ->
                edit.deeds().answer(paths.find(answered.path(), true), answered.mayHaveActed(), answered.result());
            case Input.Propagated propagated -> {
                // Entering a step that raises the error has done this already.
                if (!edit.hasEnded()) {
                    Troubles.propagate(edit, paths.at(propagated.path()), propagated.error());
                }
            }
            case Input.Withdrawn withdrawn -> edit.withdraw();
            case Input.Diverted move ->
                Detours.move(edit, paths.at(move.path()), move.to(), RawJson.textsOf(move.variables()));
            case Input.Skipped skip -> Detours.skip(edit, paths.at(skip.path()), RawJson.textsOf(skip.variables()));
        }
    }

    private void ifTaken(Class<? extends Entry> sign, OpenVisit open, Consumer<OpenVisit> apply) {
        if (had(sign)) {
            apply.accept(open);
        }
    }

    private void deliver(InstanceEdit edit, OpenVisit open, List<Input.Arrival> events) {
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
                                        event.broadcast()),
                                event.keptSince()))
                        .toList());
    }

    private static TimerState timerOf(OpenVisit open, @Nullable String catchId) {
        return open.visit.timers.stream()
                .filter(timer -> Objects.equals(timer.catchOrNull(), catchId))
                .findFirst()
                .orElseThrow();
    }

    /** The JSON text of data that came in with this entry. */
    public String textOf(Input.@Nullable Data data) {
        if (data == null || data.keptAs() == null) {
            return RawJson.textOf(data == null ? null : data.json());
        }
        return data.equals(Input.Data.SPREAD)
                ? Json.write(Unparsed.values(changes().set()))
                : Objects.requireNonNull(changes().set().get(data.keptAs()));
    }

    /** What a handler did to the variables, apart from giving its result. */
    private VariableDelta besides(Input.@Nullable Data result) {
        return Input.Data.SPREAD.equals(result)
                ? VariableDelta.NONE
                : changesBut(change -> result != null && change.getKey().equals(result.keptAs()));
    }

    /** The same, apart from the description of its error, which a catch's {@code result} holds. */
    private VariableDelta besidesCaught(Input.Raised raised) {
        String description = "{\"code\":" + Json.write(raised.error()) + ",\"message\":" + Json.write(raised.message())
                + ",\"step\":";
        return changesBut(change -> change.getValue().startsWith(description));
    }

    private VariableDelta changesBut(Predicate<Map.Entry<String, String>> isLeftOut) {
        VariableDelta all = changes();
        Map<String, String> set = new HashMap<>(all.set());
        set.entrySet().removeIf(isLeftOut);
        return new VariableDelta(set, all.unset());
    }

    /** What the input itself wrote, to whichever scopes. A catch writes its own result, and so does a scope that ends. */
    private VariableDelta changes() {
        return effects.stream()
                .takeWhile(effect -> !(effect instanceof StepEntry.Finished
                        || effect instanceof StepEntry.ErrorCaught
                        || effect instanceof StepEntry.EventReceived))
                .filter(InstanceEntry.VariablesChanged.class::isInstance)
                .map(changed -> deltaOf((InstanceEntry.VariablesChanged) changed))
                .reduce(VariableDelta.NONE, VariableDelta::then);
    }

    private static VariableDelta deltaOf(InstanceEntry.VariablesChanged changed) {
        return new VariableDelta(RawJson.textsOf(changed.set()), Objects.requireNonNullElse(changed.unset(), Set.of()));
    }
}
