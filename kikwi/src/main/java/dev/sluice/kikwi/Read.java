package dev.sluice.kikwi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.foreign.FeelText;

/** Reads fields as Kikwiflow does: null counts as absent, and a number or a truth value may stand for text. */
final class Read {
    private Read() {}

    static boolean isAbsent(Place place) {
        return !place.exists() || place.node().isNull();
    }

    /** Empty if it is absent. */
    static String text(Place place) {
        return isAbsent(place) ? "" : place.node().asText();
    }

    static boolean flag(Place place) {
        return place.node().asBoolean();
    }

    /** Copies a field that is not blank. */
    static void copyText(Place from, String field, ObjectNode to) {
        if (!text(from.at(field)).isBlank()) {
            to.put(field, text(from.at(field)));
        }
    }

    /** The FEEL that reads the variable which a field names. */
    static String variable(Place field) {
        String name = text(field);
        if (name.isEmpty()) {
            field.refuse("The name of a variable is missing");
        }
        return FeelText.variable(name);
    }
}
