package dev.sluice.internal.format;

import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.language.FlowSchema;
import dev.sluice.internal.language.StepTypes;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads one step. Where the file is wrong it reports that and fills in something, so that checks can go on. */
final class StepReader {
    private record Untyped(String next) implements Action.Sequential {}

    private StepReader() {}

    static Step read(Place step, Fields ofFlow) {
        String scope = ofFlow.outline().scopeOf(step.name());
        Fields fields = ofFlow.within(scope);
        String id = fields.id(step, step.name());
        String type = step.at("type").textOr("");
        List<String> formerly = step.at("formerly").items().stream()
                .filter(item -> item.text() != null)
                .map(item -> fields.id(item, item.textOr("")))
                .toList();
        // One of no known type keeps its ways on, so that what follows it is not reported as unreachable.
        Action action = StepTypes.named(type)
                .or(() -> StepTypes.named(step.has("cases") ? "choice" : step.has("branches") ? "fork" : ""))
                .<Action>map(known -> known.reader().read(step, fields))
                .orElseGet(() -> new Untyped(fields.next(step)));
        if (FlowSchema.takesPartInUndo(type)) {
            checkWayOn(step, type, fields.outline().isUndoOfAnother(id));
        }
        return new Step(id, type, formerly, action, new CatchReader(fields).read(step), scope, undoOf(step, fields));
    }

    private static void checkWayOn(Place step, String type, boolean isUndo) {
        if (isUndo) {
            Fields.forbid(step, "has no place on a step that is another's undo", "next", "undo");
        } else if (!step.has("next")) {
            step.at("next").refuse("The field \"next\" is missing from a step of type " + type);
        }
    }

    private static @Nullable String undoOf(Place step, Fields fields) {
        if (step.at("undo").text() == null) {
            return null;
        }
        String undo =
                fields.outline().stepBeside(step.at("undo"), fields.outline().scopeOf(step.name()));
        Optional.ofNullable(fields.outline().places().get(undo))
                .map(place -> place.at("type").textOr(""))
                .filter(type -> StepTypes.named(type).isPresent() && !FlowSchema.takesPartInUndo(type))
                .ifPresent(type -> step.at("undo")
                        .refuse("A step of type " + type + " cannot be an undo; put it in a scope, and name that"));
        return undo;
    }
}
