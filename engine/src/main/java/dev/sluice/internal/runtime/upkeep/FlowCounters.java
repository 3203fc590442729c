package dev.sluice.internal.runtime.upkeep;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.lookup.Scans;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.state.TaskList;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A flow's counters. Each transaction appends what it adds, so writers share no row, and any node folds those additions
 * into the total, so reading costs the same however long the history is.
 */
public final class FlowCounters {
    private static final int BATCH = 1_000;
    private static final int MOST_BATCHES = 20;
    private static final int MOST_READS = 10;

    private final NodeBase node;
    private final ActivityLog activity;
    private final ListLengths lists;

    public FlowCounters(NodeBase node, ActivityLog activity) {
        this.node = node;
        this.activity = activity;
        this.lists = new ListLengths(node);
    }

    public ListLengths lists() {
        return lists;
    }

    public Map<String, Long> read(String flow) {
        DocumentKey key = Shelf.COUNTER_TOTALS.key(flow);
        Optional<Document> total = node.store.findDocument(key);
        for (int reads = 1; ; reads++) {
            Map<String, Long> counts =
                    sum(Stream.concat(total.stream(), Scans.all(node.store, Shelf.COUNTER_DELTAS.key(flow + "/"))));
            Optional<Document> again = node.store.findDocument(key);
            // A fold between the reads would have hidden some additions.
            if (again.equals(total) || reads == MOST_READS) {
                return counts;
            }
            total = again;
        }
    }

    /** Those that begin with the prefix, by the rest of their names. */
    public static Map<String, Long> under(String prefix, Map<String, Long> counts) {
        return counts.entrySet().stream()
                .filter(count -> count.getKey().startsWith(prefix))
                .collect(Collectors.toMap(count -> count.getKey().substring(prefix.length()), Map.Entry::getValue));
    }

    /** Gives how many additions it found. */
    public int fold() {
        String after = null;
        int found = 0;
        for (int batches = 0; batches < MOST_BATCHES; batches++) {
            List<Document> deltas = node.store.scanDocuments(Shelf.COUNTER_DELTAS, "", after, BATCH);
            Map<String, List<Document>> byFlow = deltas.stream()
                    .collect(Collectors.groupingBy(
                            delta -> delta.id().substring(0, delta.id().indexOf('/')),
                            TreeMap::new,
                            Collectors.toList()));
            node.threads.forEach(List.copyOf(byFlow.entrySet()), flow -> fold(flow.getKey(), flow.getValue()));
            found += deltas.size();
            if (!Batch.isFull(deltas, BATCH)) {
                break;
            }
            after = deltas.getLast().id();
        }
        return found;
    }

    /** If another node folds first a guard fails, and there is nothing to do again. */
    private void fold(String flow, List<Document> deltas) {
        if (flow.equals(TaskList.LENGTHS)) {
            lists.fold(deltas);
            return;
        }
        DocumentKey key = Shelf.COUNTER_TOTALS.key(flow);
        Optional<Document> total = node.store.findDocument(key);
        UnitOfWork.Builder unit = UnitOfWork.builder(flow, node.now());
        unit.putNext(
                key,
                total.map(Document::revision).orElse(Document.ABSENT),
                null,
                Json.write(sum(Stream.concat(total.stream(), deltas.stream()))));
        deltas.forEach(unit::consume);
        activity.note(unit, flow, node.now(), sum(deltas.stream()));
        node.commitOnce(unit.build());
    }

    static Map<String, Long> sum(Stream<Document> documents) {
        Map<String, Long> sums = new HashMap<>();
        documents.forEach(document -> Json.parseObject(document.body())
                .forEach((name, count) ->
                        sums.merge(name, ((Number) Objects.requireNonNull(count)).longValue(), Long::sum)));
        sums.values().removeIf(sum -> sum == 0);
        return sums;
    }
}
