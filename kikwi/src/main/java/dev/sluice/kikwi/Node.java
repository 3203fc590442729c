package dev.sluice.kikwi;

import dev.sluice.internal.format.document.Place;
import java.util.List;

/** A node of a process. {@code id} is what references use: its key in {@code flowNodes}. */
record Node(String id, Kind kind, Place place) {
    static Node of(String id, Place place) {
        return new Node(id, Kind.valueOf(Read.text(place.at("type"))), place);
    }

    Place at(String field) {
        return place.at(field);
    }

    String text(String field) {
        return Read.text(at(field));
    }

    boolean flag(String field) {
        return Read.flag(at(field));
    }

    List<Place> outgoing() {
        return at("outgoing").items();
    }
}
