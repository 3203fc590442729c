package dev.sluice.internal.operation;

import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.instance.Attempts;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.Joins;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.instance.Timers;
import dev.sluice.internal.instance.VisitRows;
import dev.sluice.internal.rollout.UpToDate;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.Route;
import dev.sluice.internal.state.Within;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskUpdate;
import dev.sluice.internal.store.unit.Guard;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** What a node does with an instance's task that it has leased, or whose lease has run out. */
public final class TaskDecisions {
    private TaskDecisions() {}

    /**
     * Does the task if it is the engine's own work. If it is a handler's or a worker's, gives what they need, provided
     * that it is still in the queue that it was claimed from.
     */
    public static Decision<Optional<Assignment>> begin(Facts facts, TaskRow claimed) {
        return whileLeased(facts, claimed, Optional.empty(), (edit, task) -> {
            boolean attempted = task.kind().isLeasedForAttempts();
            if (attempted && task.content().step() == null) {
                // Its step was interrupted between the claim and now, so this attempt is never made.
                edit.deeds().answer(edit.visits().take(task), false, null);
                return edit.commit(Optional.empty());
            }
            if (edit.status() == InstanceStatus.PAUSED) {
                return giveBack(edit, task, TaskStatus.PAUSED);
            }
            if ((edit.flow().stopped() && !attempted)
                    || !task.content().queue().equals(claimed.content().queue())) {
                return giveBack(edit, task, TaskStatus.PENDING);
            }
            Optional<OpenVisit> open = visitOf(edit, task);
            if (attempted || open.isEmpty()) {
                return new Decision.Answer<>(open.map(visit -> Attempts.assignment(edit, visit)));
            }
            switch (task.kind()) {
                case ENTRY -> edit.walk().resume(open.get());
                case JOIN -> {
                    edit.cameIn(new Input.Joined(open.get().path()));
                    Joins.release(edit, open.get());
                }
                default -> {
                    open.get().alarmClaimed = true;
                    if (open.get().visit.behind) {
                        edit.inbox().takeKept(open.get());
                    }
                    if (!open.get().visit.behind) {
                        Timers.fireDue(edit, open.get());
                    }
                }
            }
            return edit.commit(Optional.empty());
        });
    }

    /** Records a handler's outcome. Gives false, and records nothing, if the lease is lost. */
    public static Decision<Boolean> settle(Facts facts, TaskRow claimed, Outcome outcome) {
        return whileLeased(facts, claimed, false, (edit, task) -> {
            settle(edit, edit.visits().take(task), outcome);
            return edit.commit(true);
        });
    }

    /**
     * As {@link #settle}, but only if that finishes the step. A success that would pass a limit is thrown, and one whose step has
     * been interrupted gives false.
     */
    public static Decision<Boolean> succeed(Facts facts, TaskRow claimed, Outcome.Success success) {
        return whileLeased(facts, claimed, false, (edit, task) -> {
            OpenVisit open = edit.visits().take(task);
            if (open.visit.isLate()) {
                return new Decision.Answer<>(false);
            }
            Attempts.succeed(edit, open, success);
            return edit.commit(true);
        });
    }

    /** How a leased task's attempt has ended. */
    public record Ended(TaskRow task, Route route, Outcome outcome) {}

    /** As {@link #settle} for several tasks of one instance, in order. Gives the ids of those that it recorded. */
    public static Decision<Set<String>> settleAll(Facts facts, String instanceId, List<Ended> all) {
        Optional<InstanceRow> row = facts.get(new Read.LiveInstance(instanceId));
        // The frames come with the tasks, or the decision would begin again for each.
        facts.get(new Read.Tasks(all.stream()
                .flatMap(ended -> Stream.concat(
                        Stream.of(ended.task.id()),
                        Within.levels(ended.route.within()).stream().map(Within::id)))
                .distinct()
                .toList()));
        Set<String> recorded = new HashSet<>();
        if (row.isEmpty()
                || all.stream().allMatch(ended -> stillLeased(facts, ended.task).isEmpty())) {
            return new Decision.Answer<>(recorded);
        }
        return UpToDate.change(facts, row.get(), edit -> {
            for (Ended ended : all) {
                stillLeased(facts, ended.task)
                        .map(edit.visits()::take)
                        .filter(open -> !open.ended)
                        .ifPresent(open -> {
                            settle(edit, open, ended.outcome);
                            edit.walk().run();
                            recorded.add(open.id);
                        });
            }
            return edit.commit(recorded);
        });
    }

