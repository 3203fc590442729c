package dev.sluice.internal.rehearsal;

import dev.sluice.Rehearsal;
import dev.sluice.SluiceException;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.history.Entry;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.Recorded;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.Joins;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.instance.Timers;
import dev.sluice.internal.replay.Sandbox;
import dev.sluice.internal.state.Subscription;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs an instance on one version, under a clock that jumps to whatever is next. */
final class Rerun implements Course.Run {
    /** Why it could go no further. */
    record Gap(Rehearsal.Reason reason, @Nullable String step) {}

    /** How much longer than the original a rerun may be, besides twice its length. */
    private static final int MOST_EXTRA_ACTS = 2_000;

    private record Act(Moment at, @Nullable Stay stay, boolean enters, Consumer<InstanceEdit> work) {}

    final Course course = new Course(this);

    /** Null if it has come to its end. */
    @Nullable
    Gap gap;

    private final Staging staging;
    private final Original original;
    private final int version;
    private final Sandbox sandbox;
    private final Timetable timetable;
    private final Postbox postbox;
    private final Deque<Original.Repair> repairs;
    private final Map<String, List<Stay>> unclaimed = new HashMap<>();
    private final Map<Stay, Answers> answers = new HashMap<>();

    /** For each stay, the moment from which the events that it waits for are not on record. */
    private final Map<Stay, Moment> deafFrom = new HashMap<>();

    private @Nullable InstanceEdit edit;
    private Moment now;

    private Rerun(Staging staging, Original original, int version) {
        this.version = version;
        this.staging = staging;
        this.original = original;
        this.sandbox = new Sandbox(staging.versions, original.row);
        this.timetable = new Timetable(original, staging.stops);
        this.postbox = new Postbox(original.mail.all(), this::stop);
        this.repairs = new ArrayDeque<>(original.repairs);
        this.now = original.start;
        original.course.stays.forEach(stay ->
                unclaimed.computeIfAbsent(stay.step, first -> new ArrayList<>()).add(stay));
    }

    static Rerun of(Staging staging, Original original, int version) {
        Rerun rerun = new Rerun(staging, original, version);
        rerun.run();
        return rerun;
    }

    @Override
    public String nameOf(InstanceEdit open, String step) {
        return staging.nameOf(open, step);
    }

    /** It stands for the original's stay on the same path or, as a change of the flow may rename paths, for the next at its step. */
    @Override
    public void began(Stay stay) {
        stay.isOffRecord = now.commit() < 0;
        List<Stay> candidates = unclaimed.getOrDefault(stay.step, new ArrayList<>());
        candidates.stream()
                .filter(other -> other.isReached == stay.isReached)
                .min(Comparator.comparing(other -> other.path != stay.path))
                .ifPresent(found -> {
                    stay.original = found;
                    candidates.remove(found);
                });
    }

    @Override
    public void waits(Stay stay, Step step) {
        if (stay.request != null) {
            answers.computeIfAbsent(
                    stay, first -> new Answers(stay, step, original.scriptOf(stay.original), staging.asOf));
        }
        deafFrom.remove(stay);
        for (Subscription wait : stay.subscriptions) {
            Moment until = original.mail.knownUntil(wait, now.latest(), original.end);
            deafFrom.merge(stay, until, Rerun::earlier);
            if (staging.hasHadBroadcastsOf(wait.type())) {
                deafFrom.merge(stay, broadcastsKnownUntil(stay), Rerun::earlier);
            }
        }
    }

    /** A broadcast is on record only while the original waited. */
    private Moment broadcastsKnownUntil(Stay stay) {
        Stay real = stay.original;
        if (real.equals(stay) || stay.reachedAt < real.reachedAt) {
            return Moment.startOf(now.latest());
        }
        return Moment.endOf(real.ended == null ? Long.MAX_VALUE : real.ended.latest());
    }

    private void run() {
        try {
            look(
                    begin(sandbox.start(
                            now.time(), staging.startOn(version, original.started), original.failureAtStart)),
                    null);
        } catch (SluiceException refused) {
            // It was started at a step at which this version cannot begin.
            stop(Rehearsal.Reason.NOT_RECORDED, null);
        }
        for (long acts = 0; gap == null; acts++) {
            Act next = course.end == null ? next() : null;
            if (edit != null && !(next != null && sharesCommit(next, edit))) {
                if (!walksOn(edit)) {
                    commit(edit);
                }
            } else if (course.end != null) {
                return;
            } else if (next == null || next.at.latest() > staging.asOf) {
                stop(
                        Rehearsal.Reason.NOT_YET,
                        course.open.stream()
                                .filter(stay -> stay.isReached)
                                .reduce((outer, inner) -> inner)
                                .orElse(null));
            } else if (acts > 2 * original.length() + MOST_EXTRA_ACTS) {
                stop(Rehearsal.Reason.TOO_LONG, next.stay);
            } else if (!(next.enters && edit != null && meetsCondition(edit))) {
                perform(next);
            }
        }
    }

    private boolean sharesCommit(Act next, InstanceEdit open) {
        return next.at.commit() < 0
                ? next.enters && next.at.latest() <= now.latest()
                : next.at.commit() == now.commit() && next.at.time() == open.now();
    }

    private void perform(Act act) {
        now = act.at.commit() < 0 && act.at.latest() < now.latest() ? Moment.of(now.latest(), act.at.order()) : act.at;
        InstanceEdit open = edit != null ? edit : begin(sandbox.edit(now.time()).orElseThrow());
        OpenVisit visit = act.stay == null ? null : act.stay.visitIn(open);
        act.work.accept(open);
        look(open, visit);
    }

