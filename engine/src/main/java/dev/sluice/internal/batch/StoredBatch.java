package dev.sluice.internal.batch;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sluice.BatchRun;
import dev.sluice.Preview;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Counters;
import dev.sluice.internal.state.Criteria;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.Reasons;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Shelf;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The document of a batch. Each decision parses and changes a copy of its own. */
public final class StoredBatch {
    /** Under it, all batches, newest first. */
    public static final DocumentKey ALL = Shelf.BATCHES.key("batches/");

    public final String id;
    public final Criteria criteria;
    public final Order order;
    public boolean dryRun;
    public long startedAt;
    public @Nullable String startedBy;
    public long total;

    /** Just before the flow's newest instance, when it began. */
    public @Nullable Position first;

    /** The place, among its order's tables, of the one that it has come to, and where it goes on in that. */
    public int table;

    public @Nullable Position after;

    /** Until a real batch has ended, its flow's {@link #counter} has this. */
    public long done;

    public List<Preview.Detail> blocked = List.of();

    /** It changes no more instances, and is only left to clear its receipts. */
    public boolean closed;

    public boolean stopped;
    public @Nullable String stoppedBy;
    public @Nullable Long endedAt;

    @JsonCreator
    public StoredBatch(
            @JsonProperty("id") String id,
            @JsonProperty("criteria") Criteria criteria,
            @JsonProperty("order") Order order) {
        this.id = id;
        this.criteria = criteria;
        this.order = order;
    }

    public static StoredBatch of(Document document) {
        return Json.read(document.body(), StoredBatch.class);
    }

    public static DocumentKey key(String id) {
        return Names.within(ALL, Names.descending(id));
    }

    /** Under it, what the flow's batches and previews keep besides. */
    public static DocumentKey ofFlow(String flow) {
        return Shelf.BATCHES.key("flows/" + flow + "/");
    }

    public String flow() {
        return Objects.requireNonNull(criteria.flow);
    }

    /** Under it, a document for each instance that it has changed, which the same commit writes. */
    public DocumentKey receipts() {
        return Names.within(ofFlow(flow()), id + "/");
    }

    /** It is named by the instance's place, so that a sweep writes its receipts side by side. */
    public DocumentKey receipt(InstanceRow instance) {
        return Names.within(receipts(), Names.newestFirst(instance.position()));
    }

    public String counter() {
        return Counters.BATCH_DONE + id;
    }

    public boolean hasMore() {
        return !closed && table < order.tables().size();
    }

    /** {@code counted} is what its {@link #counter} has. */
    public BatchRun show(boolean isKept, long counted) {
        long changed = dryRun || endedAt != null ? done : counted;
        long dealtWith = changed + Reasons.count(blocked);
        BatchRun.State state =
                stopped ? BatchRun.State.STOPPED : endedAt == null ? BatchRun.State.RUNNING : BatchRun.State.DONE;
        return new BatchRun(
                isKept ? id : null,
                flow(),
                order.kind(),
                dryRun,
                state,
                state == BatchRun.State.DONE ? dealtWith : Math.max(total, dealtWith),
                changed,
                Reasons.count(blocked),
                blocked,
                Instant.ofEpochMilli(startedAt),
                startedBy,
                endedAt == null ? null : Instant.ofEpochMilli(endedAt),
                stoppedBy);
    }
}
