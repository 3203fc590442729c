package dev.sluice.internal.store.memory;

import dev.sluice.internal.store.row.Position;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Rows by id, and the indexes that follow them. */
class Table<R> {
    /** The one group of an index that is only an order. */
    static final String ALL = "";

    private final Function<R, String> idOf;
    private final Map<String, R> rows = new HashMap<>();
    private final List<Index<R>> indexes = new ArrayList<>();

    Table(Function<R, String> idOf) {
        this.idOf = idOf;
    }

    final Index<R> index(Function<R, @Nullable String> groupOf, ToLongFunction<R> timeOf) {
        Index<R> index = new Index<>(groupOf, row -> new Position(timeOf.applyAsLong(row), idOf.apply(row)));
        indexes.add(index);
        return index;
    }

    final Optional<R> find(String id) {
        return Optional.ofNullable(rows.get(id));
    }

    final List<R> findAll(Collection<String> ids) {
        return ids.stream().distinct().flatMap(id -> find(id).stream()).toList();
    }

    final void put(R row) {
        R old = rows.put(idOf.apply(row), row);
        for (Index<R> index : indexes) {
            if (old != null) {
                index.remove(old);
            }
            index.add(row);
        }
    }

    final void update(String id, UnaryOperator<R> change) {
        find(id).map(change).ifPresent(this::put);
    }

    final void remove(String id) {
        R old = rows.remove(id);
        if (old != null) {
            indexes.forEach(index -> index.remove(old));
        }
    }
}
