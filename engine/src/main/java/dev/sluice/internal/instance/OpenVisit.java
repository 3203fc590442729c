package dev.sluice.internal.instance;

import dev.sluice.internal.history.Input;
import dev.sluice.internal.state.Asked;
import dev.sluice.internal.state.Frame;
import dev.sluice.internal.state.KeyList;
import dev.sluice.internal.state.Subscription;
import dev.sluice.internal.state.TimerState;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.task.Branches;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A visit during one decision: what is stored of it, and what it has become. */
public final class OpenVisit {
    public final String id;
    public final TaskKind kind;
    /** Null if this decision made it. */
    public final @Nullable TaskRow stored;

    public final @Nullable Long storedAlarm;
    final int storedPriority;
    final @Nullable Asked storedAsked;
    public final List<Subscription> storedSubscriptions;
    /** The places in its {@link KeyList} of keys that it waits for besides its subscriptions. */
    final BitSet keysNotRead;

    final boolean hadInputApart;

    public Visit visit;
    /** Null leaves the stored state alone, and with it any lease. */
    @Nullable
    TaskState newState;

    @Nullable
    public String assignee;

    @Nullable
    Branches branches;
    /** This decision holds the lease on its alarm, and must end it. */
    public boolean alarmClaimed;

    public boolean ended;

    /** A handler or a worker has it, and this decision has not heard from them. */
    boolean isOut;

    /** This decision has its business error. */
    boolean hasRaised;

    /** What history says of its attempts, if it is being run again from that. */
    public Input.@Nullable Attempted attempted;

    /** What it has finished with, as JSON text. */
    @Nullable
    String outcome;

    /** It was stored as {@link Visit#behind}, and this decision has not gone on with its kept events. */
    boolean owesKeptEvents;

    boolean tookEvent;

    OpenVisit(String id, TaskKind kind, Visit visit, TaskState state) {
        this.id = id;
        this.kind = kind;
        this.visit = visit;
        this.newState = state;
        this.stored = null;
        this.storedAlarm = null;
        this.storedPriority = 0;
        this.storedAsked = null;
        this.storedSubscriptions = List.of();
        this.keysNotRead = new BitSet(0);
        this.hadInputApart = false;
    }

    OpenVisit(TaskRow row, Visit visit, BitSet keysNotRead) {
        this.keysNotRead = keysNotRead;
        this.owesKeptEvents = visit.behind;
        this.hadInputApart = visit.inputApart != null;
        this.id = row.id();
        this.kind = row.kind();
        this.visit = visit;
        this.stored = row;
        this.storedAlarm = alarm();
        this.storedPriority = visit.priority;
        this.storedAsked = visit.asked;
        this.storedSubscriptions = List.copyOf(visit.subscriptions);
        this.assignee = row.content().assignee();
        this.branches = row.branches();
        this.isOut = kind.isLeasedForAttempts() && row.state().status() == TaskStatus.LOCKED;
    }

    TaskStatus status() {
        return state().status();
    }

    public TaskState state() {
        return newState != null ? newState : Objects.requireNonNull(stored).state();
    }

    /** Whether its step has ended or been interrupted, though it may stay for an attempt that is out. */
    boolean isOver() {
        return ended || visit.isLate();
    }

    public long path() {
        return visit.route.trail();
    }

    public void become(TaskStatus status, long dueAt) {
        newState = TaskState.of(status, dueAt);
        isOut = false;
    }

    /** Whether it counts as a path at its step. A step's further frames do not, nor what is left of an interrupted one. */
    public boolean standsAtItsStep() {
        Frame frame = visit.frame;
        return !visit.isLate()
                && (frame == null || (frame.inside != null && frame.item == null && frame.undoes == null));
    }

    /** How long the path has been at the step, or null if no time has passed. */
    @Nullable
    Long took(long now) {
        return kind == TaskKind.ENTRY || now <= visit.enteredAt ? null : now - visit.enteredAt;
    }

    @Nullable
    Long alarm() {
        return visit.behind
                ? Long.valueOf(visit.enteredAt)
                : visit.nextTimer().map(TimerState::dueAt).orElse(null);
    }
}