    /** Counts an expired lease as a failed attempt, unless it has been renewed past {@code expiredBy} meanwhile. */
    public static Decision<Boolean> expire(Facts facts, TaskRow expired, long expiredBy, long pauseMillis) {
        return whileLeased(facts, expired, false, (edit, task) -> {
            if (task.state().dueAt() > expiredBy) {
                return new Decision.Answer<>(false);
            }
            edit.unit()
                    .guard(new Guard.Task(
                            task.id(),
                            task.content().revision(),
                            task.state().token(),
                            task.state().dueAt()));
            settle(edit, edit.visits().take(task), new Outcome.LeaseExpired(pauseMillis));
            return edit.commit(true);
        });
    }

    /** Notes that a node gives a task back though its handler may have run, so that an undo will not pass over it. */
    public static Decision<Boolean> abandon(Facts facts, TaskRow claimed) {
        return whileLeased(facts, claimed, false, (edit, task) -> {
            edit.visits().take(task).visit.mayHaveActed = true;
            return edit.commit(true);
        });
    }

    /** Has a visit do what an earlier commit left. It is the end of its chore. */
    public static Decision<Boolean> proceed(Facts facts, TaskRow task, Chore.Proceed chore) {
        if (ChoreDecisions.isLost(facts, task)) {
            return new Decision.Answer<>(false);
        }
        return UpToDate.changeVisit(facts, chore.instanceId(), chore.visitId(), step -> {
                    ChoreDecisions.end(step.unit(), task);
                    step.cameIn(new Input.Proceeded(step.path()));
                    step.proceed();
                    return step.commit(true);
                })
                .orElseGet(() -> ChoreDecisions.finish(facts, task, unit -> {}));
    }

    /** Opens an incident for a task on which the engine itself has failed. It runs as little of the engine as it can. */
    public static Decision<Boolean> breakDown(Facts facts, TaskRow claimed, String message) {
        Optional<TaskRow> task = stillLeased(facts, claimed);
        Optional<InstanceRow> row = facts.get(new Read.LiveInstance(Objects.requireNonNull(claimed.instanceId())));
        if (task.isEmpty() || row.isEmpty()) {
            return new Decision.Answer<>(false);
        }
        if (task.get().kind().isLeasedForAttempts() && task.get().content().step() == null) {
            return settle(facts, claimed, new Outcome.LeaseExpired(0));
        }
        InstanceEdit edit = new InstanceEdit(facts, row.get());
        visitOf(edit, task.get()).ifPresent(open -> {
            edit.incidents().open(open, message);
            open.become(TaskStatus.FAILED, edit.now());
        });
        if (task.get().kind() == TaskKind.ALARM) {
            edit.unit()
                    .updateTask(new TaskUpdate(
                            claimed.id(), task.get().content(), TaskState.of(TaskStatus.FAILED, edit.now())));
        }
        return new Decision.Commit<>(edit.build(), true);
    }

    private static void settle(InstanceEdit edit, OpenVisit open, Outcome outcome) {
        if (open.visit.isLate()) {
            LateOutcomes.settle(edit, open, outcome);
        } else {
            Attempts.settle(edit, open, outcome);
        }
    }

    static Optional<TaskRow> stillLeased(Facts facts, TaskRow claimed) {
        return facts.get(new Read.Task(claimed.id()))
                .filter(task -> claimed.lease().token().equals(task.state().token()));
    }

    private static <T> Decision<T> whileLeased(
            Facts facts, TaskRow claimed, T ifLost, BiFunction<InstanceEdit, TaskRow, Decision<T>> decide) {
        Optional<InstanceRow> row = facts.get(new Read.LiveInstance(Objects.requireNonNull(claimed.instanceId())));
        Optional<TaskRow> task = row.isEmpty() ? Optional.empty() : stillLeased(facts, claimed);
        if (task.isEmpty()) {
            return new Decision.Answer<>(ifLost);
        }
        return UpToDate.change(facts, row.get(), edit -> decide.apply(edit, task.get()));
    }

    /** Empty if the task is an alarm whose visit has just ended, taking the alarm with it. */
    private static Optional<OpenVisit> visitOf(InstanceEdit edit, TaskRow task) {
        if (VisitRows.standsForVisit(task)) {
            return Optional.of(edit.visits().take(task));
        }
        edit.unit().guard(Guard.Task.of(task));
        return edit.facts()
                .get(new Read.Task(VisitRows.visitIdOf(task)))
                .map(row -> edit.visits().take(row));
    }

    private static <T> Decision<Optional<T>> giveBack(InstanceEdit edit, TaskRow task, TaskStatus status) {
        edit.unit()
                .guard(Guard.Task.of(task))
                .updateTask(new TaskUpdate(task.id(), task.content(), TaskState.of(status, edit.now())));
        return edit.commit(Optional.empty());
    }
}
