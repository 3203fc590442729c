package dev.sluice.mongodb.internal;

import static dev.sluice.mongodb.internal.Fields.ID;

import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Projections;
import dev.sluice.internal.state.Partition;
import dev.sluice.internal.store.commit.GuardKeys;
import dev.sluice.internal.store.commit.GuardedRows;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** Reads a transaction's fence, and its guarded rows from all their collections. */
final class GuardRead {
    private record Part(String collection, List<Bson> stages, Consumer<Fields> reader) {}

    private final List<Part> parts = new ArrayList<>();
    private final GuardedRows rows =
            new GuardedRows(new HashMap<>(), new HashMap<>(), new HashMap<>(), new HashMap<>());

    private final Connection connection;
    private final Writers.Writer writer;
    private final Layout layout;

    /** The shared flows' generations are read from their copies at {@code home}, unless that is the first. */
    GuardRead(Connection connection, Writers.Writer writer, int home, GuardKeys keys) {
        this.connection = connection;
        this.writer = writer;
        this.layout = connection.layout();
        Set<String> fromCopies = home == Partition.FIRST ? Set.of() : keys.sharedFlows();
        Set<String> fromStates = home == Partition.FIRST ? keys.sharedFlows() : Set.of();
        lookUp(
                Schema.GENERATIONS,
                fromCopies.stream().map(flow -> Generations.idOf(flow, home)).toList(),
                List.of("revision"),
                stored -> rows.documents()
                        .put(Shelf.FLOW_STATES.key(Generations.flowOf(stored.text(ID))), stored.number("revision")));
        lookUp(
                InstanceTable.LIVE.tableName(),
                keys.instances(),
                List.of("head"),
                stored -> rows.instances().put(stored.text(ID), Codec.head(stored.part("head"))));
        keys.tasks().stream()
                .collect(Collectors.groupingBy(TaskTable::of))
                .forEach((table, ids) -> lookUp(
                        table.tableName(),
                        ids,
                        List.of("content.revision", "state.token", Schema.DUE_AT),
                        this::readTask));
        Stream.concat(keys.documents().stream(), fromStates.stream().map(Shelf.FLOW_STATES::key))
                .collect(Collectors.groupingBy(
                        DocumentKey::shelf, Collectors.mapping(DocumentKey::id, Collectors.toList())))
                .forEach((shelf, ids) -> lookUp(
                        shelf.tableName(),
                        ids,
                        List.of("revision"),
                        stored -> rows.documents().put(shelf.key(stored.text(ID)), stored.number("revision"))));
        lookUp(
                Schema.MAILBOX_FENCES,
                keys.fences(),
                List.of("sent", "waited"),
                stored -> rows.fences().put(stored.integer(ID), Codec.fence(stored)));
    }

    /** Empty if the fence is gone. */
    Optional<GuardedRows> run() {
        return (connection.isThroughRouter() ? readApart() : readTogether()) ? Optional.of(rows) : Optional.empty();
    }

    private boolean readTogether() {
        BsonDocument found = fenceWith(
                parts.stream().map(part -> Aggregates.lookup(part.collection(), part.stages(), part.collection())));
        if (found != null) {
            parts.forEach(part -> found.getArray(part.collection())
                    .forEach(stored -> part.reader().accept(new Fields(stored.asDocument()))));
        }
        return found != null;
    }

    /** A look-up by which one shard draws another into the transaction can crash mongos 8.3. */
    private boolean readApart() {
        if (fenceWith(Stream.of()) == null) {
            return false;
        }
        for (Part part : parts) {
            connection
                    .collection(part.collection())
                    .aggregate(writer.session(), part.stages())
                    .hintString(Reads.BY_ID)
                    .batchSize(Reads.BATCH)
                    .map(Fields::new)
                    .forEach(part.reader());
        }
        return true;
    }

    private @Nullable BsonDocument fenceWith(Stream<Bson> stages) {
        return connection
                .collection(Schema.WRITER_FENCES)
                .aggregate(
                        writer.session(),
                        Stream.concat(Stream.of(Aggregates.match(writer.fenceIn(layout))), stages)
                                .toList())
                .first();
    }

    private void readTask(Fields stored) {
        Fields state = stored.part("state");
        rows.tasks()
                .put(
                        stored.text(ID),
                        new GuardedRows.TaskMark(
                                stored.part("content").number("revision"),
                                state.textOrNull("token"),
                                state.number("dueAt")));
    }

    private void lookUp(String collection, Collection<?> ids, List<String> fields, Consumer<Fields> reader) {
        if (!ids.isEmpty()) {
            parts.add(new Part(
                    collection,
                    List.of(
                            Aggregates.match(layout.byIds(collection, ids)),
                            Aggregates.project(Projections.include(fields))),
                    reader));
        }
    }
}
