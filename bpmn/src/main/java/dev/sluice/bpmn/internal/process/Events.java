package dev.sluice.bpmn.internal.process;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.bpmn.internal.draft.Chain;
import dev.sluice.bpmn.internal.draft.Step;
import dev.sluice.bpmn.internal.expression.Juel;
import dev.sluice.bpmn.internal.xml.Element;
import java.util.Optional;
import java.util.Set;

/** Intermediate and end events, and what messages, signals, errors and escalations are called. */
record Events(Context context) {
    /** It is raised, so that no catch of {@code "*"} takes it. */
    static final String CANCELLED = "transaction-cancelled";

    /** The type of event for a message's or signal's definition, or for a receive task. */
    String nameOf(Element definition) {
        Optional<Element> named =
                context.referenced(definition, definition.is("signalEventDefinition") ? "signalRef" : "messageRef");
        String name = named.map(each -> each.get("name", "id"))
                .orElse(
                        context.isDrawing
                                ? (definition.is("receiveTask") ? definition : definition.parent()).label()
                                : "");
        if (name.isEmpty() || Juel.isIn(name) || name.startsWith("=")) {
            context.findings.problem(
                    definition,
                    name.isEmpty()
                            ? "It names no message or signal"
                            : "An event's type cannot be computed, as " + name
                                    + " is. Use a fixed type, and put what varies into its key");
            return "";
        }
        return name;
    }

    /** The fields of a wait for it. */
    ObjectNode waitFor(Element definition) {
        ObjectNode fields = JsonNodeFactory.instance.objectNode().put("event", nameOf(definition));
        Optional<Element> subscription =
                context.referenced(definition, "messageRef").flatMap(message -> message.first("zeebe:subscription"));
        subscription
                .filter(each -> each.has("correlationKey"))
                .ifPresent(each -> fields.put("key", Code.feel(each.get("correlationKey"))));
        // Only Camunda 8 keeps a message for a wait that begins later.
        return context.isZeebe ? fields : fields.put("since", "step");
    }

    /** Empty if it names none. */
    static String errorOf(Element definition) {
        String reference = definition.reference("errorRef");
        return beside(definition, reference)
                .map(error -> error.get("errorCode"))
                .orElse(reference);
    }

    /** Escalations have codes of their own, which no error's catch may take. Empty if it names none. */
    static String escalationOf(Element definition) {
        return beside(definition, definition.reference("escalationRef"))
                .map(each -> each.get("escalationCode"))
                .orElse("");
    }

    static String raisedAs(String escalation) {
        return escalation.isEmpty() ? "escalation" : "escalation:" + escalation;
    }

    private static Optional<Element> beside(Element definition, String id) {
        return definition
                .root()
                .parts()
                .filter(each -> !id.isEmpty() && each.id().equals(id))
                .findFirst();
    }

    void addCatching(Chain chain) {
        Element event = chain.element();
        Element definition = Graph.definition(event).orElse(event);
        if (Graph.kindOf(event).equals("timer")) {
            ObjectNode time = new Timers(context).fieldsOf(definition, false, chain);
            chain.addMain("timer").fields().setAll(time);
        } else if (Set.of("message", "signal").contains(Graph.kindOf(event))) {
            chain.addMain("receive").fields().setAll(waitFor(definition));
        } else if (!Graph.kindOf(event).equals("link")) {
            context.findings.problem(event, "The event does not say what it waits for");
            chain.addMain("receive");
        }
    }

    /** Adds what a throwing event does, and gives whether that is a step. */
    boolean addThrowing(Chain chain) {
        Element event = chain.element();
        Element definition = Graph.definition(event).orElse(event);
        switch (Graph.kindOf(event)) {
            case "message" -> {
                return addMessage(definition, chain);
            }
            case "signal" -> {
                JsonNode data = new Calls(context).variables(definition, "engine:in", chain);
                ObjectNode emit = chain.addMain("emit")
                        .fields()
                        .put("event", nameOf(definition))
                        .put("broadcast", true);
                if (data.isMissingNode() || data.isTextual() || !data.isEmpty()) {
                    emit.set("data", data.isMissingNode() ? emit.textNode("= variables()") : data);
                }
                context.referenced(definition, "signalRef")
                        .filter(signal -> signal.has("engine:scope"))
                        .ifPresent(signal ->
                                context.findings.note(event, "The signal reaches all instances, whatever its scope"));
            }
            case "escalation" -> chain.addMain("raise").put("error", raisedAs(escalationOf(definition)));
            case "cancel" -> chain.addMain("raise").put("error", CANCELLED);
            case "compensate" -> new Compensation(context).addThrow(definition, chain);
            default -> {
                return false;
            }
        }
        return true;
    }

    private boolean addMessage(Element definition, Chain chain) {
        if (new Services(context).add(definition, chain)) {
            return true;
        }
        if (context.isDrawing) {
            chain.addMain("emit").put("event", nameOf(definition));
        } else {
            context.findings.note(
                    definition,
                    "The message has no implementation, so it sends nothing, as before. An \"emit\" step would");
        }
        return context.isDrawing;
    }

    void finish(Element event, Step end) {
        if (Graph.kindOf(event).equals("terminate")) {
            end.fields().put("terminate", true);
        } else if (Graph.kindOf(event).equals("error")) {
            Element definition = Graph.definition(event).orElseThrow();
            String code = errorOf(definition);
            if (Juel.isIn(code) || code.startsWith("=")) {
                context.findings.problem(event, "An error's code cannot be computed, as " + code + " is");
            }
            end.put(
                    "error",
                    code.isEmpty()
                            ? context.referenced(definition, "errorRef")
                                    .orElse(event)
                                    .get("name", "id")
                            : code);
            context.referenced(definition, "errorRef")
                    .filter(error -> error.has("engine:errorMessage"))
                    .ifPresent(error -> context.findings.note(
                            event,
                            "An end has only a code, so this message is left out: "
                                    + error.get("engine:errorMessage")));
        }
    }
}
