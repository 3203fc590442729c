package dev.sluice.bpmn.internal.process;

import dev.sluice.bpmn.internal.draft.Chain;
import dev.sluice.bpmn.internal.draft.Step;
import dev.sluice.bpmn.internal.xml.Element;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compensation is undo, with all handlers at once. */
record Compensation(Context context) {
    /** The activity that an association joins to a boundary event. */
    Optional<Element> handlerOf(Element boundary, Graph graph) {
        Optional<Element> handler = context.process
                .root()
                .tree()
                .filter(each ->
                        each.is("association") && each.reference("sourceRef").equals(boundary.id()))
                .flatMap(association -> graph.node(association.reference("targetRef")).stream())
                .findFirst();
        if (handler.isEmpty()) {
            context.findings.note(boundary, "No activity is associated with it, so it undoes nothing");
        }
        return handler;
    }

    static boolean isHandler(Element node) {
        return node.flag("isForCompensation", false)
                || (Graph.isEventSubProcess(node)
                        && node.all("startEvent").stream()
                                .anyMatch(start -> Graph.kindOf(start).equals("compensate")));
    }

    /** Whether it has a throw that is for everything around it. */
    static boolean undoesItsParent(Element eventSubProcess) {
        return eventSubProcess
                .parts()
                .anyMatch(node -> !node.is("startEvent", "boundaryEvent")
                        && Graph.kindOf(node).equals("compensate"));
    }

    void addThrow(Element definition, Chain chain) {
        Step step = chain.addMain("undo");
        Element container = chain.element().parent();
        Optional<Element> of = context.referenced(definition, "activityRef");
        if (of.isEmpty() && Graph.isEventSubProcess(container) && container.parent() != context.process) {
            step.put("of", context.draft.idOf(container.parent()));
        }
        of.ifPresent(activity -> step.lead("of", context.outermostOf(activity)));
        finish(step, chain);
    }

    void addCancel(Element transaction, Chain chain) {
        finish(chain.add("undo", "undo").lead("of", context.outermostOf(transaction)), chain);
    }

    private void finish(Step step, Chain chain) {
        step.fields().put("together", true);
        if (mayRaiseToACatch(chain.element())) {
            context.findings.problem(
                    chain.element(),
                    "In Camunda, an error of a compensation handler goes to the error events around this. Here it"
                            + " opens an incident, so that no undo is skipped: check that this is right");
        }
        context.findings.note(
                chain.element(),
                "It also undoes what an interrupted sub-process had finished, and work that was cut off and may have"
                        + " taken effect");
    }

    /** Whether a program compensates, and an error event guards the place from which it is asked to. */
    private boolean mayRaiseToACatch(Element thrower) {
        Set<String> around = Stream.iterate(
                        thrower.is("boundaryEvent")
                                ? context.referenced(thrower, "attachedToRef").orElse(thrower)
                                : thrower.parent(),
                        each -> each != context.process.parent(),
                        Element::parent)
                .map(Element::id)
                .collect(Collectors.toSet());
        return context.process
                        .tree()
                        .anyMatch(each ->
                                each.flag("isForCompensation", false) && !each.is("userTask", "manualTask", "task"))
                && context.process
                        .tree()
                        .filter(each -> each.is("errorEventDefinition"))
                        .map(Element::parent)
                        .anyMatch(event -> event.is("boundaryEvent")
                                ? around.contains(event.reference("attachedToRef"))
                                : event.is("startEvent")
                                        && around.contains(
                                                event.parent().parent().id()));
    }
}
