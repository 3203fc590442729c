package dev.sluice.internal.step.call;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.decision.StartRequest;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.instance.StepContext;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.operation.ChoreDecisions;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.rollout.UpToDate;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.StoredRow;
import dev.sluice.internal.store.task.TaskRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rounds of a {@code call} step. Each starts the children that there is room for, then collects those that ended. */
final class CallDecisions {
    /**
     * What a round has done about starting.
     *
     * @param below the children before this index exist
     * @param rerun the id of a failed child's replacement, which exists
     * @param failure why a child could not be started
     */
    record Started(
            int below, @Nullable String rerun, @Nullable String failure) {
        static Started failed(String message) {
            return new Started(0, null, message);
        }
    }

    /** The children to start, and what will have been done once they are. */
    record Plan(List<StartRequest> children, Started started) {
        static final Plan NOTHING = new Plan(List.of(), new Started(0, null, null));

        long bytes() {
            return children.stream()
                    .mapToLong(child -> StoredRow.bytesOf(child.variables()))
                    .sum();
        }
    }

    private CallDecisions() {}

    static Decision<Plan> plan(Facts facts, Chore.AdvanceCall chore) {
        return UpToDate.<Plan>changeVisit(facts, chore.instanceId(), chore.callId(), step -> {
                    if (step.isHeld() || step.hasIncident()) {
                        return new Decision.Answer<>(Plan.NOTHING);
                    }
                    try {
                        return new Decision.Answer<>(planOf(step));
                    } catch (ExpressionException | SluiceException e) {
                        return new Decision.Answer<>(
                                new Plan(List.of(), Started.failed(String.valueOf(e.getMessage()))));
                    }
                })
                .orElse(new Decision.Answer<>(Plan.NOTHING));
    }

    /** Records the round, and is the end of its chore. */
    static Decision<Boolean> advance(Facts facts, TaskRow task, Chore.AdvanceCall chore, Started started) {
        if (ChoreDecisions.isLost(facts, task)) {
            return new Decision.Answer<>(false);
        }
        Supplier<Decision<Boolean>> clearUp = () -> new Decision.Commit<>(
                ChoreDecisions.ending(facts, task)
                        .deleteAll(Names.call(chore.callId()))
                        .build(),
                true);
        return UpToDate.changeVisit(facts, chore.instanceId(), chore.callId(), step -> {
                    ChoreDecisions.end(step.unit(), task);
                    if (!step.hasIncident()) {
                        record(step, started);
                    }
                    return step.commit(true);
                })
                .orElseGet(clearUp);
    }

    /** Why a child that is still live is no longer wanted. */
    static String whyUnwanted(Facts facts, InstanceRow child) {
        String parentId =
                Objects.requireNonNull(InstanceBody.of(child).parent()).instanceId();
        return switch (InstanceDecisions.find(facts, parentId)
                .map(parent -> parent.head().status())
                .orElse(InstanceStatus.CANCELLED)) {
            case CANCELLING, CANCELLED -> "Its parent was cancelled";
            case FAILED -> "Its parent failed";
            case ACTIVE, PAUSED, COMPLETED -> "Its parent left the step that called it";
        };
    }

    private static Plan planOf(StepContext step) throws ExpressionException {
        CallProgress call = CallProgress.of(step);
        List<StartRequest> children = new ArrayList<>();
        Map<Integer, List<?>> chunks = new HashMap<>();
        if (call.failed != null) {
            children.add(child(step, call.failed, chunks));
        }
        int below = call.started;
        for (long bytes = 0; below < call.startableBelow() && bytes < Batch.MOST_BYTES; below++) {
            children.add(child(step, below, chunks));
            bytes += StoredRow.bytesOf(children.getLast().variables());
        }
        return new Plan(
                children,
                new Started(below, call.failed == null ? null : call.childId(step.visitId(), call.failed), null));
    }

    private static StartRequest child(StepContext step, int index, Map<Integer, List<?>> chunks)
            throws ExpressionException {
        CallProgress call = CallProgress.of(step);
        if (!step.reach().covers(call.flow)) {
            throw Rejections.noFlow(call.flow);
        }
        CallStep action = step.action(CallStep.class);
        Map<String, String> variables = step.variablesToHandOn();
        Scope scope = step.scope();
        if (call.forEach) {
            List<?> chunk = chunks.computeIfAbsent(
                    index / CallProgress.BATCH,
                    number -> step.read(new Read.One(CallProgress.items(step.visitId(), number)))
                            .map(document -> Json.read(document.body(), List.class))
                            .orElse(List.of()));
            if (chunk.isEmpty()) {
                throw Rejections.notFound("The call has ended");
            }
            Object item = chunk.get(index % CallProgress.BATCH);
            String json = step.bounds().variable(action.itemName(), item);
            variables = Map.of(action.itemName(), json);
            scope = action.scopeOfItem(step, json, index);
        }
        if (action.input() != null) {
            variables = step.bounds().variables(Evaluate.object(action.input(), scope));
        }
        String businessKey = action.businessKeyOfChild(scope);

        return new StartRequest(
                call.flow, call.childId(step.visitId(), index), true, businessKey, variables, step.asParentOf(index));
    }

    private static void record(StepContext step, Started started) {
        CallProgress call = CallProgress.of(step);
        if (started.failure() != null) {
            step.openIncident("A child in flow " + call.flow + " could not be started. " + started.failure());
            return;
        }
        List<String> ids = new ArrayList<>();
        for (; call.started < started.below(); call.started++) {
            ids.add(call.childId(step.visitId(), call.started));
        }
        if (call.failed != null && call.childId(step.visitId(), call.failed).equals(started.rerun())) {
            call.failed = null;
            ids.add(started.rerun());
        }
        if (!ids.isEmpty()) {
            step.cameIn(new Input.ChildrenStarted(step.path(), ids));
        }
        boolean moreHaveEnded = new CallResults(step).collect();
        boolean hasRoom = !step.isPaused() && (call.failed != null || call.started < call.startableBelow());
        if (!step.hasEnded() && !step.hasIncident() && (moreHaveEnded || hasRoom)) {
            step.action(CallStep.class).resume(step);
        }
    }
}
