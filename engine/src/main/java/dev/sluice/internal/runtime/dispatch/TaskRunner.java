package dev.sluice.internal.runtime.dispatch;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.json.NotUnderstood;
import dev.sluice.internal.operation.TaskDecisions;
import dev.sluice.internal.runtime.chore.Chores;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.handler.Cancellations;
import dev.sluice.internal.runtime.handler.StepTransactions;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.runtime.support.Room;
import dev.sluice.internal.runtime.support.SharedTexts;
import dev.sluice.internal.runtime.support.Slots;
import dev.sluice.internal.runtime.throttle.Permits;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one leased task from its claim to its commit. */
public final class TaskRunner {
    private static final Logger LOG = LoggerFactory.getLogger(TaskRunner.class);

    /** With the pauses below, about an hour of holding an outcome for a store that is away. */
    private static final int MOST_TRIES = 1_800;

    private static final long LONGEST_PAUSE_MILLIS = 2_000;
    private static final long CHORE_RETRY_MILLIS = 10_000;

    private final NodeBase node;
    private final Decider decider;
    private final Cancellations cancellations;
    private final StepTransactions steps;
    private final Leases leases;
    private final Permits permits;
    private final Chores chores;

    private final LoopOutcomes loopOutcomes;
    private volatile boolean abandoned;

    public TaskRunner(
            NodeBase node,
            Decider decider,
            Cancellations cancellations,
            StepTransactions steps,
            Leases leases,
            Permits permits,
            Chores chores) {
        this.node = node;
        this.decider = decider;
        this.cancellations = cancellations;
        this.steps = steps;
        this.leases = leases;
        this.permits = permits;
        this.chores = chores;
        this.loopOutcomes = new LoopOutcomes(decider, node.threads);
    }

    void start(TaskRow task, @Nullable InstanceRow instance, Slots.Turn turn) {
        leases.hold(task);
        Job job = new Job(task, instance, turn);
        try {
            node.threads.spawn(() -> run(job));
        } catch (RejectedExecutionException closing) {
            job.close();
            turn.end();
        }
    }

    /** A leased task, with as much of what was read or written with it as there is room to keep. */
    private final class Job {
        final Room.Hold hold = node.rooms.attempts.hold();
        final SharedTexts.Use shared = node.rooms.variablesOfAttempts.use();
        final Slots.Turn turn;
        TaskRow task;

        @Nullable
        InstanceRow instance;
        /** A commit of its outcome went unanswered. */
        boolean isInDoubt;

        Job(TaskRow task, @Nullable InstanceRow instance, Slots.Turn turn) {
            this.task = task;
            this.instance = instance;
            this.turn = turn;
            if (!hold.tryCover(
                    task.flow(),
                    task.bytes() + (instance == null ? 0 : instance.bytes() - share(instance.variables())))) {
                letGo();
            }
        }

        /** Gives how many of their bytes it need not cover alone. */
        long share(Map<String, String> variables) {
            return shared.cover(task.flow(), variables.values());
        }

        void close() {
            shared.release();
            hold.close();
        }

        void letGo() {
            shared.release();
            task = task.skimmed();
            instance = null;
        }

        Request request(boolean isFirstTry) {
            return (isFirstTry ? Request.about(task, instance) : Request.ofEngine())
                    .during(turn)
                    .trustingAnswer();
        }
    }

    /** From now on no outcome is recorded: the node is giving its leases back. */
    public void abandonAll() {
        abandoned = true;
    }

    private void run(Job job) {
        try {
            if (job.task.kind() == TaskKind.CHORE) {
                persistently(job, first -> chores.run(job.task));
            } else {
                attempt(job);
            }
        } catch (NotUnderstood e) {
            leases.leaveToAnother(job.task, e);
        } catch (RuntimeException | StackOverflowError e) {
            recordFault(job.task, e);
        } finally {
            leases.drop(job.task);
            permits.release(job.task.lease());
            job.close();
            job.turn.end();
        }
    }

