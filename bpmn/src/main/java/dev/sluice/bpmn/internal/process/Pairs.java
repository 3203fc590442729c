package dev.sluice.bpmn.internal.process;

import dev.sluice.bpmn.internal.xml.Element;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the gateways that split and join the same paths and no others, which become a fork that names its join. */
final class Pairs {
    private static final int MAX_NESTING = 32;

    private final Graph graph;
    private final Map<Element, Optional<Element>> joins = new HashMap<>();
    private int nesting;

    Pairs(Graph graph) {
        this.graph = graph;
    }

    Optional<Element> joinOf(Element split) {
        if (!joins.containsKey(split) && nesting < MAX_NESTING) {
            // While it is being looked into, a path that comes back to it finds no pair.
            joins.put(split, Optional.empty());
            nesting++;
            joins.put(split, find(split));
            nesting--;
        }
        return joins.getOrDefault(split, Optional.empty());
    }

    boolean isPaired(Element join) {
        return graph.nodes.stream()
                .anyMatch(node -> node.is(join.name()) && joinOf(node).equals(Optional.of(join)));
    }

    private Optional<Element> find(Element split) {
        if (!isConcurrent(split)
                || graph.outgoing(split).size() < 2
                || graph.incoming(split).size() > 1) {
            return Optional.empty();
        }
        List<Element> arrivals = graph.outgoing(split).stream()
                .flatMap(flow -> arrivalOf(flow).stream())
                .distinct()
                .toList();
        if (arrivals.size() != graph.outgoing(split).size()) {
            return Optional.empty();
        }
        Element join = graph.target(arrivals.getFirst());
        return Optional.of(join)
                .filter(found ->
                        join.is(split.name()) && Set.copyOf(arrivals).equals(Set.copyOf(graph.incoming(join))));
    }

    /** The one flow by which a branch comes to a join, if it is sure to, and nothing else enters or leaves it. */
    private Optional<Element> arrivalOf(Element first) {
        Set<Element> flows = new HashSet<>(Set.of(first));
        Set<Element> inside = new HashSet<>();
        Set<Element> arrivals = new HashSet<>();
        Deque<Element> open = new ArrayDeque<>(flows);
        while (!open.isEmpty()) {
            Element flow = open.pop();
            Element node = graph.target(flow);
            if (isConcurrent(node) && graph.incoming(node).size() > 1) {
                arrivals.add(flow);
            } else if (inside.add(node)) {
                Optional<List<Element>> onward = onward(node);
                if (onward.isEmpty()) {
                    return Optional.empty();
                }
                onward.get().stream().filter(flows::add).forEach(open::add);
            }
        }
        boolean isClosed = inside.stream().allMatch(node -> flows.containsAll(graph.incoming(node)));
        return isClosed && arrivals.size() == 1 ? arrivals.stream().findFirst() : Optional.empty();
    }

    /** The flows of which one path takes one. Empty if the path may end or multiply there. */
    private Optional<List<Element>> onward(Element node) {
        Element last = isConcurrent(node) && graph.outgoing(node).size() > 1
                ? joinOf(node).orElse(node)
                : node;
        List<Element> exits = Stream.concat(
                        Stream.of(last),
                        graph.boundaries(node).stream()
                                .filter(event -> !Graph.kindOf(event).equals("compensate")))
                .toList();
        boolean staysOne = exits.stream()
                .allMatch(exit -> exit.flag("cancelActivity", true)
                        && (graph.outgoing(exit).size() == 1
                                || (exit.is("exclusiveGateway", "eventBasedGateway")
                                        && !graph.outgoing(exit).isEmpty())));
        return staysOne
                ? Optional.of(exits.stream()
                        .flatMap(exit -> graph.outgoing(exit).stream())
                        .toList())
                : Optional.empty();
    }

    private static boolean isConcurrent(Element node) {
        return node.is("parallelGateway", "inclusiveGateway", "complexGateway");
    }
}
