package dev.sluice.mongodb.internal;

import static dev.sluice.mongodb.internal.Fields.ID;

import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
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
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.conversions.Bson;

/** Reads a transaction's guarded rows from all their collections in one aggregation, which starts from its fence. */
final class GuardRead {
    private final List<Bson> pipeline = new ArrayList<>();
    private final Map<String, Consumer<Fields>> readers = new HashMap<>();
    private final GuardedRows rows =
            new GuardedRows(new HashMap<>(), new HashMap<>(), new HashMap<>(), new HashMap<>());

    GuardRead(BsonValue fenceId, GuardKeys keys) {
        pipeline.add(Aggregates.match(Filters.eq(fenceId)));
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
        Stream.concat(keys.documents().stream(), keys.sharedFlows().stream().map(Shelf.FLOW_STATES::key))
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

    List<Bson> pipeline() {
        return pipeline;
    }

    GuardedRows rowsIn(BsonDocument result) {
        readers.forEach((collection, reader) ->
                result.getArray(collection).forEach(stored -> reader.accept(new Fields(stored.asDocument()))));
        return rows;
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
            pipeline.add(Aggregates.lookup(
                    collection,
                    List.of(Aggregates.match(Filters.in(ID, ids)), Aggregates.project(Projections.include(fields))),
                    collection));
            readers.put(collection, reader);
        }
    }
}
