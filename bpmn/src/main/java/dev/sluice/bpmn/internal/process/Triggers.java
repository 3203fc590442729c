package dev.sluice.bpmn.internal.process;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.bpmn.internal.draft.Step;
import dev.sluice.bpmn.internal.draft.Way;
import dev.sluice.bpmn.internal.expression.Juel;
import dev.sluice.bpmn.internal.xml.Element;
import java.util.Optional;
import java.util.regex.Matcher;

/** The start events of a process. */
record Triggers(Context context) {
    /** The event that stands for asking the engine to evaluate its conditional starts. */
    private static final String CONDITIONS = "conditions";

    /** {@code first} is where the event leads, and {@code isMain} whether the flow's own start is there too. */
    void add(Element event, Way first, boolean isMain) {
        for (Element definition : Graph.definitions(event)) {
            definition.markRead();
            ObjectNode trigger = JsonNodeFactory.instance.objectNode();
            Catches.name(event, trigger);
            Optional<Way> start = switch (definition.name()) {
                case "messageEventDefinition", "signalEventDefinition" -> {
                    trigger.put("event", new Events(context).nameOf(definition));
                    yield Optional.of(first);
                }
                case "conditionalEventDefinition" -> {
                    trigger.put("event", CONDITIONS).put("when", new Catches(context).conditionOf(definition));
                    context.findings.note(
                            event,
                            "To have the condition evaluated, send the event \"" + CONDITIONS
                                    + "\" with the variables as its data");
                    yield Optional.of(first);
                }
                case "timerEventDefinition" -> schedule(definition, trigger, first);
                default -> {
                    context.findings.problem(event, "No process can start with this kind of event");
                    yield Optional.empty();
                }
            };
            start.ifPresent(way -> {
                if (!isMain || way != first) {
                    trigger.putPOJO("start", way);
                }
                Catches.putUnder(
                        context.draft.idOf(event),
                        trigger,
                        context.draft.fields().withObjectProperty("triggers"));
            });
        }
    }

    private Optional<Way> schedule(Element definition, ObjectNode trigger, Way first) {
        Element time = Timers.timeOf(definition).orElse(null);
        if (time == null) {
            context.findings.problem(definition, "The timer has no time");
            return Optional.empty();
        }
        String text = time.text();
        Matcher cycle = Timers.CYCLE.matcher(text);
        Optional<Quartz> quartz = Quartz.parse(text, !context.isZeebe);
        boolean isConstant = !Juel.isIn(text) && !text.startsWith("=");
        if (isConstant && time.is("timeDate")) {
            trigger.put("at", text);
        } else if (isConstant && cycle.matches() && cycle.group("times").isEmpty() && cycle.group("end") == null) {
            Optional.ofNullable(cycle.group("start")).ifPresent(start -> trigger.put("at", start));
            trigger.put("every", cycle.group("every"));
        } else if (isConstant && quartz.isPresent()) {
            return Optional.of(ofQuartz(quartz.get(), time, trigger, first));
        } else {
            context.findings.note(
                    time,
                    "A trigger is constant, and fires once at a date or for ever, so " + text
                            + " is left out. Nothing starts the flow by itself until you give it one");
            return Optional.empty();
        }
        return Optional.of(first);
    }

    private Way ofQuartz(Quartz quartz, Element time, ObjectNode trigger, Way first) {
        trigger.put(quartz.field(), quartz.value()).put("missed", "last");
        context.findings.note(
                time, "The schedule goes by UTC, and not by the server's zone, until you set the flow's \"timeZone\"");
        if (!quartz.isExact()) {
            context.findings.note(
                    time, "The seconds of " + time.text() + " are not kept: it has become " + quartz.value());
        }
        if (quartz.years().isEmpty()) {
            return first;
        }
        Element event = time.parent().parent();
        context.findings.note(
                time, "A schedule has no years. In other years than " + quartz.years() + ", its instances end at once");
        Step check = context.draft.helper(event, "year", "choice", null);
        check.fields()
                .putArray("cases")
                .addObject()
                .put("when", "= today().year in (" + quartz.years() + ")")
                .putPOJO("next", first);
        return Way.to(check.lead("default", Way.to(context.draft.helper(event, "other-year", "end", null))));
    }
}
