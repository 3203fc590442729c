package dev.sluice.internal.instance;

import dev.sluice.internal.flow.Step;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.state.Within;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.Succession;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskUpdate;
import dev.sluice.internal.store.unit.Guard;
import java.util.ArrayList;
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
    static final Comparator<OpenVisit> OUTER_FIRST = Comparator.<OpenVisit>comparingInt(open -> depthOf(open.visit))
            .thenComparingLong(open -> open.visit.enteredAt)
            .thenComparingLong(OpenVisit::path);

    private final InstanceEdit edit;
    private final Map<String, OpenVisit> byId = new LinkedHashMap<>();
    private int loaded;
    private @Nullable String vacated;

    Visits(InstanceEdit edit) {
        this.edit = edit;
    }

    /** How many scopes are around it. The flow's own visit is outside all. */
    static int depthOf(Visit visit) {
        return visit.step.equals(Step.FLOW)
                ? -1
                : Within.levels(visit.route.within()).size();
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

    /** A visit that another names. It is missing only if the facts were read across a commit, and they are then read again. */
    OpenVisit get(String id) {
        OpenVisit known = byId.get(id);
        return known != null ? known : take(edit.facts().get(new Read.Task(id)).orElseThrow());
    }

    public String newId(TaskKind kind) {
        return kind.table().taskId(edit.newId());
    }

    OpenVisit add(TaskKind kind, Visit visit, TaskStatus status) {
        return add(kind == TaskKind.HANDLER ? idForHandler() : newId(kind), kind, visit, status);
    }

    /** It succeeds a handler's task that has just ended, if there is one, which spares a store a new row. */
    private String idForHandler() {
        if (vacated == null || !edit.facts().mayStore(StoreFormat.V0_2)) {
            return newId(TaskKind.HANDLER);
        }
        String id = Succession.next(vacated);
        vacated = null;
        return id;
    }

    public OpenVisit add(String id, TaskKind kind, Visit visit, TaskStatus status) {
        OpenVisit open = new OpenVisit(id, kind, visit, TaskState.of(status, edit.now()));
        byId.put(open.id, open);
        return open;
    }

    /** Every visit that has not ended, by id. */
    public List<OpenVisit> all() {
        return all(row -> VisitParts.open(edit.facts(), row));
    }

    /** The same, outer ones first and then by age. The order owes nothing to ids, so history alone can give it again. */
    public List<OpenVisit> inOrder() {
        return all().stream().sorted(OUTER_FIRST).toList();
    }

    /** Without their long lists of keys, which ending them does not need. */
    List<OpenVisit> allToEnd() {
        return all(VisitParts::openWithoutKeys);
    }

    /** The visit that has the flow's own catches. */
    Optional<OpenVisit> flowFrame() {
        return all().stream().filter(open -> open.visit.step.equals(Step.FLOW)).findFirst();
    }

    /** Whether no path is left, but only visits that wait on paths' behalf. */
    boolean haveNoPath() {
        return all().stream().allMatch(open -> open.visit.isLate() || open.visit.step.equals(Step.FLOW));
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

    /** Those that this decision made or has loaded, in that order and even if they have ended, but for the first so many. */
    public List<OpenVisit> atHandFrom(int place) {
        return place == byId.size() ? List.of() : new ArrayList<>(byId.values()).subList(place, byId.size());
    }

    /** The visit, if this decision made or has loaded it. */
    @Nullable
    public OpenVisit atHand(@Nullable String id) {
        return byId.get(id);
    }

    /** Ends a visit with all that hangs on it: timers, subscriptions, an incident, children. */
    public void end(OpenVisit open) {
        open.ended = true;
        if (open.kind == TaskKind.HANDLER && open.stored != null) {
            vacated = open.id;
        }
        edit.walk().pathMoved();
        edit.incidents().resolve(open);
        if (open.visit.hasState()) {
            ((Waiting) edit.stepOf(open).action()).release(new StepContext(edit, open));
        }
    }

    /** Has the step of a visit go on, if it can. */
    public void proceed(OpenVisit open) {
        if (!open.ended && open.visit.incident == null && edit.stepOf(open).action() instanceof Waiting wait) {
            edit.incidents().unlessItFails(open, () -> wait.proceed(new StepContext(edit, open)));
        }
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
