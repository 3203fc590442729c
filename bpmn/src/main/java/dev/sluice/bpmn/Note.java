package dev.sluice.bpmn;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Something that the importer says about a model.
 *
 * @param element the id of the element that it concerns, or empty for the whole file
 * @param line in the model's file, from 1, or 0 for the whole file
 */
public record Note(String element, int line, String message) {
    @Override
    public String toString() {
        String place = Stream.of(line > 0 ? "line " + line : "", element)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(", "));
        return place.isEmpty() ? message : place + ": " + message;
    }
}
