package dev.sluice.internal.instance;

import dev.sluice.internal.decision.Renames;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Repetition;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.expression.Span;
import dev.sluice.internal.expression.Timekeeping;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.flow.Timing;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.TimerState;
import dev.sluice.internal.state.Times;
import dev.sluice.internal.state.Visit;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Arming, firing and re-timing the timers of a visit. */
public final class Timers {
    /** A timing with the version that it comes from. */
    private record Source(Timing timing, int version, Timekeeping timekeeping) {
        ZoneId zone() {
            return timekeeping.zone();
        }

        /** The calendar is a part only of a timer in working time, so that a change of it leaves the others alone. */
        String text(boolean working) {
            return Stream.of(timing.after(), timing.at(), timing.every())
                            .map(value -> value == null ? "" : value.text())
                            .collect(Collectors.joining("|"))
                    + "|" + Objects.toString(timing.times(), "") + "|" + zone()
                    + (working ? timekeeping.calendarText() : "");
        }

        boolean gave(TimerState timer) {
            return timer.source().equals(text(false)) || timer.source().equals(text(true));
        }

        TimerState.Repeat repeat(long anchor, @Nullable String lead, String every, boolean working, long lastDueAt) {
            return new TimerState.Repeat(
                    anchor, lead, every, zone().getId(), timing.times(), lastDueAt, working ? version : null);
        }
    }

    private Timers() {}

    /** Gives the visit exactly the timers of the step, keeping those that it has as re-timing would. */
    public static void arm(InstanceEdit edit, Visit visit, Step step) throws ExpressionException {
        List<TimerState> armed = new ArrayList<>();
        for (String catchId : timerIds(step)) {
            Optional<TimerState> existing = visit.timers.stream()
                    .filter(timer -> timer.catchId().equals(catchId))
                    .findFirst();
            armed.add(
                    existing.isPresent()
                            ? retimed(edit, visit, existing.get())
                            : first(edit, visit, catchId, sourceOf(edit, step.id(), catchId)));
        }
        visit.timers = armed;
    }

    /** The timer under the instance's present times. Time already waited counts. */
    public static TimerState retimed(InstanceEdit edit, Visit visit, TimerState timer) throws ExpressionException {
        Source source = sourceOf(edit, visit.step, timer.catchId());
        if (timer.spent() || source.gave(timer)) {
            return timer;
        }
        TimerState anew = timer.fired() == 0
                ? first(edit, visit, timer.catchId(), source)
                : afterLastRepeat(edit, visit, timer, source);
        return timer.moved() ? anew.movedTo(timer.dueAt()) : anew;
    }

    /** Computes the timers from the present variables, except those that have fired or were moved. */
    public static void recompute(InstanceEdit edit, Visit visit) throws ExpressionException {
        List<TimerState> timers = new ArrayList<>();
        for (TimerState timer : visit.timers) {
            timers.add(
                    timer.fired() > 0 || timer.moved()
                            ? timer
                            : first(edit, visit, timer.catchId(), sourceOf(edit, visit.step, timer.catchId())));
        }
        visit.timers = timers;
    }

    /** Fires the visit's timers that are due, in the order that they fell due. */
    public static void fireDue(InstanceEdit edit, OpenVisit open) {
        while (!open.ended) {
            TimerState timer = open.visit
                    .nextTimer()
                    .filter(next -> next.dueAt() <= edit.now())
                    .orElse(null);
            if (timer == null) {
                return;
            }
            fire(edit, open, timer);
            edit.walk().run();
        }
    }

    public static void fire(InstanceEdit edit, OpenVisit open, TimerState timer) {
        edit.cameIn(new Input.Fired(open.path(), timer.catchOrNull()));
        boolean own = timer.catchId().equals(TimerState.OWN);
        edit.history().add(new StepEntry.TimerFired(open.visit.step, timer.catchOrNull(), Times.text(timer.dueAt())));
        open.visit.timers.set(open.visit.timers.indexOf(timer), fired(edit, timer));
        if (own) {
            edit.walk().finish(open);
        } else {
            edit.walk()
                    .takeCatch(
                            open, edit.stepOf(open).findCatch(timer.catchId()).orElseThrow());
        }
    }

    static long millisOf(Value duration, Scope scope) throws ExpressionException {
        long now = scope.now().toEpochMilli();
        return new Timekeeping(scope.zone(), null)
                        .due(duration, Evaluate.duration(duration, scope), now, scope.limits())
                - now;
    }

    private static List<String> timerIds(Step step) {
        List<String> ids = new ArrayList<>();
        if (step.action() instanceof Action.Timer) {
            ids.add(TimerState.OWN);
        }
        for (Catch candidate : step.catches()) {
            if (candidate.cause() instanceof Timing) {
                ids.add(candidate.id());
            }
        }
        return ids;
    }

