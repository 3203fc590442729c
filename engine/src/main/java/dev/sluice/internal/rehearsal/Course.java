package dev.sluice.internal.rehearsal;

import dev.sluice.Rehearsal;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.history.Entry;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.history.RawJson;
import dev.sluice.internal.history.Recorded;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.instance.Attempting;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.Nesting;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.instance.StepContext;
import dev.sluice.internal.instance.Waiting;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.replay.Sandbox;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.unit.BranchPull;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Watches a run, and keeps where its paths have stayed and what they have done. */
final class Course {
    /** What the run knows that its course does not. */
    interface Run {
        /** The step's id in the rehearsed version. */
        String nameOf(InstanceEdit edit, String step);

        void began(Stay stay);

        /** It is open, and what it waits for may have changed. */
        void waits(Stay stay, Step step);
    }

    final List<Stay> stays = new ArrayList<>();
    final List<Move> moves = new ArrayList<>();
    final Set<Stay> open = new LinkedHashSet<>();

    /** Null while it is live. */
    InstanceEntry.@Nullable Finished end;

    /** The last {@code end} step that a path has come to. */
    @Nullable
    String lastEnd;

    private final Run run;
    private final Map<String, Stay> byVisit = new HashMap<>();

    /** The decision that it watches, and how much of that it has seen. */
    private @Nullable InstanceEdit watched;

    private final List<OpenVisit> openVisits = new ArrayList<>();
    private int visitsSeen;
    private int eventsSeen;

    Course(Run run) {
        this.run = run;
    }

    @Nullable
    Stay stayOf(@Nullable OpenVisit visit) {
        return visit == null ? null : byVisit.get(visit.id);
    }

    /** Takes note of all that has happened since it last looked, which was done to that visit. Gives the new events. */
    List<Entry> look(InstanceEdit edit, @Nullable OpenVisit acted, Moment at) {
        if (!edit.equals(watched)) {
            watched = edit;
            openVisits.clear();
            visitsSeen = 0;
            eventsSeen = 0;
        }
        List<Entry> events = newEventsOf(edit);
        Stay actor = stayOf(acted);
        List<OpenVisit> entries = new ArrayList<>();
        List<OpenVisit> asking = new ArrayList<>();
        for (OpenVisit visit : edit.visits().atHandFrom(visitsSeen)) {
            visitsSeen++;
            openVisits.add(visit);
            if (!byVisit.containsKey(visit.id)) {
                begin(edit, visit, actor);
                (visit.kind == TaskKind.ENTRY ? entries : asking).add(visit);
            }
        }
        for (OpenVisit visit : openVisits) {
            update(edit, visit, visit.equals(acted) || asking.contains(visit), at);
        }
        openVisits.removeIf(visit -> visit.ended);
        events.forEach(event -> note(edit, event, actor));
        entries.forEach(entry -> noteWay(edit, entry, acted, events));
        return events;
    }

    /** A stored join is ready, and a chore is due, only once the commit is made. */
    void committed(Sandbox.Commit commit, Sandbox sandbox) {
        UnitOfWork unit = commit.unit();
        if (unit == null) {
            return;
        }
        for (BranchPull pull : unit.rows().pulls()) {
            Stay join = byVisit.get(pull.joinId());
            if (join != null
                    && join.due(Stay.Due.Kind.JOIN).isEmpty()
                    && sandbox.store()
                            .findTask(pull.joinId())
                            .filter(task -> task.state().status() == TaskStatus.PENDING)
                            .isPresent()) {
                join.due.add(new Stay.Due(Stay.Due.Kind.JOIN, commit.time()));
            }
        }
        unit.rows().createdTasks().stream()
                .filter(task ->
                        task.kind() == TaskKind.CHORE && Chore.nameOf(task).equals(Chore.Proceed.NAME))
                .map(task -> byVisit.get(
                        Json.read(task.content().body(), Chore.Proceed.class).visitId()))
                .filter(Objects::nonNull)
                .forEach(stay -> stay.due.add(new Stay.Due(Stay.Due.Kind.PROCEED, commit.time())));
    }

