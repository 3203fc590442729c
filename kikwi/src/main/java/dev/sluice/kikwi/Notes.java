package dev.sluice.kikwi;

import dev.sluice.internal.format.foreign.ForeignNames;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What the importer has to say. Each thing is said once, with the nodes that it concerns. */
final class Notes {
    private static final int MAX_NODES_NAMED = 10;

    private final Map<String, Set<String>> nodesByNote = new LinkedHashMap<>();

    void add(String note) {
        nodesByNote.putIfAbsent(note, new LinkedHashSet<>());
    }

    void add(Node node, String note) {
        nodesByNote.computeIfAbsent(note, first -> new LinkedHashSet<>()).add(ForeignNames.id(node.id()));
    }

    List<String> list() {
        return nodesByNote.entrySet().stream()
                .map(note -> prefix(note.getValue()) + note.getKey())
                .toList();
    }

    private static String prefix(Set<String> nodes) {
        String more = nodes.size() > MAX_NODES_NAMED ? " and " + (nodes.size() - MAX_NODES_NAMED) + " more" : "";
        return nodes.isEmpty()
                ? ""
                : nodes.stream().limit(MAX_NODES_NAMED).collect(Collectors.joining(", ", "", more + ": "));
    }
}