    /** The latest version that the instance has been re-timed by and that has this timer, or else its own. */
    private static Source sourceOf(InstanceEdit edit, String stepId, String catchId) {
        List<FlowState.RolloutOrder> orders = edit.flow().rollouts();
        for (int i = Math.min(edit.rollout(), orders.size()) - 1;
                i >= 0 && orders.get(i).version() > edit.version();
                i--) {
            FlowDefinition later =
                    edit.facts().definition(edit.flow().key(), orders.get(i).version());
            Optional<Timing> timing = Renames.successor(
                            edit.facts(),
                            edit.definition(),
                            stepId,
                            orders.get(i).version())
                    .flatMap(step -> timingOf(step, catchId));
            if (timing.isPresent()) {
                return new Source(timing.get(), orders.get(i).version(), later.timekeeping());
            }
        }
        return new Source(
                timingOf(edit.definition().step(stepId), catchId).orElseThrow(),
                edit.version(),
                edit.definition().timekeeping());
    }

    private static Optional<Timing> timingOf(Step step, String catchId) {
        if (catchId.equals(TimerState.OWN)) {
            return step.action() instanceof Action.Timer timer ? Optional.of(timer.timing()) : Optional.empty();
        }
        return step.findCatch(catchId)
                .map(Catch::cause)
                .filter(Timing.class::isInstance)
                .map(Timing.class::cast);
    }

    private static TimerState first(InstanceEdit edit, Visit visit, String catchId, Source source)
            throws ExpressionException {
        Timing timing = source.timing();
        Scope scope = edit.locals().scope(visit.sees(), visit.enteredAt, source.zone());
        Value lead = timing.at() != null ? null : timing.after() != null ? timing.after() : timing.every();
        long dueAt;
        boolean working = false;
        if (lead == null) {
            dueAt = Times.dueMillis(Evaluate.instant(Objects.requireNonNull(timing.at()), scope));
        } else {
            Span span = source.timekeeping().span(lead, scope);
            dueAt = source.timekeeping().due(lead, span, visit.enteredAt, scope.limits());
            working = span.working();
        }
        TimerState.Repeat repeat = null;
        if (timing.every() != null) {
            working |= interval(timing.every(), source, scope).working();
            repeat = source.repeat(
                    lead == null ? dueAt : visit.enteredAt,
                    lead == null ? null : String.valueOf(lead.evaluate(scope)),
                    String.valueOf(timing.every().evaluate(scope)),
                    working,
                    0);
        }
        return new TimerState(catchId, source.text(working), dueAt, 0, false, false, repeat);
    }

    private static TimerState afterLastRepeat(InstanceEdit edit, Visit visit, TimerState timer, Source source)
            throws ExpressionException {
        Timing timing = source.timing();
        long last = Objects.requireNonNull(timer.repeat()).lastDueAt();
        if (timing.every() == null || (timing.times() != null && timer.fired() >= timing.times())) {
            return new TimerState(timer.catchId(), source.text(false), last, timer.fired(), true, false, null);
        }
        Scope scope = edit.locals().scope(visit.sees(), visit.enteredAt, source.zone());
        Span every = interval(timing.every(), source, scope);
        long dueAt = source.timekeeping().due(timing.every(), every, last, scope.limits());
        TimerState.Repeat repeat =
                source.repeat(last, null, String.valueOf(timing.every().evaluate(scope)), every.working(), last);
        return new TimerState(
                timer.catchId(), source.text(every.working()), dueAt, timer.fired(), false, false, repeat);
    }

    private static Span interval(Value every, Source source, Scope scope) throws ExpressionException {
        Span span = source.timekeeping().span(every, scope);
        if (span.isZero()) {
            throw new ExpressionException(every, "a repeat needs a duration above zero");
        }
        source.timekeeping().due(every, span, scope.now().toEpochMilli(), scope.limits());
        return span;
    }

    /** The timer once it has fired. Repeats that were missed collapse into this firing. */
    private static TimerState fired(InstanceEdit edit, TimerState timer) {
        TimerState.Repeat repeat = timer.repeat();
        int fired = timer.fired() + 1;
        if (repeat == null || (repeat.times() != null && fired >= repeat.times())) {
            return new TimerState(timer.catchId(), timer.source(), timer.dueAt(), fired, true, false, null);
        }
        Repetition repeats = repetitionOf(edit, repeat);
        // A firing that an operator brought forward stands for the repeat that was next.
        long next = repeats.firstAfter(
                Math.max(edit.now(), repeats.dueAt(timer.fired() == 0 ? 0 : repeats.firstAfter(repeat.lastDueAt()))));
        TimerState.Repeat rest = new TimerState.Repeat(
                repeat.anchor(),
                repeat.lead(),
                repeat.every(),
                repeat.zone(),
                repeat.times(),
                repeats.dueAt(next - 1),
                repeat.calendarVersion());
        long dueAt = repeats.dueAt(next);
        return new TimerState(
                timer.catchId(),
                timer.source(),
                dueAt,
                fired,
                dueAt > edit.bounds().latestDue(),
                false,
                rest);
    }

    private static Repetition repetitionOf(InstanceEdit edit, TimerState.Repeat repeat) {
        return new Repetition(
                repeat.anchor(),
                repeat.lead() == null ? null : Span.parseAny(repeat.lead()),
                Span.parseAny(repeat.every()),
                repeat.calendarVersion() == null
                        ? new Timekeeping(ZoneId.of(repeat.zone()), null)
                        : edit.facts()
                                .definition(edit.flow().key(), repeat.calendarVersion())
                                .timekeeping());
    }
}
