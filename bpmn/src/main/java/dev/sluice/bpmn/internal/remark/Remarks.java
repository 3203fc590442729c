package dev.sluice.bpmn.internal.remark;

import dev.sluice.bpmn.ImportedFlow;
import java.util.List;

/** What the command line and the HTTP API say about an import. */
public final class Remarks {
    private Remarks() {}

    /** The remarks on the flows of one file. If those are several, each begins with its flow's key. */
    public static List<String> on(List<ImportedFlow> flows) {
        return flows.stream()
                .flatMap(flow ->
                        flow.remarks().stream().map(remark -> flows.size() > 1 ? flow.key() + ": " + remark : remark))
                .toList();
    }
}
