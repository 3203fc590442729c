package dev.sluice.mongodb.internal;

import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Filters;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** What an operation adds to its own conditions, so that a router sends it only to the shards that it concerns. */
record Route(@Nullable Bson partitions, boolean isToOneDocument) {
    static final Route EVERYWHERE = new Route(null);

    private Route(@Nullable Bson partitions) {
        this(partitions, false);
    }

    /** For an operation that also names the document's id. */
    static Route toDocumentIn(int partition) {
        return new Route(to(partition).partitions, true);
    }

    static Route to(int partition) {
        return new Route(Filters.eq(Partitions.FIELD, partition));
    }

    static Route between(int first, int last) {
        return first == last
                ? to(first)
                : new Route(Filters.and(Filters.gte(Partitions.FIELD, first), Filters.lte(Partitions.FIELD, last)));
    }

    static Route toAll(List<Route> routes) {
        return routes.size() == 1
                ? routes.getFirst()
                : new Route(Filters.or(routes.stream()
                        .map(route -> Objects.requireNonNull(route.partitions()))
                        .toList()));
    }

    Bson and(Bson condition) {
        return partitions == null ? condition : Filters.and(partitions, condition);
    }

    List<Bson> before(List<Bson> stages) {
        return partitions == null
                ? stages
                : Stream.concat(Stream.of(Aggregates.match(partitions)), stages.stream())
                        .toList();
    }
}
