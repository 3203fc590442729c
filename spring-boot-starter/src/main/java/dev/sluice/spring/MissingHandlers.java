package dev.sluice.spring;

import dev.sluice.FlowFile;
import dev.sluice.Sluice;
import dev.sluice.internal.api.Engine;
import dev.sluice.internal.api.FlowFiles;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.runtime.Catalog;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells at start-up which handlers of the application's own flows it lacks. */
final class MissingHandlers {

    private static final Logger LOG = LoggerFactory.getLogger(MissingHandlers.class);

    private MissingHandlers() {}

    /** It goes by each flow's current version, which may have been published after the file. */
    static void report(Sluice sluice, List<FlowFile> files, boolean isFatal) {
        Catalog catalog = ((Engine) sluice).node().catalog;
        List<String> reports = new ArrayList<>();
        for (FlowDefinition loaded : FlowFiles.readAll(catalog.reader(), files)) {
            FlowDefinition current = catalog.definition(
                    loaded.key(), sluice.flows().get(loaded.key()).version());
            for (Step step : current.steps().values()) {
                if (step.action() instanceof Action.Task task && !catalog.hasHandler(task.handler())) {
                    reports.add("Flow %s needs the handler %s at step %s, but no Handler bean has that name"
                            .formatted(current.key(), task.handler(), step.id()));
                }
            }
        }
        if (isFatal && !reports.isEmpty()) {
            sluice.close();
            throw new IllegalStateException(String.join("\n", reports));
        }
        reports.forEach(report -> LOG.warn("{}. Its instances will wait there for a node that has it", report));
    }
}
