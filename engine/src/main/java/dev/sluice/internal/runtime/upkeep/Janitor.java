package dev.sluice.internal.runtime.upkeep;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.lookup.Scans;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.runtime.support.NodeSettings;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.KeptEvent;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Deletes the documents that have expired, and keeps this node listed among the running ones. */
public final class Janitor {
    private static final int BATCH = 500;
    private static final int MOST_BATCHES = 200;
    private static final String NO_FLOW = "";
    private static final List<Shelf> EXPIRING = List.of(
            Shelf.INBOX,
            Shelf.RECEIPTS,
            Shelf.UNIQUE_KEYS,
            Shelf.DRAFTS,
            Shelf.ROLLOUTS,
            Shelf.ACTIVITY,
            Shelf.BATCHES,
            Shelf.NODES,
            Shelf.COMMITTERS);

    private final NodeBase node;
    private final Catalog catalog;
    private volatile long listedUntil;

    public Janitor(NodeBase node, Catalog catalog) {
        this.node = node;
        this.catalog = catalog;
    }

    /** The handlers of all running nodes, this one included. */
    public Set<String> handlersOfRunningNodes() {
        Set<String> handlers = new HashSet<>(node.settings.handlers.keySet());
        handlers.add(NodeSettings.LOG_HANDLER);
        Scans.all(node.store, Shelf.NODES.key(""))
                .filter(listing -> Objects.requireNonNull(listing.expiresAt()) > node.now())
                .forEach(listing -> handlers.addAll(List.of(Json.read(listing.body(), String[].class))));
        return handlers;
    }

    public void stayListed() {
        long length = node.settings.lease.toMillis();
        long until = node.now() + length;
        if (listedUntil <= until - length / 3 && !node.settings.handlers.isEmpty()) {
            Document listing = new Document(
                    Shelf.NODES.key(node.ids.node()),
                    until,
                    until,
                    Json.write(new TreeSet<>(node.settings.handlers.keySet())));
            node.commitOnce(UnitOfWork.builder(NO_FLOW, node.now()).put(listing).build());
            listedUntil = until;
        }
    }

    public void unlist() {
        if (listedUntil > 0) {
            node.commitOnce(UnitOfWork.builder(NO_FLOW, node.now())
                    .delete(Shelf.NODES.key(node.ids.node()))
                    .build());
        }
    }

    public void deleteExpired() {
        for (Shelf shelf : EXPIRING) {
            int batches = 0;
            while (deleteSome(shelf) && batches < MOST_BATCHES) {
                batches++;
            }
        }
    }

    /** Gives whether there may be more. */
    private boolean deleteSome(Shelf shelf) {
        long now = node.now();
        List<Document> expired = node.store.findExpiredDocuments(shelf, now, BATCH);
        Map<String, FlowState> flows = new HashMap<>();
        UnitOfWork.Builder unit = UnitOfWork.builder(NO_FLOW, now);
        for (Document document : expired) {
            long left = shelf == Shelf.INBOX ? timeLeft(KeptEvent.of(document), flows, now) : 0;
            if (left > 0) {
                unit.putNext(
                        document.key(),
                        document.revision(),
                        now + Math.max(left, Duration.ofMinutes(10).toMillis()),
                        document.body());
            } else {
                unit.consume(document);
            }
        }
        return !expired.isEmpty() && node.commitOnce(unit.build()) && Batch.isFull(expired, BATCH);
    }

    /** Time spent stopped does not count against an event. */
    private long timeLeft(KeptEvent kept, Map<String, FlowState> flows, long now) {
        return kept.liveUntil()
                - flows.computeIfAbsent(
                                kept.flow(), flow -> catalog.refresh(flow).orElseGet(() -> FlowState.unpublished(flow)))
                        .runningTime(now);
    }
}
