package dev.sluice.mongodb.internal;

import static dev.sluice.mongodb.internal.Fields.ID;
import static dev.sluice.mongodb.internal.Fields.ORDER;

import dev.sluice.internal.json.NotUnderstood;
import dev.sluice.internal.store.instance.InstanceHead;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.row.IncidentRow;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.row.StoredText;
import dev.sluice.internal.store.task.Branches;
import dev.sluice.internal.store.task.TaskContent;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import java.util.HashMap;
import java.util.Map;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;

/** Rows as documents, and back. */
final class Codec {
    private static final BsonInt32 LEASE_FORMAT = new BsonInt32(StoreFormat.NEWEST.number());

    private Codec() {}

    static BsonDocument encode(InstanceRow row) {
        Fields variables = new Fields();
        row.variables().forEach((name, json) -> variables.put(StoredText.fieldOf(name), json));
        return new Fields()
                .put(ID, row.id())
                .put("head", encode(row.head()))
                .put("flow", row.flow())
                .put("businessKey", row.businessKey())
                .put("startedAt", row.startedAt())
                .put("endedAt", row.endedAt())
                .put(ORDER, Fields.order(row.startedAt(), row.id()))
                .put("body", row.body())
                .put("variables", variables.bson())
                .bson();
    }

    static InstanceRow instance(Fields stored) {
        Map<String, String> variables = new HashMap<>();
        InstanceRow row = new InstanceRow(
                stored.text(ID),
                stored.text("flow"),
                stored.textOrNull("businessKey"),
                stored.number("startedAt"),
                stored.numberOrNull("endedAt"),
                head(stored.part("head")),
                stored.text("body"),
                variables);
        if (!stored.bson().containsKey("variables")) {
            return row.skimmed();
        }
        stored.part("variables")
                .bson()
                .forEach((field, json) -> variables.put(
                        StoredText.variableOf(field), json.asString().getValue()));
        return row;
    }

    static BsonDocument encode(InstanceHead head) {
        return new Fields()
                .put("status", head.status().name())
                .put("version", head.version())
                .put("rollout", head.rollout())
                .put("epoch", head.epoch())
                .put("revision", head.revision())
                .put("visits", head.visits())
                .put("keptEvents", head.keptEvents())
                .bson();
    }

    static InstanceHead head(Fields stored) {
        return new InstanceHead(
                NotUnderstood.unlessKnown(InstanceStatus.class, stored.text("status")),
                stored.integer("version"),
                stored.integer("rollout"),
                stored.number("epoch"),
                stored.number("revision"),
                stored.integer("visits"),
                stored.integer("keptEvents"));
    }

    static BsonDocument encode(TaskRow row) {
        Branches branches = row.branches();
        boolean isListed = row.kind() == TaskKind.WORKER || row.kind() == TaskKind.PERSON;
        return new Fields()
                .put(ID, row.id())
                .put("kind", row.kind().name())
                .put("flow", row.flow())
                .put("instanceId", row.instanceId())
                .put("createdAt", row.createdAt())
                .put(ORDER, isListed ? Fields.order(row.createdAt(), row.id()) : null)
                .put("state", encode(row.state()))
                .put("content", encode(row.content()))
                .put("branches", branches == null ? null : encode(branches))
                .bson();
    }

    static TaskRow task(Fields stored) {
        return new TaskRow(
                stored.text(ID),
                NotUnderstood.unlessKnown(TaskKind.class, stored.text("kind")),
                stored.text("flow"),
                stored.textOrNull("instanceId"),
                stored.number("createdAt"),
                state(stored.part("state")),
                content(stored.part("content")),
                stored.bson().containsKey("branches")
                        ? branches(stored.part("branches").bson())
                        : null);
    }

