package dev.sluice.internal.runtime.handler;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.json.NotUnderstood;
import dev.sluice.internal.operation.TaskDecisions;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.runtime.support.Room;
import dev.sluice.internal.state.throttle.Permit;
import dev.sluice.internal.store.task.TaskRow;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs the attempts of leased tasks, and commits the success of one that has asked for a transaction in that transaction. */
public final class StepTransactions {
    private static final int MOST_RUNS = 50;

    /** A handler that is slow is given up after this many, once it has been tried for as long as a lease lasts. */
    private static final int FEWEST_RUNS = 3;

    /** All pauses together outlast a dead node's transaction on MongoDB. */
    private static final long LONGEST_PAUSE_MILLIS = 500;

    /** How an attempt has ended. */
    public sealed interface End {}

    /** Its step is done. */
    public record Committed() implements End {}

    /** It has had no effect, and its task waits to be claimed again. */
    public record GivenBack() implements End {}

    /** Its outcome is still to be recorded, unless a commit that {@code isInDoubt} has ended the step after all. */
    public record Unrecorded(Outcome outcome, boolean isInDoubt) implements End {}

    /** Its writes are rolled back, and running it again may well succeed. */
    private record Lost(String reason) implements End {}

    private final NodeBase node;
    private final Catalog catalog;
    private final Decider decider;
    private final Handlers handlers;
    private final Cancellations cancellations;
    private final Semaphore places;

    public StepTransactions(
            NodeBase node, Catalog catalog, Decider decider, Handlers handlers, Cancellations cancellations) {
        this.node = node;
        this.catalog = catalog;
        this.decider = decider;
        this.handlers = handlers;
        this.cancellations = cancellations;
        this.places = new Semaphore(node.settings.stepTransactions, true);
    }

    /** {@code request} is told whether it is for the first run. {@code room} comes to cover the outcome. */
    public End attempt(Assignment assignment, TaskRow task, Room.Hold room, Function<Boolean, Request> request) {
        long giveUpAt = node.now() + node.settings.lease.toMillis();
        for (int runs = 1; ; runs++) {
            End end = runOnce(assignment, task, room, request, runs == 1);
            if (!(end instanceof Lost(String reason))) {
                return end;
            }
            if (runs == MOST_RUNS || (runs >= FEWEST_RUNS && node.now() > giveUpAt)) {
                return rolledBack("The step's transaction was lost " + runs + " times in a row. " + reason);
            }
            node.threads.rest(ThreadLocalRandom.current()
                    .nextLong(TimeUnit.MILLISECONDS.toNanos(Math.min(2L << Math.min(runs, 16), LONGEST_PAUSE_MILLIS))));
            if (cancellations.isCancelled(assignment.instanceId(), task.lease())) {
                return tooLate();
            }
            // A throttle counts each run, so it must let the next one through.
            if (Permit.keyOf(task.id(), task.lease().token()).isPresent() || !mayBegin(task)) {
                node.store.releaseLeases(List.of(task.lease()), node.now());
                node.dueWork.now();
                return new GivenBack();
            }
        }
    }

    /** A lease that was taken before a stop does not outlast a wait. */
    public boolean mayBegin(TaskRow task) {
        return node.isAccepting()
                && catalog.refresh(task.flow()).filter(flow -> !flow.stopped()).isPresent();
    }

    /** Null if the handler needs a transaction, and so a task of its own. */
    public @Nullable Outcome attemptInline(Assignment assignment, Room.Hold room) {
        if (node.settings.neverInline.contains(Objects.requireNonNullElse(assignment.channel(), ""))) {
            return null;
        }
        try (StepWrites writes = new StepWrites(node, assignment, null, () -> true)) {
            Outcome outcome = handlers.run(assignment, null, writes, room);
            return writes.wasAskedFor() ? null : outcome;
        }
    }

    private End runOnce(
            Assignment assignment, TaskRow task, Room.Hold room, Function<Boolean, Request> request, boolean isFirst) {
        try (StepWrites writes = new StepWrites(node, assignment, places, () -> mayBegin(task))) {
            Outcome outcome = handlers.run(assignment, task.lease(), writes, room);
            if (!writes.wasAskedFor()) {
                return new Unrecorded(outcome, false);
            }
            return switch (outcome) {
                case Outcome.Success success -> commit(task, success, writes, request.apply(isFirst));
                case Outcome.Failure failure ->
                    writes.hasClashed() ? new Lost(failure.message()) : rolledBack(failure.message());
                case Outcome.Fatal fatal -> new Unrecorded(new Outcome.Fatal(fatal.message(), true), false);
                default -> new Unrecorded(outcome, false);
            };
        }
    }

    /** The success is recorded in no other way, as it would be without the writes. */
    private End commit(TaskRow task, Outcome.Success success, StepWrites writes, Request request) {
        try {
            return decider.decide(
                            request.committedBy(writes::commit), facts -> TaskDecisions.succeed(facts, task, success))
                    ? new Committed()
                    : tooLate();
        } catch (NotUnderstood e) {
            throw e;
        } catch (SluiceException e) {
            String message = String.valueOf(e.getMessage());
            if (writes.ending() == TransactionListeners.Ending.UNKNOWN) {
                return new Unrecorded(new Outcome.Failure(message), true);
            }
            return e.code() == SluiceException.Code.UNAVAILABLE
                    ? new Lost(message)
                    : new Unrecorded(new Outcome.Fatal(message, true), false);
        }
    }

    private static End tooLate() {
        return rolledBack("The step had gone on without this attempt, so its transaction was rolled back");
    }

    private static End rolledBack(String message) {
        return new Unrecorded(new Outcome.Failure(message, Outcome.Failure.CODE, null, 0, false, true), false);
    }
}
