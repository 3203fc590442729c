package dev.sluice.internal.state;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Parcel;
import dev.sluice.internal.store.row.Shelf;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The sinks that events are kept for, each with the types that it takes. */
public record SinkList(long generation, Map<String, List<String>> typesBySink) {
    public static final DocumentKey KEY = Names.flow(Parcel.SINKS);

    /** A sink's parcels are spread over this many shares by instance, and a node takes one share at a time. */
    public static final int SHARES = 8;

    /** Ends the stream in a parcel's id. It sorts before anything that an id can hold, which keeps a stream's parcels together. */
    public static final String SEPARATOR = "\u0002";

    public static SinkList of(Optional<Document> stored) {
        return stored.map(document -> Json.read(document.body(), SinkList.class))
                .orElse(new SinkList(Document.ABSENT, Map.of()));
    }

    public static DocumentKey parcels(String sink) {
        return Shelf.DELIVERIES.key(Names.digest(sink) + "/");
    }

    public static DocumentKey parcels(String sink, int share) {
        return Names.within(parcels(sink), share + "/");
    }

    public static int shareOf(String stream) {
        return Math.floorMod(stream.hashCode(), SHARES);
    }

    /** Whether a list of patterns takes the type: an empty list takes all, and a pattern may end in {@code *}. */
    public static boolean takes(List<String> patterns, String type) {
        return patterns.isEmpty()
                || patterns.stream()
                        .anyMatch(pattern -> pattern.endsWith("*")
                                ? type.startsWith(pattern.substring(0, pattern.length() - 1))
                                : type.equals(pattern));
    }

    /** With the sink's types changed or, if they are null, without the sink. */
    public SinkList with(String sink, @Nullable List<String> types) {
        Map<String, List<String>> changed = new TreeMap<>(typesBySink);
        changed.compute(sink, (name, before) -> types);
        return new SinkList(generation + 1, changed);
    }
}
