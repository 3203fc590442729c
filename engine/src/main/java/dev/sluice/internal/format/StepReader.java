package dev.sluice.internal.format;

import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.language.StepTypes;
import java.util.List;

/** Reads one step. Where the file is wrong it reports that and fills in something, so that checks can go on. */
final class StepReader {
    private record Untyped(String next) implements Action.Sequential {}

    private StepReader() {}

    static Step read(Place step, Fields fields) {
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
        return new Step(id, type, formerly, action, new CatchReader(fields).read(step));
    }
}
