package dev.sluice.internal.step.external;

import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.Needs;
import dev.sluice.internal.flow.Question;
import dev.sluice.internal.flow.Retry;
import dev.sluice.internal.form.Form;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.format.field.QuestionReader;
import dev.sluice.internal.format.field.RetryReader;
import dev.sluice.internal.format.field.ThrottleReader;
import dev.sluice.internal.instance.Attempting;
import dev.sluice.internal.instance.Waiting;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.step.StepType;
import dev.sluice.internal.store.task.TaskKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Waits for a worker or, without a topic, for a person. */
public record ExternalStep(
        @Nullable String topic,
        @Nullable Value input,
        @Nullable Value assignee,
        @Nullable String result,
        Retry retry,
        @Nullable String throttle,
        Question question,
        String next)
        implements Attempting, Action.Asking {
    private static final String SCHEMA = """
        {
          "description": "Waits for a worker or a person.",
          "properties": {
            "topic": {"$ref": "#/$defs/name", "description": "What workers fetch it by. Without one, it waits for a person."},
            "input": {"description": "What the worker or person is given."},
            "assignee": {"$ref": "#/$defs/key", "description": "The person who has it at first."},
            "candidates": {"type": ["array", "string"], "items": {"type": "string"}, "minItems": 1, "description": "The groups that may see and answer it: a list or an expression.", "x-since": "0.2.0"},
            "form": {"$ref": "#/$defs/form", "description": "What the person is asked. An answer must fit it.", "x-since": "0.2.0"},
            "due": {"$ref": "#/$defs/duration", "description": "When it should be done: a duration or a date. It orders the inbox, and ends nothing.", "x-since": "0.2.0"},
            "result": {"$ref": "#/$defs/name", "description": "The variable that receives the outcome."},
            "throttle": {"$ref": "#/$defs/name", "description": "A limit that all flows and nodes share, by its name.", "x-since": "0.2.0"},
            "retry": {"$ref": "#/$defs/retry"},
            "next": {"$ref": "#/$defs/id", "description": "The step that follows."}
          },
          "required": ["next"]
        }
        """;

    public static final StepType TYPE = new StepType(
            "external",
            SCHEMA,
            Catch.Kind.waitsAnd(Catch.Kind.ERROR, Catch.Kind.FAILED),
            ExternalStep::read,
            List.of());

    private static ExternalStep read(Place step, Fields fields) {
        if (!step.has("topic")) {
            Fields.forbid(step, "is for a step with a \"topic\": a person's task is never held back", "throttle");
        }
        return new ExternalStep(
                fields.optionalName(step.at("topic")),
                fields.value(step.at("input")),
                fields.key(step.at("assignee")),
                fields.result(step),
                RetryReader.read(step, fields),
                ThrottleReader.throttle(step, fields),
                QuestionReader.read(step, fields),
                fields.next(step));
    }

    @Override
    public Stream<String> variablesSet() {
        Form form = question.form();
        return result == null && form != null ? form.fields().stream() : Stream.ofNullable(result);
    }

    @Override
    public void tellNeeds(Needs needs) {
        if (question.candidates() != null && question.form() == null && result == null) {
            needs.doubt("/candidates", "Without a \"form\" or a \"result\", whoever answers can set any variable");
        }
    }

    @Override
    public TaskKind kind() {
        return topic == null ? TaskKind.PERSON : TaskKind.WORKER;
    }

    @Override
    public Work work(Scope scope, Bounds bounds) throws ExpressionException {
        return new Work(topic, Attempting.inputOf(input, scope, bounds), null);
    }

    @Override
    public List<Object> workSource() {
        return List.of(String.valueOf(topic), Attempting.textsOf(input));
    }

    @Override
    public @Nullable String assignee(Scope scope) throws ExpressionException {
        return assignee == null ? null : Evaluate.key(assignee, scope);
    }

    @Override
    public Optional<String> obstacleToMigration(Visit visit, Waiting successor) {
        return successor.kind() == kind()
                ? Optional.empty()
                : Optional.of("has changed between waiting for a worker and for a person");
    }
}