    private InstanceEdit begin(InstanceEdit begun) {
        begun.inbox().replaceWith(visit -> postbox.handKeptTo(begun, visit));
        edit = begun;
        return begun;
    }

    private boolean meetsCondition(InstanceEdit open) {
        return changes(open, open.walk()::checkConditions);
    }

    /** Does what a walk does once it has no step left to enter, and gives whether there was anything. */
    private boolean walksOn(InstanceEdit open) {
        return meetsCondition(open) || changes(open, open.walk()::releaseFreeJoin);
    }

    private boolean changes(InstanceEdit open, Runnable check) {
        int before = open.history().events().size();
        check.run();
        return open.history().events().size() > before && look(open, null);
    }

    private void commit(InstanceEdit open) {
        changes(open, open::completeIfIdle);
        course.committed(sandbox.commit(open), sandbox);
        edit = null;
    }

    /** Gives whether anything has happened. */
    private boolean look(InstanceEdit open, @Nullable OpenVisit acted) {
        List<Entry> events = course.look(open, acted, now);
        for (Entry event : events) {
            if (event instanceof StepEntry.IncidentOpened incident) {
                course.noteIncident(nameOf(open, incident.step()), course.stayOf(acted), now.time());
            }
        }
        // The engine had to guess whether an interrupted attempt was out, which decides what is undone.
        for (Recorded event : open.history().events()) {
            if (!(event.entry() instanceof Input.Attempted guess)) {
                break;
            }
            answers.keySet().stream()
                    .filter(stay -> stay.path == guess.path())
                    .findAny()
                    .ifPresent(stay -> stop(Rehearsal.Reason.NOT_RECORDED, stay));
        }
        return !events.isEmpty();
    }

    private @Nullable Act next() {
        List<Act> acts = new ArrayList<>();
        for (Stay stay : course.open) {
            stay.due.forEach(due -> timetable
                    .momentOf(stay, due, now)
                    .ifPresent(at -> acts.add(
                            new Act(at, stay, due.kind() == Stay.Due.Kind.ENTER, open -> carryOut(open, stay, due)))));
            Answers given = stay.isLate ? null : answers.get(stay);
            Optional.ofNullable(given)
                    .flatMap(Answers::nextMoment)
                    .ifPresent(at -> acts.add(new Act(
                            at,
                            stay,
                            false,
                            open -> Objects.requireNonNull(given)
                                    .giveNext(open, stay.visitIn(open))
                                    .ifPresent(reason -> stop(reason, stay)))));
            Moment deaf = stay.isLate ? null : deafFrom.get(stay);
            if (deaf != null) {
                acts.add(new Act(deaf, stay, false, open -> stop(Rehearsal.Reason.NOT_RECORDED, stay)));
            }
        }
        Original.Repair repair = repairs.peek();
        if (repair != null) {
            Stay target = course.open.stream()
                    .filter(stay -> stay.original.equals(repair.stay()))
                    .findFirst()
                    .orElse(null);
            acts.add(new Act(repair.at(), target, false, open -> repair(open, repairs.remove(), target)));
        }
        postbox.next().ifPresent(letter -> {
            Stay taker = postbox.takerOf(letter, course.open);
            acts.add(new Act(
                    letter.at(),
                    taker,
                    false,
                    open -> postbox.deliverNext(open, taker == null ? null : taker.visitIn(open))));
        });
        return acts.stream().min(Comparator.comparing(Act::at)).orElse(null);
    }

    private void carryOut(InstanceEdit open, Stay stay, Stay.Due due) {
        stay.done.add(due);
        stay.due.remove(due);
        OpenVisit visit = stay.visitIn(open);
        switch (due.kind()) {
            case ENTER -> open.walk().enter(visit);
            case FIRE -> Timers.fire(open, visit, visit.visit.nextTimer().orElseThrow());
            case JOIN -> Joins.release(open, visit);
            case PROCEED -> open.visits().proceed(visit);
        }
    }

    /** One that finds nothing to repair would have been refused. */
    private void repair(InstanceEdit open, Original.Repair repair, @Nullable Stay target) {
        boolean applies = switch (repair.input().entry()) {
            case Input.Retried retried -> target != null && target.hasIncident;
            case Input.Answered answered -> target != null && target.isLate;
            case Input.TimerMoved moved ->
                target != null
                        && target.visitIn(open).visit.timers.stream()
                                .anyMatch(timer ->
                                        !timer.spent() && Objects.equals(timer.catchOrNull(), moved.catchId()));
            default -> repair.stay() == null || (target != null && !target.isLate);
        };
        try {
            if (applies) {
                repair.input()
                        .applyTo(
                                open,
                                (path, isLate) -> Objects.requireNonNull(target).visitIn(open));
            }
        } catch (SluiceException refused) {
            // What its operator would have done instead is anyone's guess.
            stop(Rehearsal.Reason.NOT_RECORDED, target);
        }
    }

    private void stop(Rehearsal.Reason reason, @Nullable Stay at) {
        stop(new Gap(reason, at == null ? null : at.step));
    }

    private void stop(Gap found) {
        gap = gap == null ? found : gap;
    }

    private static Moment earlier(Moment one, Moment other) {
        return one.compareTo(other) <= 0 ? one : other;
    }
}
