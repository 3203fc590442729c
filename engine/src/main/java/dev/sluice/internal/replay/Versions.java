package dev.sluice.internal.replay;

import dev.sluice.Limits;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.store.row.Document;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * What running a flow's instances again needs to know of the flow.
 *
 * @param definitions by version
 * @param renames the document that {@link Renames} keeps
 * @param canUndo a step of any version has an undo
 */
public record Versions(
        String flow,
        Limits limits,
        IntFunction<FlowDefinition> definitions,
        Optional<Document> renames,
        boolean canUndo) {}
