package dev.sluice.internal.runtime.search;

import dev.sluice.internal.lookup.Scans;
import dev.sluice.internal.lookup.Slice;
import dev.sluice.internal.state.Comparison;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.VariableIndex;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.StoredText;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The instances that an index gives for a search: all that may match, and perhaps a few that do not. */
interface IndexLookup {
    /** A range has its instances in the order of their values, so they must all be read to be put in the order of a list. */
    int MOST_IN_RANGE = 20_000;

    /** Newest first. */
    Slice<Position> after(@Nullable Position place, int most);

    /** Empty if no index that is built serves the conditions. */
    static Optional<IndexLookup> of(QueryRepository store, FlowState flow, List<Comparison> conditions) {
        Map<VariableIndex, List<Comparison>> usable = new LinkedHashMap<>();
        for (VariableIndex index : VariableIndex.of(flow)) {
            List<Comparison> own = conditions.stream()
                    .filter(each -> each.path().equals(index.path())
                            && !each.op().equals("!=")
                            && VariableIndex.holds(each.value()))
                    .toList();
            if (!own.isEmpty()
                    && (index.generation() == flow.firstGeneration()
                            || store.findDocument(Names.indexBuilt(flow.key(), index.generation()))
                                    .isPresent())) {
                usable.put(index, own);
            }
        }
        return usable.entrySet().stream()
                .flatMap(each -> each.getValue().stream()
                        .filter(condition -> condition.op().equals("="))
                        .map(condition -> ofValue(store, each.getKey().having(condition.value()))))
                .findFirst()
                .or(() -> usable.entrySet().stream()
                        .flatMap(each -> ofRange(store, each.getKey(), each.getValue()).stream())
                        .findFirst());
    }

    private static IndexLookup ofValue(QueryRepository store, DocumentKey value) {
        return (place, most) -> Slice.of(
                        store.scanDocuments(
                                value.shelf(),
                                value.id(),
                                place == null ? null : value.id() + Names.newestFirst(place),
                                most),
                        most,
                        Names::positionOf)
                .flatMap(entry -> Stream.of(Names.positionOf(entry)));
    }

    private static Optional<IndexLookup> ofRange(QueryRepository store, VariableIndex index, List<Comparison> bounds) {
        DocumentKey kind = index.ofKind(bounds.getFirst().value());
        String from = kind.id();
        String past = StoredText.pastPrefix(kind.id());
        for (Comparison bound : bounds) {
            String near = index.near(bound.value()).id();
            if (bound.op().startsWith(">")) {
                from = Collections.max(List.of(from, near));
            } else {
                past = Collections.min(List.of(past, StoredText.pastPrefix(near)));
            }
        }
        String end = past;
        NavigableSet<Position> found = Scans.after(store, kind, from)
                .takeWhile(entry -> entry.id().compareTo(end) < 0)
                .limit(MOST_IN_RANGE + 1L)
                .map(Names::positionOf)
                .collect(Collectors.toCollection(TreeSet::new));
        return found.size() > MOST_IN_RANGE
                ? Optional.empty()
                : Optional.of((place, most) -> {
                    List<Position> some = (place == null ? found : found.headSet(place, false))
                            .reversed().stream().limit(most).toList();
                    return new Slice<>(some, some.size() == most ? some.getLast() : null);
                });
    }
}
