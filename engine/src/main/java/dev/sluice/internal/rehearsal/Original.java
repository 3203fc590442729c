package dev.sluice.internal.rehearsal;

import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.history.Entry;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.history.RawJson;
import dev.sluice.internal.history.Recorded;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.history.StoredHistory;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.replay.Replay;
import dev.sluice.internal.replay.ReplayedInput;
import dev.sluice.internal.replay.Sandbox;
import dev.sluice.internal.state.LateEvents;
import dev.sluice.internal.state.Route;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.row.OutboxRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The run that an instance really had: it is replayed, and all that came in is noted for the {@link Rerun}. */
final class Original implements Replay.Listener, Course.Run {
    /** What someone did to the instance, or to one of its stays. */
    record Repair(ReplayedInput input, @Nullable Stay stay, Moment at) {}

    final InstanceRow row;
    final Course course = new Course(this);
    final Mail mail;
    final List<Repair> repairs = new ArrayList<>();
    final List<Staging.Hold> pauses = new ArrayList<>();
    final InstanceEntry.Started started;
    final Moment start;

    /** Why its trigger opened an incident. */
    @Nullable
    String failureAtStart;

    @Nullable
    Moment end;

    /** No rollout has re-timed or migrated it. */
    boolean hasOneVersion = true;

    private final Staging staging;
    private final Map<Stay, Script> scripts = new HashMap<>();
    private final List<Runnable> keptEventsTaken = new ArrayList<>();
    private Moment now;
    private List<Entry> commit = List.of();
    private boolean commitHasInput;
    private @Nullable Stay lastActor;

    private Original(Staging staging, InstanceRow row, InstanceEntry.Started started, LateEvents late) {
        this.staging = staging;
        this.row = row;
        this.started = started;
        this.mail = new Mail(late);
        this.start = new Moment(row.startedAt(), row.startedAt(), 0, 0);
        this.now = start;
    }

    /** Empty if the history does not have all that came in. */
    static Optional<Original> of(Staging staging, InstanceRow row, List<OutboxRow> history, LateEvents late) {
        List<List<Entry>> commits = history.stream()
                .map(stored -> StoredHistory.read(stored.body()).stream()
                        .map(Recorded::entry)
                        .toList())
                .toList();
        if (commits.isEmpty()
                || !(commits.getFirst().getFirst() instanceof InstanceEntry.Started started)
                || commits.stream()
                        .flatMap(List::stream)
                        .noneMatch(entry -> entry instanceof Input || entry instanceof InstanceEntry.Cancelled)) {
            return Optional.empty();
        }
        Original original = new Original(staging, row, started, late);
        Sandbox sandbox = new Sandbox(staging.versions, row);
        Replay replay = new Replay(sandbox, original);
        for (int i = 0; i < commits.size(); i++) {
            long time = history.get(i).time();
            original.now = new Moment(time, Math.max(time, original.now.latest()), i, original.now.order());
            if (!original.replay(replay, sandbox, commits.get(i))) {
                return Optional.empty();
            }
        }
        return Optional.of(original);
    }

    Script scriptOf(Stay stay) {
        return scripts.computeIfAbsent(stay, first -> new Script());
    }

    /** How much there is on record. */
    long length() {
        return now.order() / 2;
    }

    @Override
    public String nameOf(InstanceEdit edit, String step) {
        return staging.nameOf(edit, step);
    }

    @Override
    public void began(Stay stay) {}

    @Override
    public void waits(Stay stay, Step step) {
        stay.subscriptions.forEach(wait -> mail.awaited(wait.type(), wait.key(), now.latest(), wait.notBefore()));
        Script script = scriptOf(stay);
        script.keepsResult = step.action() instanceof Action.Producing producing && producing.result() != null;
        Optional.ofNullable(stay.request).ifPresent(script.requests::add);
    }

    @Override
    public void passed(InstanceEdit edit, ReplayedInput input, @Nullable OpenVisit visit, boolean isNested) {
        Entry entry = input.entry();
        if (isNested) {
            // The visit's stay is not known until the input that began it is over.
            keptEventsTaken.add(() -> note(edit, input, visit));
            return;
        }
        now = new Moment(now.time(), now.latest(), now.commit(), now.order() + 2);
        boolean isInput = entry instanceof Input || entry instanceof InstanceEntry.Started || isRepair(entry);
        commitHasInput |= isInput;
        note(edit, input, visit);
        if (isInput) {
            lastActor = course.stayOf(visit);
            // Which visit a condition or a free join acts on is no part of what a rerun is told.
            course.look(edit, entry instanceof Input.Satisfied || entry instanceof Input.Met ? null : visit, now);
            keptEventsTaken.forEach(Runnable::run);
            keptEventsTaken.clear();
            noteDue();
        }
    }

    /** Gives whether doing it again has the effects that are on record. */
    private boolean replay(Replay replay, Sandbox sandbox, List<Entry> recorded) {
        commit = recorded;
        commitHasInput = false;
        lastActor = null;
        Optional<Sandbox.Commit> done = replay.run(now.time(), recorded);
        List<Entry> again = done.map(Sandbox.Commit::events).orElse(List.of());
        done.ifPresent(made -> course.committed(made, sandbox));
        noteDue();
        for (Entry entry : recorded) {
            if (entry instanceof InstanceEntry.Finished finished) {
                course.noteEnd(finished, now.time());
                end = now;
            } else if (entry instanceof StepEntry.AttemptLate late) {
                noteLate(late);
            }
        }
        return endsOf(again).equals(endsOf(recorded));
    }

