package dev.sluice.internal.operation;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.instance.Attempting;
import dev.sluice.internal.instance.Attempts;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.Latecomers;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.rollout.UpToDate;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.IncidentBody;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.TimerState;
import dev.sluice.internal.state.Times;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.IncidentRow;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.unit.InstanceChange;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What operators do to one instance. Each gives whether it changed anything. */
public final class InstanceDecisions {
    private InstanceDecisions() {}

    /** Live or finished. It is looked for in that order, so one that finishes meanwhile is not missed. */
    public static Optional<InstanceRow> find(Facts facts, String id) {
        return facts.get(new Read.LiveInstance(id))
                .or(() -> facts.get(new Read.FinishedInstances(List.of(id))).stream()
                        .findFirst());
    }

    public static InstanceRow requireLive(InstanceRow row) {
        if (row.endedAt() != null) {
            throw Rejections.notFound(
                    "Instance " + Rejections.quote(row.id()) + " has finished, so it can no longer be changed");
        }
        return row;
    }

    /** Only raises the epoch, however busy or wide the instance: its tasks are set aside as they are claimed. */
    public static Decision<Boolean> pause(Facts facts, String id) {
        return fromStatus(facts, id, InstanceStatus.ACTIVE, InstanceDecisions::pause);
    }

    public static void pause(InstanceEdit edit) {
        edit.setStatus(InstanceStatus.PAUSED);
        edit.history().add(new InstanceEntry.Paused(), edit.facts().author());
    }

    public static Decision<Boolean> resume(Facts facts, String id) {
        return fromStatus(facts, id, InstanceStatus.PAUSED, InstanceDecisions::resume);
    }

    public static void resume(InstanceEdit edit) {
        edit.setStatus(InstanceStatus.ACTIVE);
        edit.history().add(new InstanceEntry.Resumed(), edit.facts().author());
        edit.visits().resumeAll();
    }

    /**
     * Cancels in two commits. The first only raises the epoch, so that no busy instance can starve it and no step commits
     * after it. The second, on an instance that now stands still, removes its tasks; a chore sees to it if this node dies.
     */
    public static Decision<Boolean> cancel(Facts facts, String id) {
        return cancel(facts, id, null);
    }

    /** {@code reason} is for one that the engine cancels. */
    public static Decision<Boolean> cancel(Facts facts, String id, @Nullable String reason) {
        InstanceRow row = require(facts, id);
        if (row.endedAt() != null) {
            return catchUp(facts, id);
        }
        InstanceEdit edit = new InstanceEdit(facts, row);
        if (edit.status() == InstanceStatus.CANCELLING) {
            // Unlike others who find it so, this caller has asked for it, and is named.
            edit.end(InstanceStatus.CANCELLED, null);
            return new Decision.Commit<>(edit.build(), true);
        }
        edit.setStatus(InstanceStatus.CANCELLING);
        edit.history().add(new InstanceEntry.Cancelled(reason, null), facts.author());
        edit.addChore(row.flow(), new Chore.FinishCancelling(id));
        return new Decision.First<>(edit.build());
    }

    /** Interrupts all that the instance is doing and has it undo the rest. It ends as cancelled once it has. */
    public static Decision<Boolean> cancelAndUndo(Facts facts, String id, @Nullable String reason) {
        InstanceRow row = require(facts, id);
        if (row.endedAt() != null || row.head().status() == InstanceStatus.CANCELLING) {
            return catchUp(facts, id);
        }
        facts.requireFormat(StoreFormat.V0_2, "Cancelling with undo");
        return UpToDate.change(
                facts, row, edit -> cancelAndUndo(edit, reason) ? edit.commit(true) : new Decision.Answer<>(false));
    }

    /** Gives false if that is under way already. */
    public static boolean cancelAndUndo(InstanceEdit edit, @Nullable String reason) {
        if (edit.visits().all().stream().anyMatch(open -> open.visit.step.equals(Step.CANCEL))) {
            return false;
        }
        edit.history()
                .add(new InstanceEntry.Cancelled(reason, true), edit.facts().author());
        edit.withdraw();
        return true;
    }

    /** Does only what is owed to the instance: the rest of a cancellation, or a rollout. */
    public static Decision<Boolean> catchUp(Facts facts, String id) {
        Optional<InstanceRow> row = facts.get(new Read.LiveInstance(id));
        if (row.isEmpty()) {
            return new Decision.Answer<>(false);
        }
        Decision<Boolean> decision = UpToDate.change(facts, row.get(), edit -> new Decision.Answer<>(false));
        return decision instanceof Decision.First<Boolean> first ? new Decision.Commit<>(first.unit(), true) : decision;
    }

