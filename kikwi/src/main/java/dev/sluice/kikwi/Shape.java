package dev.sluice.kikwi;

import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.format.document.Place;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Checks the JSON types and the enumerations of a file. As in Kikwiflow, unknown fields are no error. */
final class Shape {
    private static final List<String> TEXTS = List.of(
            "id",
            "name",
            "description",
            "executor",
            "providerVariable",
            "providerBean",
            "staticValue",
            "staticKey",
            "keyPrefix",
            "keySuffix",
            "targetJoinId",
            "calledElement",
            "collectionVariable",
            "elementVariable",
            "attachedToRef",
            "errorCode");

    private Shape() {}

    static void check(Place root) {
        if (root.has("steps") && !root.has("flowNodes")) {
            root.refuse("The file is a Sluice flow already, and needs no import");
            return;
        }
        if (!root.node().isObject()) {
            String found = !root.exists() ? "empty" : root.node().isArray() ? "a list" : "plain text";
            root.refuse(
                    "The file is " + found + ". A Kikwiflow process is a JSON object with \"key\" and \"flowNodes\"");
            return;
        }
        texts(root, List.of("key", "name", "description", "defaultStartPoint"));
        if (!root.at("key").node().isContainerNode()
                && Read.text(root.at("key")).isBlank()) {
            root.at("key").refuse("The process has no \"key\"");
        }
        if (Read.isAbsent(root.at("flowNodes"))) {
            root.at("flowNodes").refuse("The process has no \"flowNodes\"");
        }
        object(root.at("flowNodes")).fields().forEach(Shape::node);
    }

    private static void node(Place node) {
        if (!node.node().isObject() || Read.isAbsent(node.at("type"))) {
            node.refuse("A node must be an object with a \"type\"");
            return;
        }
        oneOf(node.at("type"), Kind.names());
        texts(node, TEXTS);
        flags(node, "commitBefore", "commitAfter");
        oneOf(node.at("providerType"), List.of("STATIC", "VARIABLE", "BEAN", "TEMPLATE"));
        oneOf(node.at("catchType"), List.of("STANDALONE", "GROUP"));
        oneOf(node.at("matchPolicy"), List.of("ALL", "ANY"));
        oneOf(node.at("iterationMode"), List.of("PARALLEL", "SEQUENTIAL"));
        for (Place flow : list(node.at("outgoing"))) {
            texts(object(flow), List.of("name", "targetNodeId", "expectedAnswer"));
            flags(flow, "isDefault", "handlesNull");
        }
        list(node.at("boundaryEventIds")).forEach(Shape::text);
        node.at("boundaryEvents").items().stream()
                .filter(KikwiProcess::isNestedBoundary)
                .forEach(Shape::node);
        for (Place template : list(node.at("correlationTemplates"))) {
            for (Place segment : list(object(template).at("keySegments"))) {
                oneOf(object(segment).at("type"), List.of("LITERAL", "VARIABLE"));
                text(segment.at("value"));
            }
        }
        policies(object(node.at("retryPolicy")), object(node.at("schedulePolicy")));
    }

    private static void policies(Place retry, Place schedule) {
        oneOf(retry.at("strategy"), List.of("LINEAR", "EXPONENTIAL_BACKOFF"));
        texts(retry, List.of("initialInterval", "maxInterval"));
        list(retry.at("intervals")).forEach(Shape::text);
        oneOf(schedule.at("type"), List.of("RATE_DURATION", "FIXED_DATES", "CRON"));
        text(schedule.at("expression"));
        list(schedule.at("fixedDates")).forEach(Shape::text);
        for (Place number : List.of(retry.at("maxRetries"), retry.at("multiplier"), schedule.at("maxOccurrences"))) {
            expect(
                    number,
                    Math.abs(number.node().asDouble(Double.NaN)) <= Integer.MAX_VALUE
                            && !number.node().isBoolean(),
                    "a number of at most " + Integer.MAX_VALUE);
        }
    }

    private static void oneOf(Place place, List<String> choices) {
        if (!Read.isAbsent(place) && !choices.contains(Read.text(place))) {
            place.refuse("Unknown " + place.name() + " " + Wording.quote(Read.text(place)) + "; expected one of "
                    + String.join(", ", choices));
        }
    }

    private static void texts(Place owner, List<String> fields) {
        fields.forEach(field -> text(owner.at(field)));
    }

    private static void text(Place place) {
        expect(place, place.node().isValueNode(), "text");
    }

    private static void flags(Place owner, String... fields) {
        Arrays.stream(fields)
                .map(owner::at)
                .forEach(flag -> expect(flag, Set.of("true", "false").contains(Read.text(flag)), "true or false"));
    }

    private static Place object(Place place) {
        expect(place, place.node().isObject(), "an object");
        return place;
    }

    private static List<Place> list(Place place) {
        expect(place, place.node().isArray(), "a list");
        return place.items();
    }

    private static void expect(Place place, boolean holds, String expected) {
        if (!holds && !Read.isAbsent(place)) {
            place.refuse("Expected " + expected + " as " + Wording.quote(place.name()));
        }
    }
}
