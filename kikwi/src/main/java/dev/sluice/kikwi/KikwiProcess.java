package dev.sluice.kikwi;

import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.format.document.Place;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A Kikwiflow process whose shape has been checked. */
final class KikwiProcess {
    private final Place root;
    private final Notes notes;
    private final Map<String, Node> nodes = new LinkedHashMap<>();

    KikwiProcess(Place root, Notes notes) {
        this.root = root;
        this.notes = notes;
        root.at("flowNodes").fields().forEach(place -> nodes.put(place.name(), Node.of(place.name(), place)));
    }

    Place root() {
        return root;
    }

    Collection<Node> nodes() {
        return nodes.values();
    }

    Optional<Node> find(Place reference) {
        return Optional.ofNullable(nodes.get(Read.text(reference)));
    }

    /** As {@link #find}, but refuses a reference that leads nowhere. */
    Optional<Node> follow(Place reference) {
        Optional<Node> node = find(reference);
        if (node.isEmpty()) {
            reference.refuse(
                    Read.isAbsent(reference)
                            ? "\"" + reference.name() + "\" is missing"
                            : "There is no node " + Wording.quote(Read.text(reference)),
                    Read.text(reference),
                    nodes.keySet());
        }
        return node;
    }

    Optional<Node> start() {
        Place point = root.at("defaultStartPoint");
        List<Node> starts = nodes().stream()
                .filter(node -> node.kind() == Kind.DEFAULT_START_EVENT)
                .toList();
        if (find(point).isEmpty() && starts.size() == 1) {
            notes.add(
                    starts.getFirst(), "defaultStartPoint names no node, so the flow begins at its only start event.");
            return Optional.of(starts.getFirst());
        }
        return follow(point);
    }

    /** The join that a split names or, failing that, one that names the split. */
    Optional<Node> joinOf(Node split) {
        return Stream.concat(
                        find(split.at("targetJoinId")).stream(),
                        nodes().stream()
                                .filter(node -> node.text("sourceSplitId").equals(split.id())))
                .filter(node -> node.kind() == Kind.JOIN_GATEWAY)
                .findFirst();
    }

    /** The boundary events of a node that can fire, in order. */
    List<Node> boundariesOf(Node host) {
        Map<String, Node> attached = new LinkedHashMap<>();
        for (Place reference : host.at("boundaryEventIds").items()) {
            find(reference)
                    .filter(node -> host.kind().boundaries().contains(node.kind()))
                    .ifPresentOrElse(
                            node -> attached.putIfAbsent(node.id(), node),
                            () -> notes.add(
                                    host,
                                    "boundaryEventIds lists " + Wording.quote(Read.text(reference))
                                            + ", which cannot fire here. It is left out."));
        }
        for (Place nested : host.at("boundaryEvents").items()) {
            if (!isNestedBoundary(nested)
                    || !host.kind().boundaries().contains(Node.of("", nested).kind())) {
                notes.add(host, "boundaryEvents has an entry that cannot fire here. It is left out.");
                continue;
            }
            String id = Read.text(nested.at("id")).isBlank() ? "boundary-" + nested.name() : Read.text(nested.at("id"));
            if (attached.putIfAbsent(id, Node.of(id, nested)) == null) {
                notes.add(
                        host,
                        "Kikwiflow never fires what is nested in boundaryEvents. Here it is a catch, and does fire.");
            }
        }
        return List.copyOf(attached.values());
    }

    static boolean isNestedBoundary(Place place) {
        String type = Read.text(place.at("type"));
        return Kind.names().contains(type) && Kind.valueOf(type).isBoundary();
    }
}
