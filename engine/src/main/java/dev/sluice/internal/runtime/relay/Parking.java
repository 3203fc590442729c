package dev.sluice.internal.runtime.relay;

import dev.sluice.ParkedEvent;
import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.lookup.Scans;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.ParkedStream;
import dev.sluice.internal.state.SinkList;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Parcel;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One sink's parked events. A stream is parked whole, and what it commits later joins it, so its order is kept. Every
 * change guards the stream's document.
 */
public final class Parking {
    private static final int BATCH = 200;
    private static final Duration FIRST_PAUSE = Duration.ofMinutes(1);
    private static final Duration LONGEST_PAUSE = Duration.ofHours(1);

    private final NodeBase node;
    private final Decider decider;
    private final String sink;

    public Parking(NodeBase node, Decider decider, String sink) {
        this.node = node;
        this.decider = decider;
        this.sink = sink;
    }

    /** The first event of the stream that this document stands for, unless there has just ceased to be one. */
    public Optional<ParkedEvent> show(Document document) {
        ParkedStream parked = ParkedStream.of(document);
        return parcelsOf(parked, 1).events().stream()
                .findFirst()
                .map(event -> new ParkedEvent(
                        Names.digest(parked.stream()) + Names.digest(event.id()),
                        event.id(),
                        event.type(),
                        event.flow(),
                        event.instanceId(),
                        parked.failure(),
                        Instant.ofEpochMilli(parked.parkedAt()),
                        Instant.ofEpochMilli(Objects.requireNonNull(document.expiresAt())),
                        parked.events() - 1));
    }

    /** Makes every stream due, and gives their number. */
    public long replay() {
        long streams = 0;
        for (Iterator<Document> all = streams().iterator(); all.hasNext(); ) {
            streams += change(
                            all.next().key(),
                            (unit, document) -> save(unit, document, ParkedStream.of(document), node.now()))
                    ? 1
                    : 0;
        }
        return streams;
    }

    public void discard(String id) {
        Supplier<SluiceException> unknown = () -> Rejections.notFound("The sink " + Rejections.quote(sink)
                + " has no parked event " + Rejections.quote(id) + "; it may have been delivered");
        if (!id.matches("[0-9a-f]{64}")
                || !change(Names.within(ParkedStream.all(sink), id.substring(0, 32)), (unit, document) -> {
                    Parcels first = parcelsOf(ParkedStream.of(document), 1);
                    if (!id.endsWith(Names.digest(first.events().getFirst().id()))) {
                        throw unknown.get();
                    }
                    remove(unit, document, first, 1, null);
                })) {
            throw unknown.get();
        }
    }

    /** Drops all, for a sink that is being removed. */
    public void clear() {
        streams()
                .forEach(stream -> change(stream.key(), (unit, document) -> {
                    ParkedStream parked = ParkedStream.of(document);
                    unit.consume(document)
                            .deleteAll(parked.parcels())
                            .count(ParkedStream.counter(sink), -parked.events());
                }));
    }

    /** Parks what is left of a run of which the sink has taken the first so many events. */
    void park(UnitOfWork.Builder unit, Parcels run, int taken, String failure) {
        long left = run.events().size() - (long) taken;
        ParkedStream parked = new ParkedStream(sink, run.stream(), failure, node.now(), 0, left);
        move(unit, run, taken, parked);
        DocumentKey key = ParkedStream.key(sink, run.stream());
        // Its revisions begin at the time, so that none is mistaken for one of an earlier parking.
        unit.guard(new Guard.DocumentRevision(key, Document.ABSENT))
                .put(new Document(key, Math.max(1, node.now()), nextTry(parked), Json.write(parked)));
    }