    private void attempt(Job job) {
        Assignment assignment = persistently(job, first -> begin(job, first)).orElse(null);
        if (assignment == null) {
            return;
        }
        if (permits.isTooLate(job.task.lease())) {
            node.store.releaseLeases(List.of(job.task.lease()), job.task.createdAt());
            return;
        }
        loopOutcomes.begin(assignment);
        try (Room.Hold room = node.rooms.outcomes.hold()) {
            permits.begin(job.task.lease());
            if (!(steps.attempt(assignment, job.task, room, job::request) instanceof StepTransactions.Unrecorded end)) {
                return;
            }
            Outcome outcome = end.outcome();
            job.isInDoubt = end.isInDoubt();
            boolean recorded = persistently(
                    job,
                    first -> (first && room.isEmpty()
                                    ? loopOutcomes.settle(assignment, job.task, outcome)
                                    : Optional.<Boolean>empty())
                            .orElseGet(() -> decider.decide(
                                    job.request(first), facts -> TaskDecisions.settle(facts, job.task, outcome))));
            if (!recorded && !job.isInDoubt) {
                cancellations.recordLate(assignment, outcome);
            }
        } finally {
            loopOutcomes.end(assignment);
        }
    }

    /** Gives what a handler needs, once there is room to hold it. */
    private Optional<Assignment> begin(Job job, boolean isFirstTry) {
        AtomicBoolean isFirst = new AtomicBoolean(isFirstTry);
        return job.hold.fit(
                job.task.flow(),
                () -> {
                    boolean first = isFirst.getAndSet(false);
                    if (!first && !steps.mayBegin(job.task)) {
                        node.store.releaseLeases(List.of(job.task.lease()), node.now());
                        node.dueWork.now();
                        return Optional.empty();
                    }
                    return decider.decide(job.request(first), facts -> TaskDecisions.begin(facts, job.task));
                },
                assignment -> assignment
                        .map(given -> given.bytes() - job.share(given.variables()))
                        .orElse(0L),
                job::letGo);
    }

    /** Tries until the store is back. The work is told whether this is its first try. */
    private <T> T persistently(Job job, Function<Boolean, T> work) {
        for (int tries = 1; ; tries++) {
            if (abandoned) {
                throw new SluiceException(SluiceException.Code.UNAVAILABLE, "The node has been closed");
            }
            try {
                return work.apply(tries == 1);
            } catch (SluiceException e) {
                if (e.code() != SluiceException.Code.UNAVAILABLE || e instanceof NotUnderstood || tries == MOST_TRIES) {
                    throw e;
                }
                job.isInDoubt |=
                        e instanceof StoreException failure && failure.kind() == StoreException.Kind.OUTCOME_UNKNOWN;
                node.threads.rest(
                        TimeUnit.MILLISECONDS.toNanos(Math.min(10L << Math.min(tries, 16), LONGEST_PAUSE_MILLIS)));
            }
        }
    }

    private void recordFault(TaskRow task, Throwable fault) {
        if (fault instanceof SluiceException refusal && refusal.code() == SluiceException.Code.UNAVAILABLE) {
            LOG.warn("Task {} in flow {} is left for another lease: {}", task.id(), task.flow(), fault.getMessage());
            return;
        }
        LOG.error("The engine failed on task {} in flow {}", task.id(), task.flow(), fault);
        try {
            if (task.kind() == TaskKind.CHORE) {
                node.store.releaseLeases(List.of(task.lease()), node.now() + CHORE_RETRY_MILLIS);
            } else {
                decider.decide(
                        Request.ofEngine(),
                        facts -> TaskDecisions.breakDown(facts, task, "The engine failed: " + fault));
            }
        } catch (RuntimeException e) {
            LOG.error("That could not be recorded either; task {} runs again when its lease expires", task.id(), e);
        }
    }
}
