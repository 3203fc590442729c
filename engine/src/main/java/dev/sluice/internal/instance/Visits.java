package dev.sluice.internal.instance;

import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskUpdate;
import dev.sluice.internal.store.unit.Guard;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The visits that one decision has looked at or made. The instance's others are loaded only if it asks for all. */
public final class Visits {
    private final InstanceEdit edit;
    private final Map<String, OpenVisit> byId = new LinkedHashMap<>();
    private int loaded;

    Visits(InstanceEdit edit) {
        this.edit = edit;
    }

    /** Opens the visit of a task that the decision acts on, guarding it. */
    public OpenVisit take(TaskRow row) {
        edit.unit().guard(Guard.Task.of(row));
        return load(row, task -> VisitParts.open(edit.facts(), task));
    }

    /** The same for a visit that is opened already. */
    public OpenVisit take(OpenVisit opened) {
        edit.unit().guard(Guard.Task.of(Objects.requireNonNull(opened.stored)));
        loaded++;
        byId.put(opened.id, understood(opened));
        return opened;
    }

    OpenVisit add(TaskKind kind, Visit visit, TaskStatus status) {
        OpenVisit open =
                new OpenVisit(kind.table().taskId(edit.newId()), kind, visit, TaskState.of(status, edit.now()));
        byId.put(open.id, open);
        return open;
    }

    /** Every visit that has not ended, by id. */
    public List<OpenVisit> all() {
        return all(row -> VisitParts.open(edit.facts(), row));
    }

    /** The same without their long lists of keys, which ending them does not need. */
    List<OpenVisit> allToEnd() {
        return all(VisitParts::openWithoutKeys);
    }

    /** The task of a visit that has been ended or given an event, though earlier ones are kept for it. */
    public Optional<TaskRow> aheadOfKeptEvents() {
        for (OpenVisit open : byId.values()) {
            if (open.owesKeptEvents && (open.ended || open.tookEvent)) {
                return Optional.ofNullable(open.stored);
            }
        }
        return Optional.empty();
    }

    private List<OpenVisit> all(Function<TaskRow, OpenVisit> opener) {
        edit.relyOnWholeInstance();
        if (loaded < edit.before().head().visits()) {
            edit.facts().get(new Read.TasksOf(edit.id())).stream()
                    .filter(VisitRows::standsForVisit)
                    .sorted(Comparator.comparing(TaskRow::id))
                    .forEach(row -> load(row, opener));
        }
        return byId.values().stream().filter(open -> !open.ended).toList();
    }

    /** The visit, if this decision made or has loaded it. */
    @Nullable
    public OpenVisit atHand(@Nullable String id) {
        return byId.get(id);
    }

    /** Ends a visit with all that hangs on it: timers, subscriptions, an incident, children. */
    void end(OpenVisit open) {
        open.ended = true;
        edit.incidents().resolve(open);
        if (open.visit.hasState()) {
            ((Waiting) edit.stepOf(open).action()).release(new StepContext(edit, open));
        }
    }

    /** Ends a visit that has not come to its own end. */
    void interrupt(OpenVisit open, String cause, @Nullable String catchId) {
        if (open.kind != TaskKind.ENTRY) {
            edit.history().add(new StepEntry.Interrupted(open.visit.step, cause, catchId, open.took(edit.now())));
        }
        end(open);
    }

    /** Takes up what a pause has set aside. */
    public void resumeAll() {
        edit.relyOnWholeInstance();
        for (TaskRow task : edit.facts().get(new Read.TasksOf(edit.id()))) {
            if (task.state().status() == TaskStatus.PAUSED) {
                edit.unit()
                        .updateTask(new TaskUpdate(
                                task.id(),
                                task.content(),
                                TaskState.of(TaskStatus.PENDING, task.state().dueAt())));
            } else if (VisitRows.standsForVisit(task) && Visit.of(task).hasState()) {
                resume(load(task, row -> VisitParts.open(edit.facts(), row)));
            }
        }
    }

    /** Tells the step of a visit that has stood still that it may go on. */
    public void resume(OpenVisit open) {
        if (open.visit.hasState() && !open.ended) {
            ((Waiting) edit.stepOf(open).action()).resume(new StepContext(edit, open));
        }
    }

    /** By how much the instance's number of visits has changed. */
    public int delta() {
        int delta = 0;
        for (OpenVisit open : byId.values()) {
            delta += (open.ended ? 0 : 1) - (open.stored == null ? 0 : 1);
        }
        return delta;
    }

    void write() {
        byId.values().forEach(open -> new VisitRows(edit, open).write());
    }

    private OpenVisit load(TaskRow row, Function<TaskRow, OpenVisit> opener) {
        return byId.computeIfAbsent(row.id(), id -> {
            loaded++;
            return understood(opener.apply(row));
        });
    }

    private OpenVisit understood(OpenVisit open) {
        if (open.visit.hasState()) {
            open.visit.requireOnlyStateOf(edit.stepOf(open).type());
        }
        return open;
    }
}
