package dev.sluice.internal.step;

import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.instance.Behaviour;
import java.util.List;
import java.util.Set;

/**
 * A {@code type} of step.
 *
 * @param schema its {@code description}, own {@code properties} and {@code required}, as JSON Schema
 * @param chores its work that takes more than one commit
 */
public record StepType(String name, String schema, Set<Catch.Kind> catches, Reader reader, List<ChoreType<?>> chores) {
    /** Reads a step. Where the file is wrong it reports that and fills in something, so that checks can go on. */
    public interface Reader {
        Behaviour read(Place step, Fields fields);
    }
}
