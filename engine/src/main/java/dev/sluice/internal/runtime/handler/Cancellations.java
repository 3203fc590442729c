package dev.sluice.internal.runtime.handler;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.operation.LateOutcomes;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.task.Lease;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a node does about handlers and workers whose steps have gone on without them. */
public final class Cancellations {
    private static final Logger LOG = LoggerFactory.getLogger(Cancellations.class);

    private final NodeBase node;
    private final Decider decider;

    public Cancellations(NodeBase node, Decider decider) {
        this.node = node;
        this.decider = decider;
    }

    /** Whether the outcome of the attempt would be taken no more. {@code lease} is null for an inline step. */
    boolean isCancelled(String instanceId, @Nullable Lease lease) {
        try {
            Optional<InstanceRow> live = node.store.findHead(InstanceTable.LIVE, instanceId);
            if (live.filter(row -> row.head().status() == InstanceStatus.CANCELLING)
                    .isPresent()) {
                return true;
            }
            // The first step of an instance may run inline before anything is stored.
            return lease == null
                    ? live.isEmpty()
                            && node.store
                                    .findHead(InstanceTable.FINISHED, instanceId)
                                    .isPresent()
                    : node.store.skimTasks(List.of(lease.taskId()), Skim.MANY).stream()
                            .noneMatch(task -> lease.token().equals(task.state().token())
                                    && task.content().step() != null);
        } catch (StoreException away) {
            return false;
        }
    }

    /** For a worker's answer that has not found its task. */
    public void recordLate(String taskId, String token, Outcome outcome) {
        decider.decide(Request.ofEngine(), facts -> LateOutcomes.takeAnswer(facts, taskId, token, outcome))
                .ifPresent(attempt -> recordLate(attempt, outcome));
    }

    public void recordLate(Assignment attempt, Outcome outcome) {
        try {
            if (decider.decide(Request.ofEngine(), facts -> LateOutcomes.record(facts, attempt, outcome))) {
                decider.decide(Request.ofEngine(), facts -> LateOutcomes.followErasure(facts, attempt));
            }
        } catch (SluiceException e) {
            LOG.warn(
                    "The late outcome of step {} of instance {} in flow {} could not be recorded: {}",
                    attempt.step(),
                    attempt.instanceId(),
                    attempt.flow(),
                    e.getMessage());
        }
    }
}
