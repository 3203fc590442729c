package dev.sluice.internal.step.scope;

import dev.sluice.Wait;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.instance.Nesting;
import dev.sluice.internal.instance.StepContext;
import dev.sluice.internal.instance.Waiting;
import dev.sluice.internal.json.Unparsed;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.step.Outputs;
import dev.sluice.internal.step.StepType;
import dev.sluice.internal.store.task.TaskKind;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs steps of its own, once or for each item of a list. */
public record ScopeStep(
        String start,
        Map<String, Value> with,
        @Nullable Loop loop,
        @Nullable Value output,
        @Nullable String result,
        String next)
        implements Nesting, Action.Nest {
    private static final String SCHEMA = """
            {
              "description": "Runs steps of its own, once or for each item of a list, and goes on when all their paths have ended.",
              "x-since": "0.2.0",
              "properties": {
                "start": {"$ref": "#/$defs/id", "description": "Its first step."},
                "steps": {"type": "object", "description": "Its steps, by ids that are unique in the whole flow.", "additionalProperties": {"$ref": "#/$defs/step"}, "minProperties": 1},
                "with": {"type": "object", "description": "Its own variables, with their first values."},
                "forEach": {"type": ["array", "string"], "description": "A list, for each item of which its steps run."},
                "as": {"$ref": "#/$defs/name", "description": "The variable that holds the item.", "default": "item"},
                "parallelism": {"type": "integer", "description": "The most items that run at once.", "minimum": 1, "maximum": 2147483647, "default": 100},
                "until": {"$ref": "#/$defs/condition", "description": "Ends the loop if it is true when an item has ended."},
                "onError": {"$ref": "#/$defs/onError"},
                "output": {"description": "Evaluated as it, or each item, ends. All its own variables by default."},
                "result": {"$ref": "#/$defs/name", "description": "The variable that receives the outcome."},
                "next": {"$ref": "#/$defs/id", "description": "The step that follows."}
              },
              "required": ["start", "steps", "next"]
            }
            """;

    public static final StepType TYPE = new StepType(
            "scope",
            SCHEMA,
            Catch.Kind.waitsAnd(Catch.Kind.ERROR, Catch.Kind.SIGNAL, Catch.Kind.FAILED),
            ScopeStep::read,
            List.of());

    /** The flow itself. Its first step and its end are the instance's. */
    public static final ScopeStep OUTERMOST = new ScopeStep("", Map.of(), null, null, null, NO_NEXT);

    private static final int DEFAULT_PARALLELISM = 100;

    /** {@code itemName} is the field {@code as}. */
    public record Loop(
            Value forEach,
            String itemName,
            int parallelism,
            @Nullable Value until,
            boolean collectsErrors) {
        String indexName() {
            return itemName + "Index";
        }
    }

    private static ScopeStep read(Place step, Fields fields) {
        Value forEach = fields.notText(step.at("forEach"), "a list");
        Loop loop = null;
        if (forEach == null) {
            Fields.forbid(step, "needs \"forEach\"", "as", "parallelism", "until", "onError");
        } else {
            loop = new Loop(
                    forEach,
                    Objects.requireNonNullElse(fields.optionalName(step.at("as")), "item"),
                    step.at("parallelism").node().asInt(DEFAULT_PARALLELISM),
                    fields.notText(step.at("until"), "a condition"),
                    step.at("onError").textOr("").equals("collect"));
            Fields.forbid(step.at("with"), "already names the item, or its place", loop.itemName(), loop.indexName());
        }
        return new ScopeStep(
                fields.within(step.name()).reference(step.at("start")),
                fields.variables(step.at("with")),
                loop,
                fields.value(step.at("output")),
                fields.result(step),
                fields.next(step));
    }

    @Override
    public TaskKind kind() {
        return TaskKind.SCOPE;
    }

    @Override
    public boolean loops() {
        return loop != null;
    }

    @Override
    public boolean collectsErrors() {
        return loop != null && loop.collectsErrors();
    }

    @Override
    public void enter(StepContext step) throws ExpressionException {
        if (loop == null) {
            step.nest().openScope(start);
        } else {
            Items.begin(step, loop);
        }
    }

    @Override
    public void frameEnded(StepContext frame) throws ExpressionException {
        String json = result == null && !frame.hasUndo()
                ? null
                : frame.bounds()
                        .value(
                                "scope's output",
                                output == null
                                        ? Unparsed.values(frame.nest().ownVariables())
                                        : output.evaluate(frame.scope()));
        if (loop == null) {
            frame.produce(json);
            return;
        }
        boolean isLast = loop.until() != null && Evaluate.condition(loop.until(), frame.scope());
        new Items(frame.nest().holder())
                .collect(frame, json, isLast, () -> frame.nest().endItem(json));
    }

    @Override
    public void itemFailed(StepContext item, String error) {
        new Items(item.nest().holder()).collect(item, Outputs.ofError(error), false, item.nest()::interruptItem);
    }

    @Override
    public void proceed(StepContext step) throws ExpressionException {
        if (step.nest().isFrame()) {
            step.nest().carryOn();
        } else {
            new Items(step).advance();
        }
    }

    /** Only a loop has state, and stored items. */
    @Override
    public void release(StepContext step) {
        step.documents().deleteAll(Names.call(step.visitId()), step.isStored());
    }

    @Override
    public Optional<String> obstacleToMigration(Visit visit, Waiting successor) {
        ScopeStep after = (ScopeStep) successor;
        if (loops() != after.loops()) {
            return Optional.of("has gained or lost its forEach");
        }
        if (loop != null
                && after.loop != null
                && !loop.itemName().equals(after.loop.itemName())
                && visit.frame != null) {
            return Optional.of("has another name for the items that are under way");
        }
        LoopProgress progress = visit.state(LoopProgress.class);
        return progress != null && progress.done > 0 && result == null && after.result != null
                ? Optional.of("has a result that did not collect what has already come in")
                : Optional.empty();
    }

    @Override
    public Stream<String> variablesSet() {
        return Stream.of(
                        Stream.ofNullable(result),
                        with.keySet().stream(),
                        loop == null ? Stream.<String>empty() : Stream.of(loop.itemName(), loop.indexName()))
                .flatMap(names -> names);
    }

    @Override
    public String describe(Visit visit) {
        LoopProgress progress = visit.state(LoopProgress.class);
        if (progress != null) {
            return "Waiting for " + (progress.total - progress.done) + " of " + progress.total + " items.";
        }
        return visit.step.equals(Step.FLOW)
                ? "The flow's own catches wait for as long as it runs."
                : "Waiting for the steps inside it to end.";
    }

    @Override
    public Wait.@Nullable Progress progressOf(Visit visit) {
        LoopProgress progress = visit.state(LoopProgress.class);
        return progress == null ? null : new Wait.Progress(progress.total, progress.done);
    }
}
