package dev.sluice.internal.step.call;

import dev.sluice.Limits;
import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.decision.StartRequest;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.operation.ChoreDecisions;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.StoredRow;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.unit.Guard;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rounds of a {@code call} step. Each starts the children that there is room for, then collects those that ended. */
public final class CallDecisions {
    /**
     * What a round has done about starting.
     *
     * @param below the children before this index exist
     * @param rerun the id of a failed child's replacement, which exists
     * @param failure why a child could not be started
     */
    public record Started(
            int below, @Nullable String rerun, @Nullable String failure) {
        public static Started failed(String message) {
            return new Started(0, null, message);
        }
    }

    /** The children to start, and what will have been done once they are. */
    public record Plan(List<StartRequest> children, Started started) {
        static final Plan NOTHING = new Plan(List.of(), new Started(0, null, null));

        public long bytes() {
            return children.stream()
                    .mapToLong(child -> StoredRow.bytesOf(child.variables()))
                    .sum();
        }
    }

    private CallDecisions() {}

    public static Decision<Plan> plan(Facts facts, Chore.AdvanceCall chore) {
        return onCall(facts, chore, () -> new Decision.Answer<>(Plan.NOTHING), (edit, open) -> {
            if (edit.isHeld() || open.visit.incident != null) {
                return new Decision.Answer<>(Plan.NOTHING);
            }
            try {
                return new Decision.Answer<>(planOf(edit, open));
            } catch (ExpressionException | SluiceException e) {
                return new Decision.Answer<>(new Plan(List.of(), Started.failed(String.valueOf(e.getMessage()))));
            }
        });
    }

    /** Records the round, and is the end of its chore. */
    public static Decision<Boolean> advance(Facts facts, TaskRow task, Chore.AdvanceCall chore, Started started) {
        if (ChoreDecisions.isLost(facts, task)) {
            return new Decision.Answer<>(false);
        }
        Supplier<Decision<Boolean>> clearUp = () -> new Decision.Commit<>(
                ChoreDecisions.ending(facts, task)
                        .deleteAll(Names.call(chore.callId()))
                        .build(),
                true);
        return onCall(facts, chore, clearUp, (edit, open) -> {
            edit.unit.guard(Guard.Task.of(task)).deleteTask(task.id());
            if (open.visit.incident == null) {
                record(edit, open, started);
            }
            return edit.commit(true);
        });
    }

    /** Why a child that is still live is no longer wanted. */
    public static String whyUnwanted(Facts facts, InstanceRow child) {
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

    private static <T> Decision<T> onCall(
            Facts facts,
            Chore.AdvanceCall chore,
            Supplier<Decision<T>> ifEnded,
            BiFunction<InstanceEdit, OpenVisit, Decision<T>> decide) {
        Optional<InstanceRow> parent = facts.get(new Read.LiveInstance(chore.instanceId()));
        Optional<TaskRow> call = facts.get(new Read.Task(chore.callId()));
        if (parent.isEmpty() || call.isEmpty()) {
            return ifEnded.get();
        }
        return InstanceEdit.change(facts, parent.get(), edit -> decide.apply(edit, edit.visits.take(call.get())));
    }

    private static Plan planOf(InstanceEdit edit, OpenVisit open) throws ExpressionException {
        CallProgress call = Objects.requireNonNull(open.visit.call);
        List<StartRequest> children = new ArrayList<>();
        Map<Integer, List<?>> chunks = new HashMap<>();
        if (call.failed != null) {
            children.add(child(edit, open, call.failed, chunks));
        }
        int below = call.started;
        for (long bytes = 0; below < call.startableBelow() && bytes < Batch.MOST_BYTES; below++) {
            children.add(child(edit, open, below, chunks));
            bytes += StoredRow.bytesOf(children.getLast().variables());
        }
        return new Plan(
                children, new Started(below, call.failed == null ? null : call.childId(open.id, call.failed), null));
    }

    private static StartRequest child(InstanceEdit edit, OpenVisit open, int index, Map<Integer, List<?>> chunks)
            throws ExpressionException {
        CallProgress call = Objects.requireNonNull(open.visit.call);
        Action.Call action = (Action.Call) edit.stepOf(open).action();
        Map<String, String> variables = edit.variables.texts();
        Scope scope = edit.scope();
        if (call.forEach) {
            List<?> chunk = chunks.computeIfAbsent(
                    index / CallProgress.BATCH,
                    number -> edit.facts
                            .get(new Read.One(Names.callItems(open.id, number)))
                            .map(document -> Json.read(document.body(), List.class))
                            .orElse(List.of()));
            if (chunk.isEmpty()) {
                throw Rejections.notFound("The call has ended");
            }
            Object item = chunk.get(index % CallProgress.BATCH);
            variables = Map.of(action.itemName(), edit.bounds.variable(action.itemName(), item));
            scope = new ItemScope(scope, action.itemName(), item, index);
        }
        if (action.input() != null) {
            variables = edit.bounds.variables(Evaluate.object(action.input(), scope));
        }
        String businessKey = action.businessKey() == null ? null : Evaluate.key(action.businessKey(), scope);
        InstanceBody.Parent parent = new InstanceBody.Parent(
                edit.flow.key(), edit.id(), open.id, index, Calls.depthOfChildren(edit.before), edit.trace());
        return new StartRequest(call.flow, call.childId(open.id, index), true, businessKey, variables, parent);
    }

    private static void record(InstanceEdit edit, OpenVisit open, Started started) {
        CallProgress call = Objects.requireNonNull(open.visit.call);
        if (started.failure() != null) {
            edit.incidents.open(open, "A child in flow " + call.flow + " could not be started. " + started.failure());
            return;
        }
        call.started = Math.max(call.started, started.below());
        if (call.failed != null && call.childId(open.id, call.failed).equals(started.rerun())) {
            call.failed = null;
        }
        boolean moreHaveEnded = new CallResults(edit, open).collect();
        boolean hasRoom =
                edit.status == InstanceStatus.ACTIVE && (call.failed != null || call.started < call.startableBelow());
        if (!open.ended && open.visit.incident == null && (moreHaveEnded || hasRoom)) {
            Calls.advanceSoon(edit, open.id);
        }
    }

    /** The parent's variables with one item, and its place in the list from zero as {@code <as>Index}. */
    private record ItemScope(
            Scope parent, String name, @Nullable Object item, int index) implements Scope {
        @Override
        public @Nullable Object variable(String wanted) {
            return wanted.equals(name)
                    ? item
                    : wanted.equals(name + "Index") ? Integer.valueOf(index) : parent.variable(wanted);
        }

        @Override
        public @Nullable String variableJson(String wanted) {
            return wanted.equals(name) || wanted.equals(name + "Index") ? null : parent.variableJson(wanted);
        }

        @Override
        public Set<String> variableNames() {
            Set<String> names = new HashSet<>(parent.variableNames());
            names.addAll(List.of(name, name + "Index"));
            return names;
        }

        @Override
        public @Nullable String businessKey() {
            return parent.businessKey();
        }

        @Override
        public Instant now() {
            return parent.now();
        }

        @Override
        public ZoneId zone() {
            return parent.zone();
        }

        @Override
        public Limits limits() {
            return parent.limits();
        }
    }
}
