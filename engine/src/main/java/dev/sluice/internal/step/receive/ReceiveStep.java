package dev.sluice.internal.step.receive;

import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.EventWait;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.format.field.WaitReader;
import dev.sluice.internal.instance.Waiting;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.step.StepType;
import dev.sluice.internal.store.task.TaskKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Waits for events. {@code any} is {@code match: any}. */
public record ReceiveStep(EventWait event, boolean any, String next) implements Waiting, Action.Receive {
    private static final String SCHEMA = """
            {
              "description": "Waits for an event.",
              "properties": {
                "event": {"$ref": "#/$defs/name", "description": "The type of the event."},
                "key": {"type": ["string", "number", "array"], "description": "A key or a list of keys. The business key by default.", "minItems": 1},
                "match": {"type": "string", "description": "Which of several keys to wait for.", "enum": ["all", "any"], "default": "all"},
                "since": {"type": "string", "description": "How early an event may have come to count.", "enum": ["instance", "step", "any"], "default": "instance"},
                "result": {"$ref": "#/$defs/name", "description": "The variable that receives the outcome."},
                "next": {"$ref": "#/$defs/id", "description": "The step that follows."}
              },
              "required": ["event", "next"]
            }
            """;

    public static final StepType TYPE =
            new StepType("receive", SCHEMA, Catch.Kind.waitsAnd(), ReceiveStep::read, List.of());

    private static ReceiveStep read(Place step, Fields fields) {
        return new ReceiveStep(
                WaitReader.event(step, fields, fields.keys(step.at("key"))),
                step.at("match").textOr("").equals("any"),
                fields.next(step));
    }

    @Override
    public TaskKind kind() {
        return TaskKind.RECEIVE;
    }

    @Override
    public Stream<String> variablesSet() {
        return Stream.ofNullable(event.result());
    }

    /** A result is gathered key by key, and what came before it was asked for is not to be had. */
    @Override
    public Optional<String> obstacleToMigration(Visit visit, Waiting successor) {
        ReceiveStep after = (ReceiveStep) successor;
        boolean missesSome = visit.received > 0
                && !after.any
                && after.event.result() != null
                && !after.event.result().equals(event.result())
                && after.event.source().equals(event.source());
        return missesSome
                ? Optional.of("has a result that did not collect what has already come in")
                : Optional.empty();
    }
}
