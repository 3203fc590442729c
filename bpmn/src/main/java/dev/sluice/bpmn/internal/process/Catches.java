package dev.sluice.bpmn.internal.process;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.bpmn.internal.draft.Chain;
import dev.sluice.bpmn.internal.draft.Step;
import dev.sluice.bpmn.internal.draft.Way;
import dev.sluice.bpmn.internal.expression.Juel;
import dev.sluice.bpmn.internal.xml.Element;
import dev.sluice.internal.format.foreign.FeelText;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Boundary events, the starts of event sub-processes and the events after a gateway, as catches. */
record Catches(Context context) {
    private static final int MOST_ESCALATIONS = 20;
    private static final Pattern JAVA_CLASS = Pattern.compile("([a-z]\\w*\\.)+[A-Z]\\w*");

    /** Whether a step of its type can have the event as a catch. */
    static boolean fits(Element event, Step step) {
        return switch (Graph.kindOf(event)) {
            case "compensate" -> true;
            case "error" -> step.is("task", "external", "call", "scope");
            // What a task is completed with must still reach the condition, and so that is a scope's.
            case "conditional" -> step.is("scope");
            case "escalation", "cancel" -> step.is("call", "scope");
            default -> step.is("task", "external", "call", "scope", "receive");
        };
    }

    /**
     * Gives {@code holder} a catch for each of the event's definitions.
     *
     * @param guarded the activity or process whose errors it takes
     * @param before gets the steps that compute its times
     * @param after makes an empty chain where the catch leads
     */
    record Target(ObjectNode holder, Element guarded, Chain before, Supplier<Chain> after) {}

    void add(Element event, Target target, Way next) {
        boolean interrupts = event.flag("cancelActivity", true) && event.flag("isInterrupting", true);
        List<Element> definitions = event.is("receiveTask") ? List.of(event) : Graph.definitions(event);
        if (definitions.isEmpty()) {
            context.findings.problem(event, "The event does not say what it waits for");
            put(event, target, JsonNodeFactory.instance.objectNode(), interrupts, next);
        }
        for (Element definition : definitions) {
            definition.markRead();
            ObjectNode cause = JsonNodeFactory.instance.objectNode();
            switch (definition.name()) {
                case "timerEventDefinition" ->
                    put(
                            event,
                            target,
                            new Timers(context).fieldsOf(definition, !interrupts, target.before()),
                            interrupts,
                            next);
                case "messageEventDefinition", "signalEventDefinition", "receiveTask" ->
                    put(event, target, new Events(context).waitFor(definition), interrupts, next);
                case "conditionalEventDefinition" -> {
                    put(event, target, cause.put("when", conditionOf(definition)), interrupts, next);
                    if (Stream.iterate(event, each -> each != context.process, Element::parent)
                            .anyMatch(Compensation::isHandler)) {
                        context.findings.problem(
                                event,
                                "Camunda does not always evaluate conditions inside a compensation handler. Here they"
                                        + " are: check that this is right");
                    }
                    if (!interrupts) {
                        context.findings.problem(
                                event,
                                "Camunda takes this event again for each variable that is set while its condition"
                                        + " holds. Here it is taken only as that turns true");
                    }
                }
                case "errorEventDefinition" -> addError(event, definition, target, next);
                case "escalationEventDefinition" -> addEscalations(event, definition, target, interrupts, next);
                case "cancelEventDefinition" -> {
                    Chain undoing = target.after().get();
                    new Compensation(context).addCancel(target.guarded(), undoing);
                    put(event, target, cause.put("error", Events.CANCELLED), true, undoing.leadTo(next));
                }
                default -> context.findings.problem(event, "This kind of event cannot be caught here");
            }
        }
    }

    String conditionOf(Element definition) {
        Chain code = new Chain(context.draft, definition.parent(), null);
        Element written = definition.first("condition").orElse(definition);
        String condition = new Code(context).condition(written, code);
        if (!code.steps().isEmpty()) {
            context.findings.problem(
                    definition,
                    "A condition that is waited for cannot run code. Have a step put its answer into a variable");
            return "";
        }
        return Juel.isIn(written.text()) ? Juel.awaitedCondition(written.text()).orElse(condition) : condition;
    }