    private static List<String> endsOf(List<Entry> entries) {
        return entries.stream()
                .filter(entry -> entry instanceof StepEntry.Finished || entry instanceof InstanceEntry.Finished)
                .map(entry -> String.valueOf(entry.step()))
                .toList();
    }

    private boolean isRepair(Entry entry) {
        return (entry instanceof InstanceEntry.VariablesChanged changed && changed.step() == null)
                // One that undoes its work first is cancelled by its last step.
                || (entry instanceof InstanceEntry.Finished finished
                        && finished.state().equals("cancelled")
                        && course.end == null);
    }

    private void noteDue() {
        course.open.forEach(
                stay -> stay.due.forEach(due -> scriptOf(stay).due.computeIfAbsent(due, first -> new ArrayList<>())));
    }

    private void note(InstanceEdit edit, ReplayedInput input, @Nullable OpenVisit visit) {
        Stay stay = course.stayOf(visit);
        Entry entry = input.entry();
        mail.saw(entry, now);
        switch (entry) {
            case InstanceEntry.Paused paused -> pauses.add(new Staging.Hold(now.time(), Long.MAX_VALUE));
            case InstanceEntry.Resumed resumed -> endPause();
            case StepEntry.IncidentOpened incident -> noteIncident(edit, input, incident);
            case Input.Withdrawn withdrawn -> {
                endPause();
                repairs.add(new Repair(input, null, now));
            }
            case Input.RolledOut rollout -> hasOneVersion = false;
            // These follow from the flow.

            case Input.Satisfied satisfied -> {}
            case Input.Met met -> {}
            case Input.Propagated propagated -> {}
            case Input.ChildrenStarted children -> {}
            case Input other when stay != null -> note(edit, input, other, stay, Objects.requireNonNull(visit));
            default -> {
                if (isRepair(entry)) {
                    repairs.add(new Repair(input, null, now));
                }
            }
        }
    }

    private void note(InstanceEdit edit, ReplayedInput input, Input entry, Stay stay, OpenVisit visit) {
        Script script = scriptOf(stay);
        switch (entry) {
            case Input.Entered entered -> script.done(stay, Stay.Due.Kind.ENTER, now);
            case Input.Fired fired -> script.done(stay, Stay.Due.Kind.FIRE, now);
            case Input.Joined joined -> script.done(stay, Stay.Due.Kind.JOIN, now);
            case Input.Proceeded proceeded when stay.request == null -> script.done(stay, Stay.Due.Kind.PROCEED, now);
            case Input.Arrived arrived -> {
                if (input.had(StepEntry.EventReceived.class)) {
                    mail.arrived(input, arrived, stay, now);
                    // A wait that a kept event ends at once is never seen to be open.
                    visit.visit.subscriptions.forEach(
                            wait -> mail.awaited(wait.type(), wait.key(), now.latest(), wait.notBefore()));
                }
            }
            case Input.Proceeded proceeded -> answered(input, stay);
            case Input.Succeeded success -> answered(input, stay);
            case Input.Raised raised -> answered(input, stay);
            case Input.Failed failed -> answered(input, stay);
            case Input.Offered offered -> answered(input, stay);
            case Input.Diverted move ->
                repairs.add(new Repair(
                        new ReplayedInput(
                                new Input.Diverted(move.path(), nameOf(edit, move.to()), move.variables()), List.of()),
                        stay,
                        now));
            default -> repairs.add(new Repair(input, stay, now));
        }
    }

    private void answered(ReplayedInput input, Stay stay) {
        if (stay.request == null) {
            throw new IllegalStateException("History does not have the beginning of step " + stay.step);
        }
        boolean endsIncident = commit.stream().anyMatch(StepEntry.IncidentResolved.class::isInstance);
        scriptOf(stay).answers.add(new Script.Answer(input, now, stay.readyAt, endsIncident));
    }

    /** A replay leaves out what has only opened an incident, so these are taken from history. */
    private void noteIncident(InstanceEdit edit, ReplayedInput input, StepEntry.IncidentOpened incident) {
        Stay stay = course.noteIncident(nameOf(edit, incident.step()), lastActor, now.time());
        if (stay == null) {
            return;
        } else if (now.commit() == 0 && incident.message().startsWith("In the trigger ")) {
            failureAtStart = incident.message();
        } else if (stay.due(Stay.Due.Kind.ENTER).isPresent()) {
            scriptOf(stay).done(stay, Stay.Due.Kind.ENTER, now);
            edit.incidents().open(stay.visitIn(edit), incident.message());
        } else if (!commitHasInput && stay.request != null) {
            answered(input, stay);
        }
    }

    private void noteLate(StepEntry.AttemptLate late) {
        if (late.outcome().equals("succeeded")) {
            course.stays.stream()
                    .filter(stay -> stay.request != null
                            && Route.of(stay.path).idempotencyKey(row.id()).equals(late.idempotencyKey()))
                    .map(this::scriptOf)
                    .filter(script -> script.answers.isEmpty())
                    .forEach(script -> {
                        script.lateSuccess = new Outcome.Success(
                                RawJson.textOf(late.result()),
                                new VariableDelta(RawJson.textsOf(late.set()), Set.of()));
                        script.lateSuccessAt = now.time();
                    });
        }
    }

    private void endPause() {
        pauses.replaceAll(pause -> new Staging.Hold(pause.from(), Math.min(pause.until(), now.time())));
    }
}
