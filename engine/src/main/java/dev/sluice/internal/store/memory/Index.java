package dev.sluice.internal.store.memory;

import dev.sluice.internal.store.row.Position;
import java.util.Collections;
import java.util.Iterator;
import java.util.NavigableMap;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** A table's rows in groups, each in the order of a position. */
final class Index<R> {
    private final Function<R, @Nullable String> groupOf;
    private final Function<R, Position> positionOf;
    private final NavigableMap<String, NavigableMap<Position, R>> groups = new TreeMap<>(Position::compareText);

    /** A row whose group is null is left out. */
    Index(Function<R, @Nullable String> groupOf, Function<R, Position> positionOf) {
        this.groupOf = groupOf;
        this.positionOf = positionOf;
    }

    void add(R row) {
        String group = groupOf.apply(row);
        if (group != null) {
            groups.computeIfAbsent(group, name -> new TreeMap<>()).put(positionOf.apply(row), row);
        }
    }

    void remove(R row) {
        String group = groupOf.apply(row);
        if (group != null) {
            groups.computeIfPresent(group, (name, rows) -> {
                rows.remove(positionOf.apply(row));
                return rows.isEmpty() ? null : rows;
            });
        }
    }

    Stream<R> firstOfEachGroup() {
        return groups.values().stream().map(rows -> rows.firstEntry().getValue());
    }

    Stream<R> ascending(String group) {
        return ascending(group, null);
    }

    Stream<R> ascending(String group, @Nullable Position after) {
        return valuesPast(rowsOf(group), after);
    }

    Stream<R> descending(String group, @Nullable Position after) {
        return valuesPast(rowsOf(group).descendingMap(), after);
    }

    /** Streams a view of a tree without asking for its size, which would walk all of it. */
    static <K, V> Stream<V> valuesPast(NavigableMap<K, V> map, @Nullable K after) {
        Iterator<V> values =
                (after == null ? map : map.tailMap(after, false)).values().iterator();
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(values, Spliterator.ORDERED), false);
    }

    private NavigableMap<Position, R> rowsOf(String group) {
        return groups.getOrDefault(group, Collections.emptyNavigableMap());
    }
}
