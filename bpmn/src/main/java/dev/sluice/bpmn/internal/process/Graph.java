package dev.sluice.bpmn.internal.process;

import dev.sluice.bpmn.internal.draft.Findings;
import dev.sluice.bpmn.internal.xml.Element;
import dev.sluice.bpmn.internal.xml.Vocabulary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The nodes of a process or a sub-process, and the sequence flows between them. */
final class Graph {
    static final String[] SUB_PROCESSES = {"subProcess", "transaction", "adHocSubProcess"};
    static final String[] NODES =
            ("startEvent endEvent intermediateCatchEvent intermediateThrowEvent boundaryEvent task manualTask userTask"
                            + " serviceTask sendTask receiveTask scriptTask businessRuleTask callActivity exclusiveGateway"
                            + " inclusiveGateway parallelGateway eventBasedGateway complexGateway "
                            + String.join(" ", SUB_PROCESSES))
                    .split(" ", -1);

    final Element container;
    final List<Element> nodes;

    private final Map<String, Element> byId = new HashMap<>();
    private final Map<Element, List<Element>> outgoing = new HashMap<>();
    private final Map<Element, List<Element>> incoming = new HashMap<>();
    private final Map<Element, List<Element>> boundaries = new HashMap<>();

    Graph(Element container, Findings findings) {
        this.container = container;
        this.nodes = container.all(NODES);
        for (Element node : nodes) {
            if (byId.putIfAbsent(node.id(), node) != null) {
                findings.problem(node, "Another element has the same id");
            }
        }
        for (Element flow : container.all("sequenceFlow")) {
            Element source = byId.get(flow.reference("sourceRef"));
            Element target = byId.get(flow.reference("targetRef"));
            if (source == null || target == null) {
                findings.problem(
                        flow, "The sequence flow does not join two elements of its own process or sub-process");
            } else {
                outgoing.computeIfAbsent(source, first -> new ArrayList<>()).add(flow);
                incoming.computeIfAbsent(target, first -> new ArrayList<>()).add(flow);
            }
        }
        for (Element boundary : container.all("boundaryEvent")) {
            node(boundary.reference("attachedToRef"))
                    .filter(host ->
                            !host.name().endsWith("Event") && !host.name().endsWith("Gateway"))
                    .ifPresentOrElse(
                            host -> boundaries
                                    .computeIfAbsent(host, first -> new ArrayList<>())
                                    .add(boundary),
                            () -> findings.problem(boundary, "The boundary event is attached to no activity"));
        }
    }

    Optional<Element> node(String id) {
        return Optional.ofNullable(byId.get(id));
    }

    List<Element> outgoing(Element node) {
        return outgoing.getOrDefault(node, List.of());
    }

    List<Element> incoming(Element node) {
        return incoming.getOrDefault(node, List.of());
    }

    List<Element> boundaries(Element activity) {
        return boundaries.getOrDefault(activity, List.of());
    }

    Element source(Element flow) {
        return node(flow.reference("sourceRef")).orElseThrow();
    }

    Element target(Element flow) {
        return node(flow.reference("targetRef")).orElseThrow();
    }

    static boolean isEventSubProcess(Element node) {
        return node.is("subProcess") && node.flag("triggeredByEvent", false);
    }

    /** What kinds of event it is, such as its {@code timerEventDefinition}. */
    static List<Element> definitions(Element event) {
        Stream<Element> shared = event.all("eventDefinitionRef").stream()
                .flatMap(reference ->
                        event.root().parts().filter(each -> each.id().equals(reference.text())));
        return Stream.concat(event.parts(), shared)
                .filter(part ->
                        part.vocabulary() == Vocabulary.BPMN && part.name().endsWith("EventDefinition"))
                .toList();
    }

    /** Its first definition, which then counts as read. */
    static Optional<Element> definition(Element event) {
        Optional<Element> first = definitions(event).stream().findFirst();
        first.ifPresent(Element::markRead);
        return first;
    }

    /** Such as {@code timer}, and empty for a plain event. */
    static String kindOf(Element event) {
        return definition(event)
                .map(definition -> definition.name().replace("EventDefinition", ""))
                .orElse("");
    }
}
