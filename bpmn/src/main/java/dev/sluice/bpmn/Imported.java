package dev.sluice.bpmn;

import java.util.List;
import java.util.Map;

/**
 * What has come of some files.
 *
 * @param flows in the order of the files
 * @param refused by the name of each file that gave no flow, why
 */
public record Imported(List<ImportedFlow> flows, Map<String, Note> refused) {
    /** In Markdown: how much came over, the handlers to write, and all that was said about each flow. */
    public String report() {
        return new Report(this).write();
    }

    /** One sentence on how much came over. */
    public String summary() {
        long ready = flows.stream().filter(ImportedFlow::isReady).count();
        return "Flows ready to publish: %d. Drafts to finish: %d. Files refused: %d. Handlers to write: %d."
                .formatted(
                        ready,
                        flows.size() - ready,
                        refused.size(),
                        flows.stream()
                                .flatMap(flow -> flow.handlers().keySet().stream())
                                .distinct()
                                .count());
    }
}
