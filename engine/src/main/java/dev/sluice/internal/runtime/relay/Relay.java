package dev.sluice.internal.runtime.relay;

import dev.sluice.OutgoingEvent;
import dev.sluice.Sink;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.observe.Telemetry;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.state.ParkedStream;
import dev.sluice.internal.state.SinkList;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Parcel;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes one sink's parcels to it. A parcel is deleted once delivered and no cursor is stored, so a commit that becomes
 * visible late is never passed over. A node leases one share at a time, which keeps each instance's events in order.
 */
public final class Relay {
    private static final Logger LOG = LoggerFactory.getLogger(Relay.class);
    private static final int BATCH = 200;

    /** If this many streams fail one after another, the sink is more likely down than particular. */
    private static final int MOST_FAILURES_IN_A_ROW = 4;

    /** How far a run has come that is offered event by event. */
    private record Progress(int taken, @Nullable String failure) {}

    private final NodeBase node;
    private final Telemetry telemetry;
    private final String name;
    private final Sink sink;
    private final Parking parking;
    private final Refusals refusals = new Refusals();
    /** By share, where the last batch ended, so that instances late in the order get their turn under a backlog. */
    private final Map<Integer, String> passed = new HashMap<>();

    private @Nullable String failureOfRound;
    private volatile @Nullable String failure;

    public Relay(NodeBase node, Telemetry telemetry, Decider decider, String name, Sink sink) {
        this.node = node;
        this.telemetry = telemetry;
        this.name = name;
        this.sink = sink;
        this.parking = new Parking(node, decider, name);
    }

    public @Nullable String failure() {
        return failure;
    }

    /** Delivers a batch of each share that is free, and gives whether anything moved. For one thread at a time. */
    public boolean deliverSome() {
        failureOfRound = null;
        boolean any = false;
        if (hasAny(SinkList.parcels(name))) {
            for (int share = 0; share < SinkList.SHARES; share++) {
                int number = share;
                any |= hasAny(SinkList.parcels(name, share)) && leasing(share, () -> deliverShare(number));
            }
        }
        failure = failureOfRound;
        return offerParkedAgain() || any;
    }

    private boolean hasAny(DocumentKey parcels) {
        return !node.store
                .skimDocuments(parcels.shelf(), parcels.id(), null, 1, Skim.MANY)
                .isEmpty();
    }

    private boolean deliverShare(int share) {
        DocumentKey prefix = SinkList.parcels(name, share);
        List<Document> batch = nextBatch(share, prefix);
        List<Parcels> runs = Parcels.byStream(prefix, batch);
        UnitOfWork.Builder unit = UnitOfWork.builder(Parcel.SINKS, node.now());
        Set<String> stuck = deliver(unit, parking.setAsideParked(unit, runs));
        UnitOfWork done = unit.build();
        boolean moved = !done.guards().isEmpty();
        // If the lease ran out and another node delivered some of them too, the rest are delivered once more.
        if (!runs.isEmpty() && (!moved || node.commitOnce(done)) && Batch.isFull(batch, BATCH)) {
            Parcels last = runs.getLast();
            passed.put(
                    share,
                    stuck.contains(last.stream())
                            ? last.pastEnd(prefix)
                            : batch.getLast().id());
        }
        return moved;
    }

    /** Offers the runs together, and by themselves if that fails. Gives the streams of which some is left. */
    private Set<String> deliver(UnitOfWork.Builder unit, List<Parcels> runs) {
        long takenBefore = refusals.taken();
        List<Parcels> unsuspected =
                runs.stream().filter(run -> !refusals.suspects(run.stream())).toList();
        List<OutgoingEvent> events =
                unsuspected.stream().flatMap(run -> run.events().stream()).toList();
        // Those tried longest ago come first, so that a few that always fail cannot use up every round.
        List<Parcels> singly = new ArrayList<>(runs.stream()
                .filter(run -> refusals.suspects(run.stream()))
                .sorted(Comparator.comparingLong(run -> refusals.lastTry(run.stream())))
                .toList());
        if (events.size() > 1 && offer(events) == null) {
            unsuspected.forEach(run -> run.documents().forEach(unit::consume));
            unit.count(name, -events.size());
        } else {
            singly.addAll(0, unsuspected);
        }
        Set<String> stuck = new HashSet<>();
        int failuresInARow = 0;
        for (Parcels run : singly) {
            long takenSoFar = refusals.taken();
            if (failuresInARow == MOST_FAILURES_IN_A_ROW || !deliverSingly(unit, run, takenBefore)) {
                stuck.add(run.stream());
            }
            boolean isNoSign = refusals.taken() == takenSoFar && stuck.contains(run.stream());
            failuresInARow = isNoSign ? Math.min(failuresInARow + 1, MOST_FAILURES_IN_A_ROW) : 0;
        }
        return stuck;
    }