    /** The stay at the step that most likely has it, as history does not say which. */
    @Nullable
    Stay noteIncident(String step, @Nullable Stay actor, long time) {
        Stay stay = actor != null && actor.step.equals(step) && actor.ended == null
                ? actor
                : open.stream()
                        .filter(each -> each.step.equals(step))
                        .min(Comparator.comparing(
                                each -> each.due(Stay.Due.Kind.ENTER).isEmpty()))
                        .orElse(null);
        moves.add(new Move(Rehearsal.Kind.INCIDENT, stay, step, null, null, false, time));
        return stay;
    }

    private List<Entry> newEventsOf(InstanceEdit edit) {
        List<Recorded> all = edit.history().events();
        // These are put first, and so move the others.
        int first = 0;
        while (first < all.size() && all.get(first).entry() instanceof Input.Attempted) {
            first++;
        }
        List<Entry> events = new ArrayList<>();
        while (first + eventsSeen < all.size()) {
            events.add(all.get(first + eventsSeen++).entry());
        }
        return events;
    }

    private void begin(InstanceEdit edit, OpenVisit visit, @Nullable Stay actor) {
        String step = run.nameOf(edit, visit.visit.step);
        boolean isEntry = visit.kind == TaskKind.ENTRY;
        Stay stay = !isEntry && actor != null && actor.path == visit.path() && actor.step.equals(step)
                ? actor
                : new Stay(step, visit.path(), edit.now(), isEntry);
        Action action = edit.stepOf(visit).action();
        stay.isShared = action instanceof Action.Join || action instanceof Action.FreeJoin || action instanceof Nesting;
        stay.visitId = visit.id;
        byVisit.put(visit.id, stay);
        if (!stay.equals(actor)) {
            stays.add(stay);
            run.began(stay);
        }
        stay.ended = null;
        open.add(stay);
    }

    private void update(InstanceEdit edit, OpenVisit visit, boolean mayAskAnew, Moment at) {
        Stay stay = Objects.requireNonNull(byVisit.get(visit.id));
        if (!stay.visitId.equals(visit.id) || stay.ended != null) {
            return;
        }
        stay.due.removeIf(due -> due.kind() == Stay.Due.Kind.ENTER || due.kind() == Stay.Due.Kind.FIRE);
        if (visit.ended) {
            stay.ended = at;
            open.remove(stay);
            return;
        }
        stay.hasIncident = visit.visit.incident != null;
        stay.isLate = visit.visit.isLate();
        stay.readyAt = visit.state().dueAt();
        stay.timeLimitMillis = visit.visit.timeLimitMillis;
        visit.visit
                .nextTimer()
                .ifPresent(timer -> stay.due.add(new Stay.Due(Stay.Due.Kind.FIRE, timer.catchId(), timer.dueAt())));
        if (visit.kind == TaskKind.ENTRY) {
            if (!stay.hasIncident) {
                stay.due.add(new Stay.Due(Stay.Due.Kind.ENTER, stay.readyAt));
            }
        } else if (!stay.isLate && (mayAskAnew || !stay.subscriptions.equals(visit.visit.subscriptions))) {
            stay.subscriptions = List.copyOf(visit.visit.subscriptions);
            noteRequest(edit, visit, stay);
            run.waits(stay, edit.stepOf(visit));
        }
    }

    private void noteRequest(InstanceEdit edit, OpenVisit visit, Stay stay) {
        // A call's is computed from the variables, which may change while it waits.
        if (!(edit.stepOf(visit).action() instanceof Waiting wait)
                || (stay.request != null && !(wait instanceof Attempting))) {
            return;
        }
        Object request;
        try {
            request = wait.request(new StepContext(edit, visit));
        } catch (ExpressionException e) {
            request = String.valueOf(e.getMessage());
        }
        if (request != null && !request.equals(stay.request)) {
            stay.request = request;
            moves.add(new Move(Rehearsal.Kind.INPUT, stay, stay.step, null, request, false, edit.now()));
        }
    }