    /** Erases an instance that finished before that time. */
    public static Decision<Boolean> erase(Facts facts, String id, long endedBefore) {
        Optional<InstanceRow> row = facts.get(new Read.FinishedHead(id))
                .filter(finished -> Objects.requireNonNull(finished.endedAt()) < endedBefore);
        if (row.isEmpty()) {
            return new Decision.Answer<>(false);
        }
        UnitOfWork.Builder unit = UnitOfWork.builder(row.get().flow(), facts.now());
        if (!Latecomers.forget(facts, unit, row.get())) {
            return new Decision.First<>(unit.build());
        }
        unit.instance(new InstanceChange.Erase(id)).delete(Names.restart(row.get()));
        IndexDecisions.erase(facts, unit, row.get());
        return StartDecisions.releaseId(facts, unit, row.get())
                ? new Decision.Commit<>(unit.build(), true)
                : new Decision.Answer<>(false);
    }

    /** {@code from}, if given, is when it must be due now. */
    public static Decision<Boolean> moveTimer(Facts facts, String id, String timerId, @Nullable Long from, long dueAt) {
        return UpToDate.change(facts, requireLive(require(facts, id)), edit -> {
            for (OpenVisit open : edit.visits().all()) {
                for (TimerState timer : open.visit.timers) {
                    if (!timer.spent() && timer.id(open.id).equals(timerId)) {
                        if (from != null && from != timer.dueAt()) {
                            throw Rejections.stale("The timer has got another time meanwhile, and is due at "
                                    + Times.text(timer.dueAt()));
                        }
                        edit.cameIn(new Input.TimerMoved(open.path(), timer.catchOrNull(), dueAt));
                        open.visit.timers.set(open.visit.timers.indexOf(timer), timer.movedTo(dueAt));
                        edit.history()
                                .add(
                                        new StepEntry.TimerMoved(
                                                open.visit.step,
                                                timer.catchOrNull(),
                                                Times.text(timer.dueAt()),
                                                Times.text(dueAt)),
                                        facts.author());
                        return edit.commit(true);
                    }
                }
            }
            throw Rejections.notFound(
                    "Instance " + Rejections.quote(id) + " has no waiting timer " + Rejections.quote(timerId));
        });
    }

    public static Decision<Boolean> retry(Facts facts, IncidentRow incident) {
        Optional<InstanceRow> row = facts.get(new Read.LiveInstance(incident.instanceId()));
        Optional<TaskRow> task =
                facts.get(new Read.Task(IncidentBody.of(incident).taskId()));
        if (row.isEmpty()
                || task.map(stored -> Visit.of(stored).incident)
                        .filter(open -> open.id().equals(incident.id()))
                        .isEmpty()) {
            return new Decision.Answer<>(false);
        }
        return UpToDate.change(facts, row.get(), edit -> {
            tryAgain(edit, edit.visits().take(task.orElseThrow()));
            return edit.commit(true);
        });
    }

    public static void tryAgain(InstanceEdit edit, OpenVisit open) {
        edit.cameIn(new Input.Retried(open.path()));
        edit.incidents().resolve(open);
        if (open.kind == TaskKind.ENTRY) {
            edit.walk().resume(open);
            return;
        }
        open.visit.failures = 0;
        open.visit.lastFailure = null;
        open.become(Attempts.readyStatus(open.kind), edit.now());
        // The failure may have been its alarm's.
        open.alarmClaimed = open.storedAlarm != null;
        try {
            if (edit.stepOf(open).action() instanceof Attempting action) {
                // The operator may have repaired the variables that it is made from.
                Attempts.computeInput(edit, open.visit, action);
            }
        } catch (ExpressionException | SluiceException e) {
            edit.incidents().open(open, e.getMessage());
            return;
        }
        edit.inbox().takeKept(open);
        edit.visits().resume(open);
        edit.visits().proceed(open);
        edit.walk().watch(open);
        edit.walk().pathMoved();
    }

    static InstanceRow require(Facts facts, String id) {
        return find(facts, id).orElseThrow(() -> Rejections.noInstance(id));
    }

    private static Decision<Boolean> fromStatus(
            Facts facts, String id, InstanceStatus from, Consumer<InstanceEdit> change) {
        InstanceRow row = require(facts, id);
        if (row.head().status() != from) {
            return new Decision.Answer<>(false);
        }
        return UpToDate.change(facts, row, edit -> {
            change.accept(edit);
            return edit.commit(true);
        });
    }
}
