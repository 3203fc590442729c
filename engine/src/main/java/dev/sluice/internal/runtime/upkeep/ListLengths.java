package dev.sluice.internal.runtime.upkeep;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.lookup.Scans;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.state.TaskList;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lengths of {@link TaskList}s. They are added to as a flow's counters are, but each list has a total of its own. */
public final class ListLengths {
    private static final int MOST_READS = 10;
    private static final int MOST_LISTS_FOLDED_AT_ONCE = 1_000;

    private final NodeBase node;

    ListLengths(NodeBase node) {
        this.node = node;
    }

    /** The counts of these lists that are not zero. */
    public Map<TaskList.Share, Long> read(Set<TaskList> lists) {
        Set<Document> totals = totalsOf(lists);
        for (int reads = 1; ; reads++) {
            Map<String, Long> counts = FlowCounters.sum(Stream.concat(
                    totals.stream(), Scans.all(node.store, Shelf.COUNTER_DELTAS.key(TaskList.LENGTHS + "/"))));
            Set<Document> again = totalsOf(lists);
            // A fold between the reads would have hidden some additions.
            if (again.equals(totals) || reads == MOST_READS) {
                Map<TaskList.Share, Long> shares = new LinkedHashMap<>();
                counts.forEach((name, count) -> shares.put(TaskList.Share.parse(name), count));
                shares.keySet().removeIf(share -> !lists.contains(share.list()));
                return shares;
            }
            totals = again;
        }
    }

    /** If another node folds first a guard fails, and there is nothing to do again. */
    void fold(List<Document> deltas) {
        UnitOfWork.Builder unit = UnitOfWork.builder(TaskList.LENGTHS, node.now());
        Map<TaskList, Map<String, Long>> byList = new LinkedHashMap<>();
        int folded = 0;
        for (; folded < deltas.size() && byList.size() < MOST_LISTS_FOLDED_AT_ONCE; folded++) {
            unit.consume(deltas.get(folded));
            FlowCounters.sum(Stream.of(deltas.get(folded)))
                    .forEach((name, count) -> byList.computeIfAbsent(
                                    TaskList.Share.parse(name).list(), list -> new TreeMap<>())
                            .merge(name, count, Long::sum));
        }
        Map<DocumentKey, Document> totals =
                totalsOf(byList.keySet()).stream().collect(Collectors.toMap(Document::key, total -> total));
        byList.forEach((list, counts) -> {
            Optional<Document> total = Optional.ofNullable(totals.get(list.lengths()));
            FlowCounters.sum(total.stream()).forEach((name, count) -> counts.merge(name, count, Long::sum));
            counts.values().removeIf(count -> count == 0);
            unit.putNext(
                    list.lengths(), total.map(Document::revision).orElse(Document.ABSENT), null, Json.write(counts));
        });
        node.commitOnce(unit.build());
        if (folded < deltas.size()) {
            fold(deltas.subList(folded, deltas.size()));
        }
    }

    private Set<Document> totalsOf(Set<TaskList> lists) {
        return Set.copyOf(node.store.skimDocuments(
                Shelf.COUNTER_TOTALS,
                lists.stream().map(list -> list.lengths().id()).sorted().toList(),
                Skim.WHOLE));
    }
}
