package dev.sluice.mongodb.internal;

import static dev.sluice.mongodb.internal.Fields.ID;
import static dev.sluice.mongodb.internal.Fields.ORDER;

import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.Variable;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.IncidentFilter;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.query.TaskFilter;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** An aggregation that gives its matches in order, the index that it starts from, and the shards on which it does. */
record Search(String collection, String index, List<Bson> stages, Route route) {
    private static final Bson OLDEST_FIRST = Aggregates.sort(Sorts.ascending(ORDER));
    private static final Bson NEWEST_FIRST = Aggregates.sort(Sorts.descending(ORDER));
    private static final Bson IS_OPEN = Filters.eq("status", Codec.incidentStatus(true));
    private static final Bson IN_STREAM =
            BsonDocument.parse("{$expr: {$and: [{$gte: ['$_id', '$$first']}, {$lte: ['$_id', '$$last']}]}}");
    private static final String LIVE = InstanceTable.LIVE.tableName();
    private static final String EXTERNAL = TaskTable.EXTERNAL.tableName();

    Search(String collection, String index, List<Bson> stages) {
        this(collection, index, stages, Route.EVERYWHERE);
    }

    /** The matches along an index, in the order of {@code keys}. */
    static Search along(String collection, String index, Bson filter, String... keys) {
        return new Search(collection, index, List.of(Aggregates.match(filter), Aggregates.sort(Sorts.ascending(keys))));
    }

    static Search of(InstanceTable table, InstanceFilter filter, @Nullable Position after) {
        Conditions conditions = new Conditions()
                .equalIfGiven("flow", filter.flow)
                .equalIfGiven("businessKey", filter.businessKey)
                .equalIfGiven("head.version", filter.version)
                .equalIfGiven("head.status", filter.status)
                .ifGiven(filter.rolloutBelow, rollout -> Filters.lt("head.rollout", rollout))
                .ifGiven(filter.idPrefix, Conditions::idBeginsWith)
                .ifGiven(filter.ids, ids -> Filters.in(ID, ids))
                .ifGiven(filter.bodyHas, Conditions::bodyHas)
                .ifGiven(filter.held, held -> held.wanted() ? isHalted(held) : Filters.empty())
                .orderedWithin(filter.started)
                .within("endedAt", filter.ended)
                .having(filter.variables)
                .before(after);
        List<Bson> stages = new ArrayList<>(List.of(conditions.match(), NEWEST_FIRST));
        if (filter.step != null) {
            stages.add(Aggregates.match(lookUpTasks(stages, Filters.eq("content.step", filter.step))));
        }
        if (filter.held != null) {
            Bson isReady = Filters.or(
                    Schema.is(TaskStatus.PAUSED),
                    Filters.and(Schema.is(TaskStatus.PENDING), Filters.lte(Schema.DUE_AT, filter.held.now())));
            Bson isHeld = Filters.and(isHalted(filter.held), lookUpTasks(stages, isReady));
            stages.add(Aggregates.match(filter.held.wanted() ? isHeld : Filters.nor(isHeld)));
        }
        for (String text : filter.historyHas) {
            stages.addAll(List.of(lookUpHistory(text), Aggregates.match(foundIn(Schema.OUTBOX))));
        }
        if (Objects.equals(filter.hasIncident, true) && filter.ids == null) {
            return fromOpenIncidents(table, filter.idPrefix, stages);
        }
        if (filter.hasIncident != null) {
            stages.add(lookUpAny(Schema.INCIDENTS, ID, "instanceId", Aggregates.match(IS_OPEN)));
            Bson hasOne = foundIn(Schema.INCIDENTS);
            stages.add(Aggregates.match(filter.hasIncident ? hasOne : Filters.nor(hasOne)));
        }
        if (filter.ids != null) {
            return new Search(table.tableName(), Reads.BY_ID, stages);
        }
        String index = filter.flow != null ? Schema.BY_FLOW : Schema.BY_ORDER;
        return new Search(table.tableName(), filter.businessKey != null ? Schema.BY_BUSINESS_KEY : index, stages);
    }

