package dev.sluice.internal.runtime;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.ChoreDecisions;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.decision.TaskDecisions;
import dev.sluice.internal.json.NotUnderstood;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.store.InstanceRow;
import dev.sluice.internal.store.TaskKind;
import dev.sluice.internal.store.TaskRow;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one leased task from its claim to its commit. */
final class TaskRunner {
    private static final Logger LOG = LoggerFactory.getLogger(TaskRunner.class);

    /** With the pauses below, about an hour of holding an outcome for a store that is away. */
    private static final int MOST_TRIES = 1_800;

    private static final long LONGEST_PAUSE_MILLIS = 2_000;
    private static final long CHORE_RETRY_MILLIS = 10_000;

    private final Node node;
    private final Chores chores;
    private volatile boolean abandoned;

    TaskRunner(Node node) {
        this.node = node;
        this.chores = new Chores(node);
    }

    void start(TaskRow task, @Nullable InstanceRow instance, Slots.Turn turn) {
        node.leases.hold(task);
        try {
            node.threads.spawn(() -> run(task, instance, turn));
        } catch (RejectedExecutionException closing) {
            turn.end();
        }
    }

    /** From now on no outcome is recorded: the node is giving its leases back. */
    void abandonAll() {
        abandoned = true;
    }

    private void run(TaskRow task, @Nullable InstanceRow instance, Slots.Turn turn) {
        try {
            if (task.kind() == TaskKind.CHORE) {
                persistently(first -> chores.run(task));
            } else {
                attempt(task, instance, turn);
            }
        } catch (NotUnderstood e) {
            node.leases.leaveToAnother(task, e);
        } catch (RuntimeException | StackOverflowError e) {
            recordFault(task, e);
        } finally {
            node.leases.drop(task);
            turn.end();
        }
    }

    private void attempt(TaskRow task, @Nullable InstanceRow instance, Slots.Turn turn) {
        Function<Boolean, Request> request = first -> (first ? Request.about(task, instance) : Request.ofEngine())
                .during(turn)
                .trustingAnswer();
        Optional<Assignment> assignment = persistently(
                first -> node.decider.decide(request.apply(first), facts -> TaskDecisions.begin(facts, task)));
        if (assignment.isEmpty()) {
            return;
        }
        Outcome outcome = node.handlers.run(assignment.get());
        boolean recorded = persistently(first ->
                node.decider.decide(request.apply(first), facts -> TaskDecisions.settle(facts, task, outcome)));
        if (!recorded) {
            LOG.debug(
                    "The outcome of task {} in flow {} is dropped: its step has ended, or its lease was lost",
                    task.id(),
                    task.flow());
        }
    }

    /** Tries until the store is back. The work is told whether this is its first try. */
    private <T> T persistently(Function<Boolean, T> work) {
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
            node.decider.decide(
                    Request.ofEngine(),
                    facts -> task.kind() == TaskKind.CHORE
                            ? ChoreDecisions.continueLater(
                                    facts, task, Chore.of(task), facts.now() + CHORE_RETRY_MILLIS)
                            : TaskDecisions.breakDown(facts, task, "The engine failed: " + fault));
        } catch (RuntimeException e) {
            LOG.error("That could not be recorded either; task {} runs again when its lease expires", task.id(), e);
        }
    }
}
