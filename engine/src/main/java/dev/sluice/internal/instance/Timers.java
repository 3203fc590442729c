package dev.sluice.internal.instance;

import dev.sluice.Limits;
import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.decision.Renames;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.expression.Span;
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
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Arming, firing and re-timing the timers of a visit. */
public final class Timers {
    /** A timing with the zone of the version that it comes from. */
    private record Source(Timing timing, ZoneId zone) {
        String text() {
            return Stream.of(timing.after(), timing.at(), timing.every())
                            .map(value -> value == null ? "" : value.text())
                            .collect(Collectors.joining("|"))
                    + "|" + Objects.toString(timing.times(), "") + "|" + zone;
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
        if (timer.spent() || source.text().equals(timer.source())) {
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
        open.visit.timers.set(
                open.visit.timers.indexOf(timer),
                fired(timer, edit.now(), edit.bounds().latestDue()));
        if (own) {
            edit.walk().finish(open);
        } else {
            edit.walk()
                    .takeCatch(
                            open, edit.stepOf(open).findCatch(timer.catchId()).orElseThrow());
        }
    }

    static long millisOf(Value duration, Scope scope) throws ExpressionException {
        return after(duration, scope) - scope.now().toEpochMilli();
    }

    /** The scope's time plus the duration. */
    private static long after(Value duration, Scope scope) throws ExpressionException {
        return due(duration, Evaluate.duration(duration, scope), scope.now().toEpochMilli(), scope);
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
                return new Source(timing.get(), later.zone());
            }
        }
        return new Source(
                timingOf(edit.definition().step(stepId), catchId).orElseThrow(),
                edit.definition().zone());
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
        Scope scope = edit.scopeAt(visit.sees(), visit.enteredAt, source.zone());
        Value lead = timing.at() != null ? null : timing.after() != null ? timing.after() : timing.every();
        long dueAt = lead == null
                ? Times.dueMillis(Evaluate.instant(Objects.requireNonNull(timing.at()), scope))
                : after(lead, scope);
        TimerState.Repeat repeat = null;
        if (timing.every() != null) {
            String leadText = lead == null ? null : String.valueOf(lead.evaluate(scope));
            repeat = new TimerState.Repeat(
                    lead == null ? dueAt : visit.enteredAt,
                    leadText,
                    interval(timing.every(), scope),
                    source.zone().getId(),
                    timing.times(),
                    0);
        }
        return new TimerState(catchId, source.text(), dueAt, 0, false, false, repeat);
    }

    private static TimerState afterLastRepeat(InstanceEdit edit, Visit visit, TimerState timer, Source source)
            throws ExpressionException {
        Timing timing = source.timing();
        TimerState.Repeat old = Objects.requireNonNull(timer.repeat());
        if (timing.every() == null || (timing.times() != null && timer.fired() >= timing.times())) {
            return new TimerState(timer.catchId(), source.text(), old.lastDueAt(), timer.fired(), true, false, null);
        }
        Scope scope = edit.scopeAt(visit.sees(), visit.enteredAt, source.zone());
        String every = interval(timing.every(), scope);
        long dueAt = due(timing.every(), Span.parse(every), old.lastDueAt(), scope);
        TimerState.Repeat repeat = new TimerState.Repeat(
                old.lastDueAt(), null, every, source.zone().getId(), timing.times(), old.lastDueAt());
        return new TimerState(timer.catchId(), source.text(), dueAt, timer.fired(), false, false, repeat);
    }

    private static String interval(Value every, Scope scope) throws ExpressionException {
        if (after(every, scope) == scope.now().toEpochMilli()) {
            throw new ExpressionException(every, "a repeat needs a duration above zero");
        }
        return String.valueOf(every.evaluate(scope));
    }

    private static long due(Value duration, Span span, long from, Scope scope) throws ExpressionException {
        long due = add(span, from, scope.zone());
        if (due > new Bounds(scope.limits()).latestDue()) {
            throw new ExpressionException(
                    duration,
                    "it would be due past the limit DUE_YEAR, " + scope.limits().get(Limits.Name.DUE_YEAR));
        }
        return due;
    }

    private static long add(Span span, long from, ZoneId zone) {
        try {
            return Times.dueMillis(span.addTo(Instant.ofEpochMilli(from), zone));
        } catch (DateTimeException | ArithmeticException e) {
            return Long.MAX_VALUE;
        }
    }

    /** The timer once it has fired. Repeats that were missed collapse into this firing. */
    private static TimerState fired(TimerState timer, long now, long latestDue) {
        TimerState.Repeat repeat = timer.repeat();
        int fired = timer.fired() + 1;
        if (repeat == null || (repeat.times() != null && fired >= repeat.times())) {
            return new TimerState(timer.catchId(), timer.source(), timer.dueAt(), fired, true, false, null);
        }
        // A firing that an operator brought forward stands for the repeat that was next.
        long next = firstRepeatAfter(
                repeat,
                Math.max(now, repeatAt(repeat, timer.fired() == 0 ? 0 : firstRepeatAfter(repeat, repeat.lastDueAt()))));
        TimerState.Repeat rest = new TimerState.Repeat(
                repeat.anchor(),
                repeat.lead(),
                repeat.every(),
                repeat.zone(),
                repeat.times(),
                repeatAt(repeat, next - 1));
        long dueAt = repeatAt(repeat, next);
        return new TimerState(timer.catchId(), timer.source(), dueAt, fired, dueAt > latestDue, false, rest);
    }

    private static long firstRepeatAfter(TimerState.Repeat repeat, long time) {
        long tooEarly = -1;
        long late = 0;
        while (repeatAt(repeat, late) <= time) {
            tooEarly = late;
            late = 2 * late + 1;
        }
        while (late - tooEarly > 1) {
            long middle = (tooEarly + late) >>> 1;
            if (repeatAt(repeat, middle) <= time) {
                tooEarly = middle;
            } else {
                late = middle;
            }
        }
        return late;
    }

    private static long repeatAt(TimerState.Repeat repeat, long number) {
        Span repeats = Span.parse(repeat.every()).times(number);
        return add(
                repeat.lead() == null ? repeats : Span.parse(repeat.lead()).plus(repeats),
                repeat.anchor(),
                ZoneId.of(repeat.zone()));
    }
}