    /** Gives whether all of the run is now delivered or parked. */
    private boolean deliverSingly(UnitOfWork.Builder unit, Parcels run, long takenBefore) {
        List<OutgoingEvent> events = run.events();
        Progress progress = offerSingly(events);
        if (progress.failure() != null) {
            OutgoingEvent refused = events.get(progress.taken());
            if (refusals.noteFailure(run.stream(), refused.id(), takenBefore)
                    && node.format.known().allows(StoreFormat.V0_2)) {
                LOG.warn(
                        "The sink {} refuses the event {}, which is parked: {}",
                        name,
                        refused.id(),
                        progress.failure());
                parking.park(unit, run, progress.taken(), progress.failure());
                refusals.forget(run.stream());
                return true;
            }
            failureOfRound = progress.failure();
        } else {
            refusals.forget(run.stream());
        }
        run.removeFirst(unit, progress.taken());
        unit.count(name, -progress.taken());
        return progress.failure() == null;
    }

    private boolean offerParkedAgain() {
        boolean any = false;
        int failuresInARow = 0;
        for (Document document : parking.due()) {
            ParkedStream parked = ParkedStream.of(document);
            long takenBefore = refusals.taken();
            any |= leasing(SinkList.shareOf(parked.stream()), () -> {
                if (!node.store.findDocument(document.key()).equals(Optional.of(document))) {
                    return false;
                }
                Parcels first = parking.firstParcelsOf(parked);
                Progress progress = offerSingly(first.events());
                UnitOfWork.Builder unit = UnitOfWork.builder(Parcel.SINKS, node.now());
                parking.remove(unit, document, first, progress.taken(), progress.failure());
                return node.commitOnce(unit.build());
            });
            failuresInARow = refusals.taken() == takenBefore ? failuresInARow + 1 : 0;
            if (failuresInARow == MOST_FAILURES_IN_A_ROW) {
                break;
            }
        }
        return any;
    }

    /** Does the work unless another node has the share. */
    private boolean leasing(int share, BooleanSupplier work) {
        DocumentKey key = Shelf.SINK_LEASES.key(SinkList.parcels(name, share).id() + "lease");
        long lease = take(key);
        if (lease == Document.ABSENT) {
            return false;
        }
        boolean result = work.getAsBoolean();
        node.commitOnce(UnitOfWork.builder(Parcel.SINKS, node.now())
                .putNext(key, lease, null, "")
                .build());
        return result;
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
        // All that a stream had before this place has been dealt with, so going on from it skips none of its events.
        String after = passed.remove(share);
        List<Document> found = node.store.scanDocuments(parcels.shelf(), parcels.id(), after, BATCH);
        return found.isEmpty() && after != null
                ? node.store.scanDocuments(parcels.shelf(), parcels.id(), null, BATCH)
                : found;
    }

    private Progress offerSingly(List<OutgoingEvent> events) {
        for (int taken = 0; taken < events.size(); taken++) {
            String refusal = offer(List.of(events.get(taken)));
            if (refusal != null) {
                return new Progress(taken, refusal);
            }
        }
        return new Progress(events.size(), null);
    }

    /** Gives why the sink did not take them, or null if it did. */
    private @Nullable String offer(List<OutgoingEvent> events) {
        try {
            sink.deliver(events);
            refusals.noteTaken();
            telemetry.delivered(name, events.size(), true);
            return null;
        } catch (Exception e) {
            telemetry.delivered(name, events.size(), false);
            return Rejections.brief(e instanceof IOException && e.getMessage() != null ? e.getMessage() : e.toString());
        }
    }
}