    static BsonDocument encode(TaskState state) {
        return new Fields()
                .put("status", state.status().name())
                .put("dueAt", state.dueAt())
                .put("token", state.token())
                .put("owner", state.owner())
                .put(FormatFence.FORMAT, state.status() == TaskStatus.LOCKED ? LEASE_FORMAT : null)
                .bson();
    }

    static TaskState state(Fields stored) {
        return new TaskState(
                NotUnderstood.unlessKnown(TaskStatus.class, stored.text("status")),
                stored.number("dueAt"),
                stored.textOrNull("token"),
                stored.textOrNull("owner"));
    }

    static BsonDocument encode(TaskContent content) {
        return new Fields()
                .put("revision", content.revision())
                .put("queue", content.queue())
                .put("step", content.step())
                .put("topic", content.topic())
                .put("assignee", content.assignee())
                .put("body", content.body())
                .bson();
    }

    private static TaskContent content(Fields stored) {
        return new TaskContent(
                stored.number("revision"),
                stored.text("queue"),
                stored.textOrNull("step"),
                stored.textOrNull("topic"),
                stored.textOrNull("assignee"),
                Skims.bodyOf(stored));
    }

    private static BsonDocument encode(Branches branches) {
        return new BsonDocument("pending", Fields.numbers(branches.pending()))
                .append("anyArrived", BsonBoolean.valueOf(branches.anyArrived()));
    }

    private static Branches branches(BsonDocument stored) {
        return new Branches(
                stored.getArray("pending").stream()
                        .map(branch -> branch.asNumber().intValue())
                        .toList(),
                stored.getBoolean("anyArrived").getValue());
    }

    static BsonDocument encode(IncidentRow row) {
        return new Fields()
                .put(ID, row.id())
                .put("flow", row.flow())
                .put("instanceId", row.instanceId())
                .put("step", row.step())
                .put("status", incidentStatus(row.resolvedAt() == null))
                .put("openedAt", row.openedAt())
                .put("resolvedAt", row.resolvedAt())
                .put(ORDER, Fields.order(row.openedAt(), row.id()))
                .put("body", row.body())
                .bson();
    }

    static String incidentStatus(boolean isOpen) {
        return isOpen ? "OPEN" : "RESOLVED";
    }

    static IncidentRow incident(Fields stored) {
        return new IncidentRow(
                stored.text(ID),
                stored.text("flow"),
                stored.text("instanceId"),
                stored.text("step"),
                stored.number("openedAt"),
                stored.numberOrNull("resolvedAt"),
                stored.text("body"));
    }

    static BsonDocument encode(OutboxRow row) {
        return new Fields()
                .put(ID, outboxId(row.stream(), row.position()))
                .put("flow", row.flow())
                .put("time", row.time())
                .put("body", row.body())
                .bson();
    }

    /** Documents compare field by field, so the outbox needs no second index. */
    static BsonDocument outboxId(String stream, long position) {
        return new Fields().put("stream", stream).put("position", position).bson();
    }

    static OutboxRow outbox(Fields stored) {
        Fields id = stored.part(ID);
        return new OutboxRow(
                id.text("stream"),
                id.number("position"),
                stored.text("flow"),
                stored.number("time"),
                Skims.bodyOf(stored));
    }

    static BsonDocument encode(Document document) {
        return new Fields()
                .put(ID, document.id())
                .put("revision", document.revision())
                .put("expiresAt", document.expiresAt())
                .put("body", document.body())
                .bson();
    }

    static Document document(Shelf shelf, Fields stored) {
        return new Document(
                shelf.key(stored.text(ID)),
                stored.number("revision"),
                stored.numberOrNull("expiresAt"),
                Skims.bodyOf(stored));
    }

    static BsonDocument encode(Fence fence) {
        return new Fields()
                .put(ID, fence.stripe())
                .put("sent", fence.sent())
                .put("waited", fence.waited())
                .bson();
    }

    static Fence fence(Fields stored) {
        return new Fence(stored.integer(ID), stored.number("sent"), stored.number("waited"));
    }
}
