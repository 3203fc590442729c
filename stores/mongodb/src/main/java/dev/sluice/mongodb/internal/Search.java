package dev.sluice.mongodb.internal;

import static dev.sluice.mongodb.internal.Fields.ID;
import static dev.sluice.mongodb.internal.Fields.ORDER;

import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.Sorts;
import dev.sluice.internal.store.IncidentFilter;
import dev.sluice.internal.store.InstanceFilter;
import dev.sluice.internal.store.InstanceTable;
import dev.sluice.internal.store.Position;
import dev.sluice.internal.store.TaskFilter;
import dev.sluice.internal.store.TaskTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** A filter as an aggregation that gives its matches in order, and the index that it starts from. */
record Search(String collection, String index, List<Bson> stages) {
    private static final Bson OLDEST_FIRST = Aggregates.sort(Sorts.ascending(ORDER));
    private static final Bson NEWEST_FIRST = Aggregates.sort(Sorts.descending(ORDER));
    private static final String LIVE = InstanceTable.LIVE.tableName();
    private static final String EXTERNAL = TaskTable.EXTERNAL.tableName();

    static Search of(InstanceTable table, InstanceFilter filter, @Nullable Position after) {
        Conditions conditions = new Conditions()
                .equalIfGiven("flow", filter.flow)
                .equalIfGiven("businessKey", filter.businessKey)
                .equalIfGiven("head.version", filter.version)
                .equalIfGiven("head.status", filter.status)
                .ifGiven(filter.rolloutBelow, rollout -> Filters.lt("head.rollout", rollout))
                .orderedWithin(filter.started)
                .within("endedAt", filter.ended)
                .having(filter.variables)
                .before(after);
        List<Bson> stages = new ArrayList<>(List.of(conditions.match(), NEWEST_FIRST));
        if (filter.step != null) {
            Bson atStep = Aggregates.match(Filters.eq("content.step", filter.step));
            List<String> tables =
                    Arrays.stream(TaskTable.values()).map(TaskTable::tableName).toList();
            tables.forEach(tasks -> stages.add(lookUpAny(tasks, ID, "instanceId", atStep)));
            stages.add(Aggregates.match(
                    Filters.or(tables.stream().map(Search::foundIn).toList())));
        }
        String index = filter.flow != null ? Schema.BY_FLOW : Schema.BY_ORDER;
        return new Search(table.tableName(), filter.businessKey != null ? Schema.BY_BUSINESS_KEY : index, stages);
    }

    /** Only the tasks of workers and people have an order, so asking for one leaves the others out. */
    static Search of(TaskFilter filter, @Nullable Position after) {
        Bson ofTask = new Conditions()
                .equalIfGiven("flow", filter.flow)
                .equalIfGiven("instanceId", filter.instanceId)
                .equalIfGiven("content.step", filter.step)
                .equalIfGiven("content.topic", filter.topic)
                .equalIfGiven("content.assignee", filter.assignee)
                .equalIfGiven("kind", filter.kind)
                .orderedWithin(filter.created)
                .after(after)
                .match();
        Bson ofInstance = new Conditions()
                .equalIfGiven("businessKey", filter.businessKey)
                .having(filter.variables)
                .match();
        if (filter.businessKey != null) {
            return new Search(
                    LIVE,
                    Schema.BY_BUSINESS_KEY,
                    List.of(
                            ofInstance,
                            Aggregates.lookup(EXTERNAL, ID, "instanceId", "task"),
                            Aggregates.unwind("$task"),
                            Aggregates.replaceRoot("$task"),
                            ofTask,
                            OLDEST_FIRST));
        }
        List<Bson> stages = new ArrayList<>(List.of(ofTask, OLDEST_FIRST));
        if (!filter.variables.isEmpty()) {
            stages.add(lookUpAny(LIVE, "instanceId", ID, ofInstance));
            stages.add(Aggregates.match(foundIn(LIVE)));
        }
        String index = filter.assignee != null ? Schema.BY_ASSIGNEE : Schema.BY_ORDER;
        return new Search(EXTERNAL, filter.instanceId != null ? Schema.BY_INSTANCE : index, stages);
    }

    static Search of(IncidentFilter filter, @Nullable Position after) {
        Conditions conditions = new Conditions()
                .equalIfGiven("flow", filter.flow)
                .equalIfGiven("instanceId", filter.instanceId)
                .equalIfGiven("step", filter.step)
                .ifGiven(filter.open, open -> Filters.eq("status", Codec.incidentStatus(open)))
                .orderedWithin(filter.opened)
                .before(after);
        return new Search(Schema.INCIDENTS, indexFor(filter), List.of(conditions.match(), NEWEST_FIRST));
    }

    private static String indexFor(IncidentFilter filter) {
        if (filter.instanceId != null) {
            return Schema.BY_INSTANCE;
        }
        if (Objects.equals(filter.open, true)) {
            return Schema.OPEN;
        }
        return filter.flow != null ? Schema.BY_FLOW : Schema.BY_ORDER;
    }

    List<Bson> endingWith(Bson stage) {
        return Stream.concat(stages.stream(), Stream.of(stage)).toList();
    }

    /** Adds a field, named after the other collection, for {@link #foundIn}. */
    private static Bson lookUpAny(String collection, String localField, String foreignField, Bson match) {
        List<BsonDocument> pipeline = Stream.of(match, Aggregates.limit(1), Aggregates.project(Projections.include(ID)))
                .map(Bson::toBsonDocument)
                .toList();
        return new BsonDocument(
                "$lookup",
                new Fields()
                        .put("from", collection)
                        .put("localField", localField)
                        .put("foreignField", foreignField)
                        .put("pipeline", new BsonArray(pipeline))
                        .put("as", collection)
                        .bson());
    }

    private static Bson foundIn(String collection) {
        return Filters.ne(collection, List.of());
    }
}