    /** Has the runs of parked streams join them, and gives the others. */
    List<Parcels> setAsideParked(UnitOfWork.Builder unit, List<Parcels> runs) {
        Map<String, Document> parked = new HashMap<>();
        node.store
                .skimDocuments(
                        Shelf.PARKED,
                        runs.stream()
                                .map(run -> ParkedStream.key(sink, run.stream()).id())
                                .toList(),
                        Skim.WHOLE)
                .forEach(document -> parked.put(ParkedStream.of(document).stream(), document));
        List<Parcels> free = new ArrayList<>();
        for (Parcels run : runs) {
            Document document = parked.get(run.stream());
            if (document == null) {
                free.add(run);
            } else {
                ParkedStream longer =
                        ParkedStream.of(document).plus(run.events().size());
                move(unit, run, 0, longer);
                save(unit, document, longer, Objects.requireNonNull(document.expiresAt()));
            }
        }
        return free;
    }

    /** Some of the streams that are to be offered again now. */
    List<Document> due() {
        long now = node.now();
        String own = ParkedStream.all(sink).id();
        List<Document> ofAllSinks = node.store.findExpiredDocuments(Shelf.PARKED, now, BATCH);
        List<Document> due = ofAllSinks.stream()
                .filter(document -> document.id().startsWith(own))
                .toList();
        // A sink that no node runs may fill every batch.
        return due.isEmpty() && Batch.isFull(ofAllSinks, BATCH)
                ? streams()
                        .filter(stream -> Objects.requireNonNull(stream.expiresAt()) <= now)
                        .limit(BATCH)
                        .toList()
                : due;
    }

    Parcels firstParcelsOf(ParkedStream parked) {
        return parcelsOf(parked, BATCH);
    }

    /** Takes the first events off a stream. The rest is due at once, unless the sink has failed on it. */
    void remove(UnitOfWork.Builder unit, Document document, Parcels first, int events, @Nullable String failure) {
        ParkedStream rest = ParkedStream.of(document).plus(-events);
        first.removeFirst(unit, events);
        unit.count(ParkedStream.counter(sink), -events);
        if (rest.events() == 0) {
            unit.consume(document);
        } else if (failure == null) {
            save(unit, document, rest, node.now());
        } else {
            ParkedStream refused = rest.refusedAgain(failure);
            save(unit, document, refused, nextTry(refused));
        }
    }

    private void move(UnitOfWork.Builder unit, Parcels run, int taken, ParkedStream to) {
        int events = run.events().size();
        run.documents().forEach(unit::consume);
        for (Document parcel : run.after(taken)) {
            String place = parcel.id().substring(parcel.id().lastIndexOf(SinkList.SEPARATOR) + 1);
            unit.put(new Document(Names.within(to.parcels(), place), 1, null, parcel.body()));
        }
        unit.count(sink, -events).count(ParkedStream.counter(sink), (long) events - taken);
    }

    private long nextTry(ParkedStream parked) {
        return node.now() + Math.min(FIRST_PAUSE.toMillis() << Math.min(parked.tries(), 16), LONGEST_PAUSE.toMillis());
    }

    private Stream<Document> streams() {
        return Scans.all(node.store, ParkedStream.all(sink));
    }

    private Parcels parcelsOf(ParkedStream parked, int limit) {
        return new Parcels(
                parked.stream(),
                node.store.scanDocuments(Shelf.PARKED, parked.parcels().id(), null, limit));
    }

    /** Gives false if the stream is no longer parked. */
    private boolean change(DocumentKey key, BiConsumer<UnitOfWork.Builder, Document> write) {
        return decider.decide(Request.ofEngine(), facts -> {
            Optional<Document> document = facts.get(new Read.One(key));
            if (document.isEmpty()) {
                return new Decision.Answer<>(false);
            }
            UnitOfWork.Builder unit = UnitOfWork.builder(Parcel.SINKS, facts.now());
            write.accept(unit, document.get());
            return new Decision.Commit<>(unit.build(), true);
        });
    }

    private static void save(UnitOfWork.Builder unit, Document document, ParkedStream parked, long nextTry) {
        unit.putNext(document.key(), document.revision(), nextTry, Json.write(parked));
    }
}
