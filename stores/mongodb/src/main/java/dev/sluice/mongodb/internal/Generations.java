package dev.sluice.mongodb.internal;

import dev.sluice.internal.state.Partition;
import java.util.UUID;

/**
 * Copies of flows' generations, so that a transaction need not leave its shard to guard one. The first home reads the flows'
 * states themselves, and so does any transaction that finds no copy, after which it makes one.
 *
 * <p>A copy that a snapshot holds is right for that snapshot, because the transaction that changes a flow's state deletes all its
 * copies. That and the making of a copy both write the flow's <i>anchor</i>, so neither can miss the other.
 */
final class Generations {
    private Generations() {}

    static String idOf(String flow, int home) {
        return flow + "/" + Partition.tag(home);
    }

    static String flowOf(String id) {
        return id.substring(0, id.lastIndexOf('/'));
    }

    static int homeOf(String id) {
        return Partition.namedBy(id.substring(id.lastIndexOf('/') + 1));
    }

    static void copy(BulkWrite writes, String flow, long generation, int home) {
        writes.put(
                Schema.GENERATIONS,
                new Fields()
                        .put(Fields.ID, idOf(flow, home))
                        .put("revision", generation)
                        .bson());
        writeAnchor(writes, flow);
    }

    /** An unsharded store does it too, as its node may be the last to hear that it has been sharded. */
    static void dropCopies(BulkWrite writes, String flow) {
        writes.deleteAll(Schema.GENERATIONS, Conditions.idBeginsWith(flow + "/"));
        writeAnchor(writes, flow);
    }

    /** A write that changed nothing would clash with nothing. */
    private static void writeAnchor(BulkWrite writes, String flow) {
        writes.put(
                Schema.GENERATIONS,
                new Fields()
                        .put(Fields.ID, idOf(flow, Partition.FIRST))
                        .put("write", UUID.randomUUID().toString())
                        .bson());
    }
}