    private void note(InstanceEdit edit, Entry event, @Nullable Stay actor) {
        String step = event.step() == null ? null : run.nameOf(edit, event.step());
        Stay own = ownerOf(step, actor);
        switch (event) {
            case InstanceEntry.VariablesChanged changed
            when step != null -> {
                Map<String, @Nullable Object> values = Json.parseValues(RawJson.textsOf(changed.set()));
                Stream.ofNullable(changed.unset()).flatMap(Set::stream).forEach(name -> values.put(name, Move.REMOVED));
                values.forEach((name, value) ->
                        moves.add(new Move(Rehearsal.Kind.VALUE, own, step, name, value, false, edit.now())));
            }
            case StepEntry.EventEmitted emitted -> {
                Map<String, @Nullable Object> sent = new LinkedHashMap<>();
                sent.put("event", emitted.type());
                sent.put("key", emitted.key());
                sent.put("data", Json.parse(emitted.data().text()));
                sent.put("broadcast", emitted.broadcast());
                moves.add(new Move(Rehearsal.Kind.INPUT, own, step, null, sent, false, edit.now()));
            }
            case Input.Entered entered
            when edit.definition().step(entered.step()).action() instanceof Action.End -> lastEnd = step;
            case InstanceEntry.Finished finished -> noteEnd(finished, edit.now());
            default -> {}
        }
    }

    void noteEnd(InstanceEntry.Finished finished, long time) {
        if (end == null) {
            end = finished;
            moves.add(new Move(
                    Rehearsal.Kind.END,
                    null,
                    lastEnd,
                    finished.state() + (finished.error() == null ? "" : ": " + finished.error()),
                    null,
                    false,
                    time));
        }
    }

    /** History does not say where a path came from: it is the latest step of which there is news, and that leads there. */
    private void noteWay(InstanceEdit edit, OpenVisit entry, @Nullable OpenVisit acted, List<Entry> events) {
        Step to = edit.stepOf(entry);
        String from = Stream.concat(
                        events.reversed().stream()
                                .map(event -> event instanceof StepEntry.ErrorCaught caught && caught.at() != null
                                        ? caught.at()
                                        : event.step()),
                        edit.definition().scopesAround(to).map(Step::id))
                .filter(id -> id != null && leadsTo(edit.definition().find(id), to.id()))
                .findFirst()
                .or(() -> events.stream()
                        .filter(StepEntry.Moved.class::isInstance)
                        .map(Entry::step)
                        .findFirst())
                .map(id -> run.nameOf(edit, id))
                .orElse(null);
        Stay stay = Objects.requireNonNull(byVisit.get(entry.id));

        stay.cameBy = events.reversed().stream()
                .map(Course::causeOf)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        Stay own = ownerOf(from, stayOf(acted));
        stay.way = new Move(
                Rehearsal.Kind.NEXT,
                own,
                from,
                stay.step,
                null,
                own != null && own.ended == null && !own.isLate,
                edit.now());
        moves.add(stay.way);
    }

    private static boolean leadsTo(@Nullable Step step, String to) {
        return step != null
                && (step.action().targets().contains(to)
                        || to.equals(step.undo())
                        || step.catches().stream().anyMatch(each -> each.next().equals(to))
                        || (step.action() instanceof Action.Nest nest
                                && nest.start().equals(to)));
    }

    private static @Nullable String causeOf(Entry event) {
        return switch (event) {
            case StepEntry.EventReceived received -> received.type();
            case StepEntry.TimerFired fired -> fired.catchId();
            case StepEntry.ErrorCaught caught -> caught.error();
            case StepEntry.ConditionMet met -> met.catchId();
            case StepEntry.ChoiceResolved choice -> choice.name();
            case StepEntry.Moved moved -> "moved";
            case StepEntry.Skipped skipped -> "skipped";
            default -> null;
        };
    }

    private static @Nullable Stay ownerOf(@Nullable String step, @Nullable Stay actor) {
        return actor != null && actor.step.equals(step) && !actor.isShared ? actor : null;
    }
}