    private static Search fromOpenIncidents(InstanceTable table, @Nullable String idPrefix, List<Bson> ofInstances) {
        List<Bson> stages = new ArrayList<>(List.of(
                new Conditions()
                        .add(IS_OPEN)
                        .ifGiven(idPrefix, prefix -> Conditions.beginsWith("instanceId", prefix))
                        .match(),
                Aggregates.group("$instanceId"),
                Aggregates.lookup(table.tableName(), ID, ID, "instance"),
                Aggregates.unwind("$instance"),
                Aggregates.replaceRoot("$instance")));
        stages.addAll(ofInstances);
        return new Search(Schema.INCIDENTS, idPrefix == null ? Schema.OPEN : Schema.BY_INSTANCE, stages);
    }

    private static Bson isHalted(InstanceFilter.Held held) {
        return Filters.or(
                Filters.eq("head.status", InstanceStatus.PAUSED.name()),
                Filters.and(
                        Filters.eq("head.status", InstanceStatus.ACTIVE.name()),
                        Filters.in("flow", held.stoppedFlows())));
    }

    /** Adds the stages that look for a task of the instance, and gives the condition that one was found. */
    private static Bson lookUpTasks(List<Bson> stages, Bson task) {
        List<String> tables =
                Arrays.stream(TaskTable.values()).map(TaskTable::tableName).toList();
        tables.forEach(tasks -> stages.add(lookUpAny(tasks, ID, "instanceId", Aggregates.match(task))));
        return Filters.or(tables.stream().map(Search::foundIn).toList());
    }

    private static Bson lookUpHistory(String text) {
        return Aggregates.lookup(
                Schema.OUTBOX,
                List.of(
                        new Variable<>("first", Codec.outboxId("$_id", 0)),
                        new Variable<>("last", Codec.outboxId("$_id", Long.MAX_VALUE))),
                List.of(
                        Aggregates.match(Filters.and(IN_STREAM, Conditions.bodyHas(text))),
                        Aggregates.limit(1),
                        Aggregates.project(Projections.include(ID))),
                Schema.OUTBOX);
    }

    /** Only the tasks of workers and people have an order, so asking for one leaves the others out. */
    static Search of(TaskFilter filter, @Nullable Position after) {
        Bson ofTask = new Conditions()
                .equalIfGiven("flow", filter.flow)
                .equalIfGiven("instanceId", filter.instanceId)
                .add(filter.step == null ? Filters.exists("content.step") : Filters.eq("content.step", filter.step))
                .equalIfGiven("content.topic", filter.topic)
                .equalIfGiven("content.assignee", filter.assignee)
                .equalIfGiven("kind", filter.kind)
                .ifGiven(filter.flows, flows -> Filters.in("flow", flows))
                .add(filter.unclaimed ? Filters.exists("content.assignee", false) : Filters.empty())
                .add(filter.onlyUnlisted ? Schema.IS_UNLISTED : Filters.empty())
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
        String index = filter.onlyUnlisted && filter.kind != null
                ? Schema.UNLISTED
                : filter.assignee != null ? Schema.BY_ASSIGNEE : Schema.BY_ORDER;
        return new Search(EXTERNAL, filter.instanceId != null ? Schema.BY_INSTANCE : index, stages);
    }

    static Search of(IncidentFilter filter, @Nullable Position after) {
        Conditions conditions = new Conditions()
                .equalIfGiven("flow", filter.flow)
                .equalIfGiven("instanceId", filter.instanceId)
                .equalIfGiven("step", filter.step)
                .ifGiven(filter.flows, flows -> Filters.in("flow", flows))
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

    Search on(Route shards) {
        return new Search(collection, index, stages, shards);
    }

    /** Wherever the chunks are. Even one partition may be on two shards while they move. */
    boolean isOnOneShard() {
        return route.isToOneDocument() || !Partitions.followFromIdsIn(collection);
    }

    boolean joins() {
        return stages.stream().anyMatch(stage -> stage.toBsonDocument().containsKey("$lookup"));
    }

    Search then(Bson stage) {
        return new Search(
                collection,
                index,
                Stream.concat(stages.stream(), Stream.of(stage)).toList(),
                route);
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
