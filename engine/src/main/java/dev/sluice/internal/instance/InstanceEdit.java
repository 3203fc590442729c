package dev.sluice.internal.instance;

import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Variables;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.history.History;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.history.RawJson;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.Counters;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.state.Partition;
import dev.sluice.internal.state.Route;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.store.instance.InstanceHead;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.InstanceChange;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One instance during one decision. It gathers what changes, notes what was relied on, and becomes the unit of work. */
public final class InstanceEdit {
    private final Facts facts;
    private long now;
    private final Bounds bounds;
    private final FlowState flow;
    /** For a new instance, a row at revision zero. */
    private final InstanceRow before;

    private final UnitOfWork.Builder unit;
    private final Variables variables;
    private final History history = new History();
    private final Visits visits = new Visits(this);
    private final IncidentLog incidents = new IncidentLog(this);
    private final Walk walk = new Walk(this);
    private final Inbox inbox = new Inbox(this);
    private final Priorities priorities = new Priorities(this);
    private final Locals locals = new Locals(this);
    private final Documents documents = new Documents(this);
    private final Deeds deeds = new Deeds(this);
    private final Latecomers latecomers = new Latecomers(this);
    private final List<SentEvent> emitted = new ArrayList<>();

    private final List<String> sendingEntries = new ArrayList<>();

    private InstanceStatus status;
    private int version;
    private int rollout;
    private int keptEventsDelta;

    private @Nullable String error;
    private boolean reliesOnWholeInstance;
    private boolean outermostPathHasEnded;
    private boolean isWithdrawn;
    private @Nullable FlowDefinition definition;
    private int ids;

    public InstanceEdit(Facts facts, InstanceRow before) {
        this.facts = facts;
        this.now = facts.now();
        this.bounds = new Bounds(facts.limits());
        this.flow = facts.flow(before.flow());
        this.before = before;
        this.unit = UnitOfWork.builder(before.flow(), now);
        this.variables = new Variables(before.variables(), before.businessKey(), bounds);
        this.status = before.head().status();
        this.version = before.head().version();
        this.rollout = before.head().rollout();
    }

    public Facts facts() {
        return facts;
    }

    public long now() {
        return now;
    }

    /** For running an instance again, when nothing need be stored between two of its commits. */
    public void advanceTo(long time) {
        now = time;
        facts.advanceTo(time);
    }

    public Bounds bounds() {
        return bounds;
    }

    public FlowState flow() {
        return flow;
    }

    public InstanceRow before() {
        return before;
    }

    public UnitOfWork.Builder unit() {
        return unit;
    }

    public Variables variables() {
        return variables;
    }

    public History history() {
        return history;
    }

    public Visits visits() {
        return visits;
    }

    public IncidentLog incidents() {
        return incidents;
    }

    public Walk walk() {
        return walk;
    }

    public Inbox inbox() {
        return inbox;
    }

    public Locals locals() {
        return locals;
    }

    public Documents documents() {
        return documents;
    }

    public Deeds deeds() {
        return deeds;
    }

    Latecomers latecomers() {
        return latecomers;
    }

    public InstanceStatus status() {
        return status;
    }

    public int version() {
        return version;
    }

    public int rollout() {
        return rollout;
    }

    public void setStatus(InstanceStatus newStatus) {
        status = newStatus;
    }

    public void setVersion(int newVersion) {
        version = newVersion;
        definition = null;
    }

    /** Counts the instance as having been through its next rollout, and gives that. */
    public FlowState.RolloutOrder passRollout() {
        return flow.rollouts().get(rollout++);
    }

    void countKeptEvents(int more) {
        keptEventsDelta += more;
    }

    void emit(SentEvent event) {
        emitted.add(event);
    }

    /** Keeps the path at its entry until the events that this decision emits have been sent. */
    void holdUntilSent(OpenVisit entry) {
        entry.become(TaskStatus.WAITING, now);
        sendingEntries.add(entry.id);
    }

    /** Walks on as far as the instance can go, and gives the unit. */
    public <T> Decision<T> commit(T answer) {
        walk.run();
        return new Decision.Commit<>(build(), answer);
    }

    public String id() {
        return before.id();
    }

    public String newId() {
        String id = facts.uniqueId() + Integer.toString(ids++, 36);
        return facts.isPartitioned() ? id + Partition.tag(Partition.ofInstance(id())) : id;
    }

    @Nullable
    public String trace() {
        return facts.isTraced() ? InstanceBody.of(before).trace() : null;
    }

    public FlowDefinition definition() {
        definition = definition != null ? definition : facts.definition(flow.key(), version);
        return definition;
    }

    public Step stepOf(OpenVisit open) {
        return definition().step(open.visit.step);
    }

    boolean isNew() {
        return before.head().revision() == 0;
    }

