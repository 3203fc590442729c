package dev.sluice.internal.step.call;

import dev.sluice.Limits;
import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.Needs;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.instance.StepContext;
import dev.sluice.internal.instance.Waiting;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.step.StepType;
import dev.sluice.internal.store.task.TaskKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs another flow, once or for each item of a list. {@code itemName} is the field {@code as}. */
public record CallStep(
        String flow,
        @Nullable Value input,
        @Nullable Value businessKey,
        @Nullable Value output,
        @Nullable String result,
        @Nullable Value forEach,
        String itemName,
        int parallelism,
        boolean merges,
        boolean propagates,
        boolean collectsErrors,
        String next)
        implements Waiting, Action.Call {
    private static final String SCHEMA = """
        {
          "description": "Runs another flow, once or for each item of a list.",
          "properties": {
            "flow": {"$ref": "#/$defs/id", "description": "The key of the flow."},
            "input": {"type": ["object", "string"], "description": "The variables of the child."},
            "businessKey": {"$ref": "#/$defs/key", "description": "The business key of the child."},
            "output": {"description": "Evaluated on the final variables of the child. All of them by default."},
            "result": {"$ref": "#/$defs/name", "description": "The variable that receives the outcome."},
            "merge": {"type": "boolean", "description": "The fields of the output become variables.", "default": false, "x-since": "0.2.0"},
            "forEach": {"type": ["array", "string"], "description": "A list, for each item of which a child runs."},
            "as": {"$ref": "#/$defs/name", "description": "The variable that holds the item.", "default": "item"},
            "parallelism": {"type": "integer", "description": "The most children that run at once.", "minimum": 1, "maximum": 2147483647, "default": 100},
            "onError": {"$ref": "#/$defs/onError", "x-since": "0.2.0"},
            "propagate": {"type": "boolean", "description": "A business error that a child does not catch ends it, and is raised here.", "default": false, "x-since": "0.2.0"},
            "next": {"$ref": "#/$defs/id", "description": "The step that follows."}
          },
          "required": ["flow", "next"]
        }
        """;

    public static final StepType TYPE = new StepType(
            "call", SCHEMA, Catch.Kind.waitsAnd(Catch.Kind.ERROR, Catch.Kind.SIGNAL), CallStep::read, CallChores.ALL);

    private static final int DEFAULT_PARALLELISM = 100;

    private static CallStep read(Place step, Fields fields) {
        if (!step.has("forEach")) {
            Fields.forbid(step, "needs \"forEach\"", "onError");
        }
        boolean merges = step.at("merge").node().booleanValue();
        if (merges) {
            Fields.forbid(step, "cannot go with \"merge\"", "result", "forEach");
        }
        return new CallStep(
                fields.flowKey(step.at("flow")),
                fields.notText(step.at("input"), "a map of variables"),
                fields.key(step.at("businessKey")),
                fields.value(step.at("output")),
                fields.result(step),
                fields.notText(step.at("forEach"), "a list"),
                Objects.requireNonNullElse(fields.optionalName(step.at("as")), "item"),
                step.at("parallelism").node().asInt(DEFAULT_PARALLELISM),
                merges,
                step.at("propagate").node().booleanValue(),
                step.at("onError").textOr("").equals("collect"),
                fields.next(step));
    }

    /** A key that is null is a mistake, unless it is the parent's own, which it may lack. */
    @Nullable
    String businessKeyOfChild(Scope scope) throws ExpressionException {
        boolean isHandedOn = businessKey != null && businessKey.text().matches("=\\s*business key\\(\\)\\s*");
        return businessKey == null || (isHandedOn && businessKey.evaluate(scope) == null)
                ? null
                : Evaluate.key(businessKey, scope);
    }

    boolean keepsOutput() {
        return merges || result != null;
    }

    @Override
    public TaskKind kind() {
        return TaskKind.CALL;
    }

    @Override
    public void enter(StepContext step) throws ExpressionException {
        Visit visit = step.prepareWait();
        step.bounds().atMost(Limits.Name.CALL_DEPTH, step.asParentOf(0).depth(), "calls within calls");
        List<@Nullable Object> items = forEach == null ? null : Evaluate.list(forEach, step.scope());
        List<String> chunks = items == null ? List.of() : chunksOf(step.bounds(), items);
        if (items != null && items.isEmpty()) {
            step.produce("[]");
            return;
        }
        StepContext wait = step.await(visit);
        if (!wait.hasEnded()) {
            wait.keepState(new CallProgress(flow, items != null, items == null ? 1 : items.size(), parallelism));
            for (int chunk = 0; chunk < chunks.size(); chunk++) {
                wait.documents().put(CallProgress.items(wait.visitId(), chunk), chunks.get(chunk));
            }
            resume(wait);
        }
    }

    @Override
    public void resume(StepContext step) {
        step.addChore(new Chore.AdvanceCall(step.instanceId(), step.visitId(), null));
    }

    /** The fields that turn the children's ends into its outcome count too, as history has only that outcome. */
    @Override
    public Object request(StepContext step) throws ExpressionException {
        List<Object> children = new ArrayList<>();
        if (forEach == null) {
            children.add(childOf(step.scope(), Json.parseValues(step.variablesToHandOn())));
        } else {
            for (Object item : Evaluate.list(forEach, step.scope())) {
                children.add(childOf(
                        scopeOfItem(step, Json.write(item), children.size()),
                        Collections.singletonMap(itemName, item)));
            }
        }
        Map<String, Object> request = new TreeMap<>(
                Map.of("flow", flow, "children", children, "output", output == null ? "" : output.text()));
        request.putAll(Map.of("merge", merges, "propagate", propagates, "onError", collectsErrors ? "collect" : ""));
        return request;
    }

    Scope scopeOfItem(StepContext step, String json, int index) {
        return step.scopeWith(Map.of(itemName, json, itemName + "Index", Integer.toString(index)));
    }

    private Object childOf(Scope scope, Object byDefault) throws ExpressionException {
        return Map.of(
                "variables",
                input == null ? byDefault : Evaluate.object(input, scope),
                "businessKey",
                Objects.requireNonNullElse(businessKeyOfChild(scope), ""));
    }

    /** Its stored items go, and so do any children that are left. */
    @Override
    public void release(StepContext step) {
        CallProgress call = CallProgress.of(step);
        step.documents().deleteAll(Names.call(step.visitId()), step.isStored());
        // One that was never stored has no children.
        if (step.isStored() && call.done < call.total) {

            step.addChore(
                    new CallChores.CancelChildren(step.visitId(), call, 0, step.isLeftToUndoItself() ? true : null));
        }
    }

    /** A lone child that has come to an end with an error is like a step's business error. */
    @Override
    public boolean mayHaveActed(StepContext step) {
        CallProgress call = CallProgress.of(step);
        return call.forEach || call.wasCutShort != null || (!step.hasRaised() && call.failed == null);
    }

    @Override
    public Optional<String> obstacleToMigration(Visit visit, Waiting successor) {
        CallProgress call = Objects.requireNonNull(visit.state(CallProgress.class));
        CallStep after = (CallStep) successor;
        if (call.forEach != (after.forEach != null)) {
            return Optional.of("has changed between one child and forEach");
        }
        // A result is gathered child by child, and what came before it was asked for is not to be had.
        return call.done > 0 && !keepsOutput() && after.keepsOutput()
                ? Optional.of("has a result that did not collect what has already come in")
                : Optional.empty();
    }

    @Override
    public Stream<String> variablesSet() {
        return Stream.concat(
                Stream.ofNullable(result), forEach == null ? Stream.empty() : Stream.of(itemName, itemName + "Index"));
    }

    @Override
    public void tellNeeds(Needs needs) {
        needs.flow("/flow", flow);
    }

    private static List<String> chunksOf(Bounds bounds, List<@Nullable Object> items) {
        bounds.atMost(Limits.Name.FOR_EACH_ITEMS, items.size(), "items in forEach");
        List<String> chunks = new ArrayList<>();
        long bytes = 0;
        for (int from = 0; from < items.size(); from += CallProgress.BATCH) {
            chunks.add(Json.write(items.subList(from, Math.min(items.size(), from + CallProgress.BATCH))));
            bytes += Bounds.bytes(chunks.getLast());
            bounds.atMost(Limits.Name.INSTANCE_VARIABLES_BYTES, bytes, "bytes or more in forEach's items");
        }
        return chunks;
    }
}
