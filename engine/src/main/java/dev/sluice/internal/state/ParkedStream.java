package dev.sluice.internal.state;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;

/**
 * An instance's events, or a flow's own, that wait behind one that a sink refuses. Its document expires when they are to
 * be offered again.
 *
 * @param events how many there are, the refused one included
 */
public record ParkedStream(String sink, String stream, String failure, long parkedAt, int tries, long events) {
    public static ParkedStream of(Document document) {
        return Json.read(document.body(), ParkedStream.class);
    }

    /** Under it, one document for each stream, named by its digest. */
    public static DocumentKey all(String sink) {
        return Shelf.PARKED.key(Names.digest(sink) + "/streams/");
    }

    public static DocumentKey key(String sink, String stream) {
        return Names.within(all(sink), Names.digest(stream));
    }

    /** Among the counters of {@link Parcel#SINKS}. */
    public static String counter(String sink) {
        return "\u0001parked/" + sink;
    }

    /** Under it, its parcels in order. */
    public DocumentKey parcels() {
        return Shelf.PARKED.key(Names.digest(sink) + "/parcels/" + Names.digest(stream) + "/");
    }

    public ParkedStream plus(long moreEvents) {
        return new ParkedStream(sink, stream, failure, parkedAt, tries, events + moreEvents);
    }

    public ParkedStream refusedAgain(String newFailure) {
        return new ParkedStream(sink, stream, newFailure, parkedAt, tries + 1, events);
    }
}
