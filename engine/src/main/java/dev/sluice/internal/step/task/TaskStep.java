package dev.sluice.internal.step.task;

import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.Needs;
import dev.sluice.internal.flow.Retry;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.format.field.RetryReader;
import dev.sluice.internal.format.field.ThrottleReader;
import dev.sluice.internal.instance.Attempting;
import dev.sluice.internal.step.StepType;
import dev.sluice.internal.store.task.TaskKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs one of the application's handlers. */
public record TaskStep(
        String handler,
        @Nullable Value input,
        @Nullable String result,
        Retry retry,
        @Nullable String throttle,
        @Nullable Value timeLimit,
        boolean inline,
        String next)
        implements Attempting, Action.Task {
    private static final String SCHEMA = """
            {
              "description": "Runs a Java handler.",
              "properties": {
                "handler": {"$ref": "#/$defs/name", "description": "The name of the handler."},
                "input": {"description": "What the handler is given."},
                "result": {"$ref": "#/$defs/name", "description": "The variable that receives the outcome."},
                "throttle": {"$ref": "#/$defs/name", "description": "A limit that all flows and nodes share, by its name.", "x-since": "0.2.0"},
                "retry": {"$ref": "#/$defs/retry"},
                "timeLimit": {"$ref": "#/$defs/duration", "description": "How long one attempt may take."},
                "inline": {"type": "boolean", "description": "Runs it with no commit before it.", "default": false},
                "next": {"$ref": "#/$defs/id", "description": "The step that follows."}
              },
              "required": ["handler", "next"]
            }
            """;

    public static final StepType TYPE = new StepType(
            "task", SCHEMA, Catch.Kind.waitsAnd(Catch.Kind.ERROR, Catch.Kind.FAILED), TaskStep::read, List.of());

    private static TaskStep read(Place step, Fields fields) {
        return new TaskStep(
                fields.requiredName(step.at("handler")),
                fields.value(step.at("input")),
                fields.result(step),
                RetryReader.read(step, fields),
                ThrottleReader.throttle(step, fields),
                fields.positiveDuration(step.at("timeLimit")),
                step.at("inline").node().booleanValue(),
                fields.next(step));
    }

    @Override
    public TaskKind kind() {
        return TaskKind.HANDLER;
    }

    @Override
    public Work work(Scope scope, Bounds bounds) throws ExpressionException {
        return new Work(handler, Attempting.inputOf(input, scope, bounds), Attempting.millisOf(timeLimit, scope));
    }

    @Override
    public List<Object> workSource() {
        return List.of(handler, Attempting.textsOf(input, timeLimit));
    }

    @Override
    public void tellNeeds(Needs needs) {
        needs.handler("/handler", handler);
        if (inline && throttle != null) {
            needs.doubt("/inline", "A step with a throttle is never run inline");
        }
    }
}
