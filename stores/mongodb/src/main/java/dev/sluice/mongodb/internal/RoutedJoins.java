package dev.sluice.mongodb.internal;

import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import dev.sluice.internal.store.instance.InstanceHead;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.row.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.conversions.Bson;

/**
 * Behind a router, a join may pair an instance's new row with its old tasks or incidents. A batch guards the row, and would then change
 * an instance that has ceased to match. So what a join finds is checked again.
 */
final class RoutedJoins {
    private static final int MOST_TRIES = 10;

    private final Connection connection;
    private final Reads reads;

    RoutedJoins(Connection connection, Reads reads) {
        this.connection = connection;
        this.reads = reads;
    }

    /** Each row met the filter, unless its instance has changed since. None is dropped, as a short page would pass for the last. */
    List<InstanceRow> checked(InstanceTable table, InstanceFilter filter, Supplier<List<InstanceRow>> search) {
        for (int tries = 0; tries < MOST_TRIES; tries++) {
            List<InstanceRow> found = search.get();
            if (found.isEmpty() || !hasFalseMatch(table, filter, found)) {
                return found;
            }
        }
        throw new StoreException(StoreException.Kind.CONTENTION, "What a search found kept changing", null);
    }

    private boolean hasFalseMatch(InstanceTable table, InstanceFilter filter, List<InstanceRow> found) {
        InstanceFilter again = filter.copy();
        List<String> ids = found.stream().map(InstanceRow::id).toList();
        again.ids = ids;
        awaitCommitsOf(ids);
        Set<String> matching = Set.copyOf(reads.all(
                Search.of(table, again, null).then(Aggregates.project(Projections.include(Fields.ID))),
                Skim.WHOLE,
                stored -> stored.text(Fields.ID)));
        Map<String, InstanceHead> doubtful = found.stream()
                .filter(row -> !matching.contains(row.id()))
                .collect(Collectors.toMap(InstanceRow::id, InstanceRow::head));
        return reads.byIds(table.tableName(), doubtful.keySet(), Skim.MANY, Codec::instance).stream()
                .anyMatch(now -> now.head().equals(doubtful.get(now.id())));
    }

    /** This read is a transaction, and so waits for any shard that has yet to apply a commit to their tasks or incidents. */
    private void awaitCommitsOf(List<String> ids) {
        Bson theirs = Filters.in("instanceId", ids);
        Search incidents = new Search(
                Schema.INCIDENTS,
                Schema.BY_INSTANCE,
                List.of(Aggregates.match(theirs)),
                connection.layout().toRowsOf(ids));
        reads.union(
                Stream.concat(reads.tasksOf(ids, theirs).stream(), Stream.of(incidents))
                        .map(search -> search.then(Aggregates.count()))
                        .toList(),
                Skim.WHOLE,
                count -> count);
    }
}
