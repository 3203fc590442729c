package dev.sluice.internal.runtime;

import dev.sluice.OutgoingEvent;
import dev.sluice.Sink;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.ParcelBody;
import dev.sluice.internal.state.SinkList;
import dev.sluice.internal.state.StoredTrace;
import dev.sluice.internal.store.Document;
import dev.sluice.internal.store.DocumentKey;
import dev.sluice.internal.store.Parcel;
import dev.sluice.internal.store.Shelf;
import dev.sluice.internal.store.UnitOfWork;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes one sink's parcels to it. A parcel is deleted once delivered and no cursor is stored, so a commit that becomes
 * visible late is never passed over. A node leases one share at a time, which keeps each instance's events in order.
 */
public final class Relay {
    private static final int BATCH = 200;
    private static final int BATCH_CHARS = 4 << 20;

    private final Node node;
    private final String name;
    private final Sink sink;
    /** By share, where the last full batch ended, so that instances late in the order get their turn under a backlog. */
    private final Map<Integer, String> passed = new HashMap<>();

    private volatile @Nullable String failure;

    Relay(Node node, String name, Sink sink) {
        this.node = node;
        this.name = name;
        this.sink = sink;
    }

    public @Nullable String failure() {
        return failure;
    }

    /** Delivers a batch of each share that is free, and gives whether there was any. For one thread at a time. */
    public boolean deliverSome() {
        DocumentKey all = SinkList.parcels(name);
        if (node.store.scanDocuments(all.shelf(), all.id(), null, 1).isEmpty()) {
            failure = null;
            return false;
        }
        boolean any = false;
        for (int share = 0; share < SinkList.SHARES; share++) {
            any |= deliverShare(share);
        }
        return any;
    }

    private boolean deliverShare(int share) {
        DocumentKey parcels = SinkList.parcels(name, share);
        if (node.store.scanDocuments(parcels.shelf(), parcels.id(), null, 1).isEmpty()) {
            return false;
        }
        DocumentKey leaseKey = Shelf.SINK_LEASES.key(parcels.id() + "lease");
        long lease = take(leaseKey);
        if (lease == Document.ABSENT) {
            return false;
        }
        List<Document> batch = nextBatch(share, parcels);
        List<OutgoingEvent> events = batch.stream().flatMap(Relay::eventsOf).toList();
        boolean delivered = !events.isEmpty() && offer(events);
        if (delivered) {
            UnitOfWork.Builder unit =
                    UnitOfWork.builder(Parcel.SINKS, node.now()).count(name, -events.size());
            batch.forEach(unit::consume);
            // If the lease ran out and another node delivered some of them too, the rest are delivered once more.
            if (node.commitOnce(unit.build()) && batch.size() == BATCH) {
                passed.put(share, batch.getLast().id());
            }
        }
        node.commitOnce(UnitOfWork.builder(Parcel.SINKS, node.now())
                .putNext(leaseKey, lease, null, "")
                .build());
        return delivered;
    }

    /** Gives the lease's revision, or none if another node has it. */
    private long take(DocumentKey key) {
        Optional<Document> last = node.store.findDocument(key);
        if (last.filter(held -> held.expiresAt() != null
                        && held.expiresAt() > node.now()
                        && !held.body().equals(node.ids.node()))
                .isPresent()) {
            return Document.ABSENT;
        }
        long seen = last.map(Document::revision).orElse(Document.ABSENT);
        UnitOfWork unit = UnitOfWork.builder(Parcel.SINKS, node.now())
                .putNext(key, seen, node.now() + node.settings.lease.toMillis(), node.ids.node())
                .build();
        return node.commitOnce(unit) ? seen + 1 : Document.ABSENT;
    }

    private List<Document> nextBatch(int share, DocumentKey parcels) {
        // All that an instance had before this place has been delivered, so going on from it skips none of its events.
        String after = passed.remove(share);
        List<Document> found = node.store.scanDocuments(parcels.shelf(), parcels.id(), after, BATCH);
        if (found.isEmpty() && after != null) {
            found = node.store.scanDocuments(parcels.shelf(), parcels.id(), null, BATCH);
        }
        int count = 0;
        for (long chars = 0; count < found.size() && chars < BATCH_CHARS; count++) {
            chars += found.get(count).body().length();
        }
        return found.subList(0, count);
    }

    private boolean offer(List<OutgoingEvent> events) {
        try {
            sink.deliver(events);
            failure = null;
        } catch (Exception e) {
            failure = e instanceof IOException && e.getMessage() != null ? e.getMessage() : e.toString();
        }
        node.telemetry.delivered(name, events.size(), failure == null);
        return failure == null;
    }

    private static Stream<OutgoingEvent> eventsOf(Document parcel) {
        ParcelBody body = ParcelBody.of(parcel);
        return body.items().stream()
                .map(item -> new OutgoingEvent(
                        item.id() != null
                                ? item.id()
                                : Names.eventId(body.stem(), Parcel.positionOf(parcel), item.index()),
                        item.type(),
                        Instant.ofEpochMilli(body.time()),
                        body.flow(),
                        body.instanceId(),
                        item.step(),
                        item.key(),
                        item.data(),
                        StoredTrace.parentOf(body.trace()),
                        StoredTrace.stateOf(body.trace())));
    }
}
