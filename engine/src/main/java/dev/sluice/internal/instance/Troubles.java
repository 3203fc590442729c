package dev.sluice.internal.instance;

import dev.sluice.Limits;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.RawJson;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.state.Route;
import dev.sluice.internal.state.Within;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.task.TaskKind;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds and takes the catch for an error, or for attempts that are spent: the step's own, or the nearest scope's. */
public final class Troubles {
    /** What has gone wrong. */
    enum Kind {
        ERROR,
        FAILURE,
        /** An error from a {@code raise} step, after which the path can go on. */
        SIGNAL;

        /** How well the catch fits: the lower the better, and null if it does not. */
        @Nullable
        Integer rankOf(Catch candidate, String code) {
            int outside = candidate.inside() ? 0 : 2;
            if (!(candidate.cause() instanceof Catch.ErrorCode error)) {
                return this == FAILURE && candidate.cause() instanceof Catch.Failed ? outside : null;
            }
            if (error.code().equals(code) && (this == SIGNAL || (this == ERROR && candidate.interrupt()))) {
                return outside;
            }
            return this == ERROR && error.code().equals(Catch.ErrorCode.ANY) ? outside + 1 : null;
        }
    }

    /** The visit that takes it. Without a catch, it is an item whose loop collects errors. */
    record Taker(OpenVisit at, @Nullable Catch taken) {
        @Nullable
        String result() {
            return taken == null ? null : taken.cause().result();
        }

        boolean interrupts() {
            return taken == null || taken.interrupt();
        }
    }

    private Troubles() {}

    static Optional<Taker> find(InstanceEdit edit, OpenVisit from, Kind kind, String code) {
        Optional<Taker> taker = from.kind == TaskKind.ENTRY ? Optional.empty() : takerAt(edit, from, null, kind, code);
        Route route = from.visit.route;
        while (taker.isEmpty() && route.within() != null) {
            if (route.within().isUndoing()) {
                // No undo is skipped, so what goes wrong in one stays there.
                return taker;
            }
            OpenVisit around = edit.visits().get(route.within().id());
            taker = takerAt(edit, around, route.caughtBy(), kind, code);
            route = around.visit.route;
        }
        if (taker.isPresent() || !edit.definition().hasOwnCatches()) {
            return taker;
        }
        String caughtBy = route.caughtBy();
        return edit.visits().flowFrame().flatMap(flow -> takerAt(edit, flow, caughtBy, kind, code));
    }

    /** Ends the instance with an error that nothing in it catches, if its parent is to get those. Gives whether it did. */
    static boolean passToParent(InstanceEdit edit, OpenVisit from, String code) {
        InstanceBody.Parent parent = InstanceBody.of(edit.before()).parent();
        if (parent == null || parent.propagates() == null || from.visit.route.isUndoing()) {
            return false;
        }
        propagate(edit, from, code);
        return true;
    }

    public static void propagate(InstanceEdit edit, OpenVisit from, String code) {
        edit.cameIn(new Input.Propagated(from.path(), code));
        edit.history().add(new StepEntry.ErrorRaised(from.visit.step, code));
        edit.end(InstanceStatus.FAILED, code);
    }

    /**
     * Has the taker take it, or throws if the variables have no room for what went wrong.
     *
     * @param raisedBy the step, which is a child's if {@code from} is a call that is offered a signal
     */
    static void take(InstanceEdit edit, OpenVisit from, String raisedBy, Taker taker, Outcome.Raised trouble) {
        String code = Rejections.brief(trouble.code());
        String message = Rejections.brief(trouble.message());
        keep(edit, from, taker, trouble, () -> {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            fields.put("code", code);
            fields.put("message", message);
            fields.put("step", raisedBy);
            fields.put("data", trouble.data() == null ? null : Json.parse(trouble.data()));
            return fields;
        });
        Catch taken = taker.taken();
        boolean isOwn = taker.at().id.equals(from.id) && raisedBy.equals(from.visit.step);
        edit.history()
                .add(new StepEntry.ErrorCaught(
                        raisedBy,
                        code,
                        message,
                        isOwn ? null : taker.at().visit.step,
                        isOwn || taken == null ? null : taken.id()));
        if (from.kind == TaskKind.ENTRY && taker.interrupts()) {
            edit.walk().leave(from);
        }
        if (taken != null) {
            edit.walk().takeCatch(taker.at(), taken);
        } else {
            ((Nesting) edit.stepOf(taker.at()).action()).itemFailed(new StepContext(edit, taker.at()), code);
        }
    }

    /** Null if it is large and the catch that is taken does not keep it, or if it is nested more deeply than a variable may be. */
    static @Nullable RawJson dataForHistory(InstanceEdit edit, Optional<Taker> taker, @Nullable String data) {
        boolean isKept = taker.map(Taker::result).isPresent();
        return data != null
                        && (isKept || data.length() <= Input.MOST_UNKEPT_BYTES)
                        && Json.depth(data) <= edit.bounds().limits().get(Limits.Name.NESTING_LEVELS)
                ? RawJson.unlessNull(data)
                : null;
    }

    /** A result goes before whatever a handler did to that variable. */
    static VariableDelta withResult(VariableDelta changes, String result, String json) {
        return changes.then(new VariableDelta(Map.of(result, json), Set.of()));
    }

    /** Writes what the handler changed where it stood, and the catch's result where that leads. */
    private static void keep(
            InstanceEdit edit, OpenVisit from, Taker taker, Outcome.Raised trouble, Supplier<Object> description) {
        String step = from.visit.step;
        Within source = from.visit.route.within();
        Catch taken = taker.taken();
        String result = taker.result();
        if (taken == null || result == null) {
            edit.locals().change(step, source, trouble.variables(), null);
            return;
        }
        String json = edit.bounds().variable(result, description.get());
        Within target = taken.inside()
                ? taker.at().visit.sees()
                : taker.at().visit.route.within();
        boolean isOnePlace = Objects.equals(Within.idOf(source), Within.idOf(target));
        if (!isOnePlace) {
            edit.locals().change(step, source, trouble.variables(), null);
        }
        edit.locals()
                .change(
                        step,
                        target,
                        withResult(isOnePlace ? trouble.variables() : VariableDelta.NONE, result, json),
                        result);
    }

    private static Optional<Taker> takerAt(
            InstanceEdit edit, OpenVisit open, @Nullable String caughtBy, Kind kind, String code) {
        Step step = Frames.catchingAt(edit.stepOf(open), open.visit);
        Optional<Taker> taker = step.catches().stream()
                .filter(each -> kind.rankOf(each, code) != null
                        && !(each.inside() && each.id().equals(caughtBy)))
                .min(Comparator.comparing(each -> Objects.requireNonNull(kind.rankOf(each, code))))
                .map(best -> new Taker(open, best));
        boolean isCollected = kind == Kind.ERROR
                && open.visit.frame != null
                && open.visit.frame.item != null
                && ((Action.Nest) step.action()).collectsErrors();
        return taker.isEmpty() && isCollected ? Optional.of(new Taker(open, null)) : taker;
    }
}
