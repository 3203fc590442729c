package dev.sluice.spring;

import dev.sluice.FlowFile;
import dev.sluice.Sluice;
import dev.sluice.internal.api.FlowFiles;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.runtime.commit.Catalog;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells at start-up which handlers of the application's own flows it lacks. */
final class MissingHandlers {

    private static final Logger LOG = LoggerFactory.getLogger(MissingHandlers.class);

    private final Sluice sluice;
    private final Catalog catalog;
    private final List<FlowDefinition> inFiles;

    MissingHandlers(Sluice sluice, List<FlowFile> files) {
        this.sluice = sluice;
        this.catalog = Internals.of(sluice).node().catalog;
        this.inFiles = FlowFiles.readAll(catalog.reader(), files);
    }

    void refuseFiles() {
        List<String> reports = inFiles.stream().flatMap(this::reportsOn).toList();
        if (!reports.isEmpty()) {
            throw new IllegalStateException(String.join("\n", reports));
        }
    }

    /** A current version may have been published after its file. */
    void warnOfCurrentVersions() {
        inFiles.stream()
                .map(flow -> catalog.definition(
                        flow.key(), sluice.flows().get(flow.key()).version()))
                .flatMap(this::reportsOn)
                .forEach(report -> LOG.warn("{}. Its instances will wait there for a node that has it", report));
    }

    private Stream<String> reportsOn(FlowDefinition flow) {
        return flow.steps().values().stream().mapMulti((step, reports) -> {
            if (step.action() instanceof Action.Task task && !catalog.hasHandler(task.handler())) {
                reports.accept("Flow %s needs the handler %s at step %s, but no Handler bean has that name"
                        .formatted(flow.key(), task.handler(), step.id()));
            }
        });
    }
}