    void outermostPathEnded() {
        // Two last paths must not each see the other alive.
        relyOnWholeInstance();
        outermostPathHasEnded = true;
    }

    /** Interrupts all, takes back what it has done, and then ends it as cancelled. */
    public void withdraw() {
        cameIn(new Input.Withdrawn());
        isWithdrawn = true;
        status = InstanceStatus.ACTIVE;
        Interruptions.interruptAll(this, open -> true, "cancel");
        walk.goTo(Step.CANCEL, Route.START);
    }

    boolean isWithdrawn() {
        return isWithdrawn;
    }

    public Priorities priorities() {
        return priorities;
    }

    /** Whether a stop or a pause keeps it from entering steps. */
    public boolean isHeld() {
        return flow.stopped() || status != InstanceStatus.ACTIVE;
    }

    public boolean hasEnded() {
        return status.table() == InstanceTable.FINISHED;
    }

    /** Has the unit fail if any other commit to the instance comes first. */
    public void relyOnWholeInstance() {
        reliesOnWholeInstance = true;
    }

    /** A node of an earlier release would show it as an event. */
    public void cameIn(Input input) {
        if (facts.mayStore(StoreFormat.V0_2)) {
            history.add(input);
        }
    }

    /** The instance's own. */
    public void changeVariables(@Nullable String step, VariableDelta delta) {
        if (!delta.isEmpty()) {
            variables.apply(delta);
            walk.variablesChanged();
            history.add(
                    new InstanceEntry.VariablesChanged(
                            step,
                            RawJson.of(delta.set()),
                            delta.unset().isEmpty() ? null : new TreeSet<>(delta.unset()),
                            null),
                    step == null ? facts.author() : null);
        }
    }

    public void addChore(String ofFlow, Chore chore) {
        unit.createTask(priorities.ranked(chore.row(TaskTable.EXECUTABLE.taskId(newId()), ofFlow, now, now)));
    }

    /** Ends the instance, interrupting whatever it still waits for. */
    public void end(InstanceStatus outcome, @Nullable String code) {
        String cause = outcome == InstanceStatus.CANCELLED ? "cancel" : "end";
        status = outcome;
        error = code;
        Interruptions.interruptAll(this, open -> true, cause);
        history.add(new InstanceEntry.Finished(outcome.name().toLowerCase(Locale.ROOT), code));
    }

    /** Completes the instance if its last path has ended. */
    public void completeIfIdle() {
        if (hasEnded()) {
            return;
        }
        boolean mayHaveOtherVisits =
                outermostPathHasEnded && (flow.canUndo() || definition().hasOwnCatches());
        if (before.head().visits() + visits.delta() == 0 || (mayHaveOtherVisits && visits.haveNoPath())) {
            end(InstanceStatus.COMPLETED, null);
        }
    }

    public UnitOfWork build() {
        completeIfIdle();

        if (!emitted.isEmpty()) {
            addChore(
                    flow.key(),
                    new Chore.Deliver(
                            emitted,
                            sendingEntries.isEmpty() ? null : new Chore.Deliver.Senders(id(), sendingEntries),
                            definition().reach().patterns()));
        }
        visits.write();
        incidents.write();
        if (!flow.indexes().isEmpty()) {
            IndexEntries.write(this);
        }

        unit.history(history.events());
        boolean isNew = isNew();
        unit.guard(new Guard.Generation(flow.key(), flow.generation()));
        if (!isNew) {
            guardInstance();
            unit.seen(before.head());
            unit.count(Counters.VERSION_ACTIVE + before.head().version(), -1);
        }
        unit.count(hasEnded() ? Counters.ended(status) : Counters.VERSION_ACTIVE + version, 1);
        unit.instance(instanceChange(isNew));
        documents.write();
        latecomers.write();
        return unit.build();
    }

    private void guardInstance() {
        unit.guard(new Guard.Epoch(before.head().epoch()));
        if (reliesOnWholeInstance || variables.wereReliedOn()) {
            unit.guard(new Guard.Revision(before.head().revision()));
        }
    }

    private InstanceChange instanceChange(boolean isNew) {
        InstanceHead head = before.head();
        boolean shifted = status != head.status() || version != head.version() || rollout != head.rollout();
        InstanceChange.Update update = new InstanceChange.Update(
                id(),
                shifted ? new InstanceChange.Shift(status, version, rollout) : null,
                visits.delta(),
                keptEventsDelta,
                variables.delta());
        if (!isNew && !hasEnded()) {
            return update;
        }
        InstanceRow after = before.after(update.applyTo(head), variables.delta());
        if (hasEnded()) {
            after = WindUp.of(this, after, error);
        }
        return isNew ? new InstanceChange.Create(after) : new InstanceChange.Finish(after);
    }
}
