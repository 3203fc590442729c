package dev.sluice.acceptance.crash;

import dev.sluice.BatchOperation;
import dev.sluice.InstanceQuery;
import dev.sluice.Sluice;
import java.util.List;
import java.util.Map;

/** What {@link BatchCrashTest} asks of a node. It is apart, as {@link NodeMain} also runs on the last release. */
final class BatchRequests {
    static final String FLOW = "ladder";

    private BatchRequests() {}

    static Object obey(Sluice sluice, String command, List<String> words) {
        InstanceQuery all = sluice.instances().query().flow(FLOW);
        return switch (command) {
            case "fill" -> {
                Cluster.forEach(
                        Integer.parseInt(words.getFirst()),
                        256,
                        number -> sluice.instances().start(FLOW, Map.of()));
                yield "";
            }
            case "skip" ->
                sluice.batches().start(all, new BatchOperation.Skip(null)).id();
            case "state" -> sluice.batches().get(words.getFirst()).state();
            case "done" -> sluice.batches().get(words.getFirst()).done();
            case "at" ->
                sluice.flows().metrics(FLOW).steps().get(words.getFirst()).active();
            default -> throw new IllegalArgumentException(command);
        };
    }
}
