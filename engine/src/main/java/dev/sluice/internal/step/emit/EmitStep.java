package dev.sluice.internal.step.emit;

import dev.sluice.Event;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.history.RawJson;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.instance.Behaviour;
import dev.sluice.internal.instance.StepContext;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.step.StepType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sends an event to other flows and to the sinks. */
public record EmitStep(
        String event, @Nullable Value key, @Nullable Value data, boolean broadcast, String next)
        implements Behaviour, Action.Sequential {
    private static final String SCHEMA = """
            {
              "description": "Sends an event.",
              "properties": {
                "event": {"$ref": "#/$defs/name", "description": "The type of the event."},
                "key": {"$ref": "#/$defs/key", "description": "The business key by default."},
                "data": {"description": "The data of the event."},
                "broadcast": {"type": "boolean", "description": "Whether it goes to every open wait and every trigger of its type, and is not kept.", "default": false, "x-since": "0.2.0"},
                "next": {"$ref": "#/$defs/id", "description": "The step that follows."}
              },
              "required": ["event", "next"]
            }
            """;

    public static final StepType TYPE = new StepType("emit", SCHEMA, Set.of(), EmitStep::read, List.of());

    private static EmitStep read(Place step, Fields fields) {
        return new EmitStep(
                fields.requiredName(step.at("event")),
                fields.key(step.at("key")),
                fields.value(step.at("data")),
                step.at("broadcast").node().asBoolean(),
                fields.next(step));
    }

    @Override
    public void enter(StepContext step) throws ExpressionException {
        String keyText = key == null ? step.businessKey() : Evaluate.key(key, step.scope());
        String json = step.bounds().eventData(data == null ? Map.of() : data.evaluate(step.scope()));
        String id = step.newId();
        step.emit(new SentEvent(
                id,
                "sluice:" + step.flow(),
                true,
                event,
                keyText,
                json,
                Event.of(event).timeToLive().toMillis(),
                null,
                broadcast));
        step.record(new StepEntry.EventEmitted(step.id(), id, event, keyText, new RawJson(json), broadcast));
        if (broadcast) {
            // Or a wait that follows could begin first, and get it.
            step.finishOnceSent();
        } else {
            step.finish();
        }
    }
}