    private void addError(Element event, Element definition, Target target, Way next) {
        String code = Events.errorOf(definition).isEmpty() ? "*" : Events.errorOf(definition);
        if (JAVA_CLASS.matcher(code).matches()) {
            context.findings.note(
                    event,
                    "An exception is not caught by its class. Have the handler throw a BusinessError with the code "
                            + code);
        }
        if (siblings(event)
                .takeWhile(other -> other != event)
                .anyMatch(other -> Graph.kindOf(other).equals("error")
                        && Graph.definition(other)
                                .map(Events::errorOf)
                                .orElseThrow()
                                .equals(Events.errorOf(definition)))) {
            context.findings.note(event, "An earlier event takes the same error, so this one is left out");
            return;
        }
        if (event.is("startEvent") && event.parent().tree().anyMatch(each -> each.is("callActivity"))) {
            String difference =
                    "Camunda starts this sub-process anew for an error of a process that it calls. Here that goes to"
                            + " the catches around it";
            if (code.equals("*")) {
                context.findings.problem(event, difference + ": check that this is right");
            } else {
                context.findings.note(event, difference);
            }
        }
        ObjectNode cause = JsonNodeFactory.instance.objectNode().put("error", code);
        Chain after = target.after().get();
        ObjectNode set = cause.objectNode();
        String caught = context.draft.newVariable(event, "error");
        for (String part : List.of("Code", "Message")) {
            String variable = definition.get("engine:error" + part + "Variable");
            if (!variable.isEmpty()) {
                set.put(variable, "= " + FeelText.variable(caught) + "." + part.toLowerCase(Locale.ROOT));
            }
        }
        if (!set.isEmpty()) {
            cause.put("result", caught);
            after.add("error", "set")
                    .fields()
                    .<ObjectNode>set("set", set)
                    .putArray("unset")
                    .add(caught);
        }
        put(event, target, cause, true, after.leadTo(next));
    }

    private void addEscalations(Element event, Element definition, Target target, boolean interrupts, Way next) {
        Set<String> codes = new TreeSet<>(Set.of(Events.escalationOf(definition)));
        if (codes.remove("")) {
            collectEscalations(target.guarded(), event, codes, new HashSet<>());
            siblings(event)
                    .filter(other -> other != event && Graph.kindOf(other).equals("escalation"))
                    .forEach(other -> codes.remove(
                            Events.escalationOf(Graph.definition(other).orElseThrow())));
        }
        if (codes.size() > MOST_ESCALATIONS) {
            context.findings.problem(
                    event, "It takes more than " + MOST_ESCALATIONS + " escalations, each of which would need a catch");
            codes.clear();
        }
        String variable = definition.get("engine:escalationCodeVariable");
        for (String code : codes.isEmpty() ? Set.of("") : codes) {
            Chain after = target.after().get();
            if (!variable.isEmpty()) {
                after.add("code", "set").fields().putObject("set").put(variable, FeelText.literal(code));
            }
            put(
                    event,
                    target,
                    JsonNodeFactory.instance.objectNode().put("error", Events.raisedAs(code)),
                    interrupts,
                    after.leadTo(next));
        }
    }

    /** A catch names its code, so one for any escalation becomes one for each that can be thrown. */
    private void collectEscalations(Element within, Element event, Set<String> codes, Set<Element> seen) {
        for (Element each : seen.add(within) ? within.tree().toList() : List.<Element>of()) {
            if (each.is("escalationEventDefinition") && each.parent().is("endEvent", "intermediateThrowEvent")) {
                codes.add(Events.escalationOf(each));
            } else if (each.is("callActivity")) {
                context.neighbours
                        .process(Calls.calledBy(each))
                        .ifPresentOrElse(
                                called -> collectEscalations(called, event, codes, seen),
                                () -> context.findings.problem(
                                        event,
                                        "It takes any escalation, and those of " + Calls.calledBy(each)
                                                + " are not known. Import the two together"));
            }
        }
    }

    /** The events that guard the same thing in the same way, in the file's order. */
    private static Stream<Element> siblings(Element event) {
        return event.is("boundaryEvent")
                ? event.parent()
                        .parts()
                        .filter(other -> other.is("boundaryEvent")
                                && other.get("attachedToRef").equals(event.get("attachedToRef")))
                : event.parent()
                        .parent()
                        .parts()
                        .filter(Graph::isEventSubProcess)
                        .flatMap(other -> other.all("startEvent").stream());
    }

    private void put(Element event, Target target, ObjectNode cause, boolean interrupts, Way next) {
        ObjectNode fields = cause.objectNode();
        name(event, fields);
        fields.setAll(cause);
        if (!interrupts) {
            fields.put("interrupt", false);
        }
        putUnder(
                context.draft.idOf(event),
                fields.putPOJO("next", next),
                target.holder().withObjectProperty("catch"));
    }

    /** Gives a catch, a trigger or a case the name of its element. */
    static void name(Element element, ObjectNode fields) {
        if (!element.label().isEmpty()) {
            fields.put("name", element.label());
        }
    }

    /** An event with several causes has its id numbered from the second on. */
    static void putUnder(String id, ObjectNode fields, ObjectNode all) {
        all.set(all.has(id) ? id + "_" + (all.size() + 1) : id, fields);
    }
}
