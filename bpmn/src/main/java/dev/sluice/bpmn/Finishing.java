package dev.sluice.bpmn;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.Limits;
import dev.sluice.Problem;
import dev.sluice.bpmn.internal.draft.Findings;
import dev.sluice.bpmn.internal.draft.Findings.Kind;
import dev.sluice.bpmn.internal.draft.FlowDraft;
import dev.sluice.internal.format.FlowReader;
import dev.sluice.internal.format.document.FlowWriter;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Checks a flow as a publish would, and traces each problem back to the model. */
final class Finishing {
    private Finishing() {}

    static ImportedFlow of(FlowDraft draft, String source) {
        Findings findings = draft.findings();
        ObjectNode flow = draft.flow();
        List<Problem> refusals = new FlowReader(Limits.defaults()).problems(flow);
        if (refusals.isEmpty() && !findings.of(Kind.PROBLEM).isEmpty()) {
            // It would do something else than its model, so it must not be published by oversight.
            findings.note(
                    draft.source(),
                    "The flow has no \"start\" until you have seen to its other problems. That is to be "
                            + flow.remove("start").asText());
        }
        refusals.stream()
                .filter(refusal -> !findings.explains(draft.originOf(refusal.path())))
                .toList()
                .forEach(refusal -> findings.problem(draft.originOf(refusal.path()), refusal.message()));
        Map<String, List<Note>> handlers = findings.of(Kind.HANDLER).stream()
                .collect(Collectors.groupingBy(
                        Findings.Finding::subject,
                        TreeMap::new,
                        Collectors.mapping(Finishing::note, Collectors.toUnmodifiableList())));
        return new ImportedFlow(
                flow.path("key").asText(),
                source,
                FlowWriter.yaml(flow),
                findings.of(Kind.PROBLEM).stream().map(Finishing::note).toList(),
                findings.of(Kind.NOTE).stream().map(Finishing::note).toList(),
                Collections.unmodifiableMap(handlers));
    }

    private static Note note(Findings.Finding finding) {
        return new Note(finding.element(), finding.line(), finding.message());
    }
}
