package dev.sluice.internal.runtime.relay;

import dev.sluice.OutgoingEvent;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.ParcelBody;
import dev.sluice.internal.state.SinkList;
import dev.sluice.internal.state.StoredTrace;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Parcel;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run of one stream's stored parcels, in order. A parcel's id is its sink, share, stream, a separator and its place. */
public record Parcels(String stream, List<Document> documents) {

    private static final String PAST_SEPARATOR = "\u0003";

    /** {@code batch} was found under {@code share}. */
    static List<Parcels> byStream(DocumentKey share, List<Document> batch) {
        Map<String, List<Document>> streams = batch.stream()
                .collect(Collectors.groupingBy(
                        parcel -> parcel.id()
                                .substring(share.id().length(), parcel.id().lastIndexOf(SinkList.SEPARATOR)),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return streams.entrySet().stream()
                .map(stream -> new Parcels(stream.getKey(), stream.getValue()))
                .toList();
    }

    List<OutgoingEvent> events() {
        return documents.stream().flatMap(Parcels::eventsOf).toList();
    }

    /** An id after all that the stream can have in its share. */
    String pastEnd(DocumentKey share) {
        return share.id() + stream + PAST_SEPARATOR;
    }

    /** What is left without the first so many events. A parcel that loses some of its own is at its next revision. */
    List<Document> after(int events) {
        List<Document> rest = new ArrayList<>();
        int toDrop = events;
        for (Document parcel : documents) {
            if (toDrop == 0) {
                rest.add(parcel);
                continue;
            }
            ParcelBody body = ParcelBody.of(parcel);
            int size = body.items().size();
            if (toDrop < size) {
                rest.add(new Document(
                        parcel.key(),
                        parcel.revision() + 1,
                        null,
                        Json.write(body.with(body.items().subList(toDrop, size)))));
            }
            toDrop -= Math.min(toDrop, size);
        }
        return rest;
    }

    /** Takes the first so many events out of the store, provided that their parcels are as they were read. */
    void removeFirst(UnitOfWork.Builder unit, int events) {
        List<Document> rest = after(events);
        int emptied = documents.size() - rest.size();
        documents.subList(0, emptied).forEach(unit::consume);
        if (!rest.isEmpty()
                && rest.getFirst().revision() != documents.get(emptied).revision()) {
            unit.putNext(
                    rest.getFirst().key(),
                    documents.get(emptied).revision(),
                    null,
                    rest.getFirst().body());
        }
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
