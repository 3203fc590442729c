package dev.sluice.bpmn.internal.process;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.bpmn.internal.draft.Chain;
import dev.sluice.bpmn.internal.draft.FlowDraft;
import dev.sluice.bpmn.internal.xml.Element;
import java.util.List;
import java.util.Set;

/** Turns one process into a flow. */
public final class ProcessFlow {
    public static final int MOST_NODES = 2_000;
    public static final int MOST_LINKS = 5_000;

    private final Context context;
    private final FlowDraft draft;

    private ProcessFlow(Context context) {
        this.context = context;
        this.draft = context.draft;
    }

    /** Those that are to become flows. Beside an executable one, the others are only its partners' pools. */
    public static List<Element> processesIn(Element definitions) {
        List<Element> all = definitions.all("process").stream()
                .filter(ProcessFlow::hasContent)
                .toList();
        List<Element> executable = all.stream()
                .filter(process -> process.flag("isExecutable", false))
                .toList();
        return executable.isEmpty() ? all : executable;
    }

    private static boolean hasContent(Element process) {
        return process.parts().anyMatch(part -> part.is(Graph.NODES));
    }

    /** Whether it has more than a flow could. Its sub-processes count too. */
    public static boolean isTooLarge(Element process) {
        return process.tree().filter(each -> each.is(Graph.NODES)).count() > MOST_NODES
                || process.tree()
                                .filter(each -> each.is("sequenceFlow", "association")
                                        || each.name().endsWith("EventDefinition"))
                                .count()
                        > MOST_LINKS;
    }

    public static FlowDraft of(Element process, Neighbours neighbours, boolean lanesAsCandidates) {
        return new ProcessFlow(new Context(process, neighbours, lanesAsCandidates)).write();
    }

    private FlowDraft write() {
        Element process = context.process;
        Chain before = new Chain(draft, process, null);
        draft.fields().putPOJO("start", new Level(context, process, null).translate(draft.fields(), before));
        if (!before.steps().isEmpty()) {
            context.findings.problem(
                    process,
                    "The time of an event sub-process needs code, and no step runs before the flow's own catches"
                            + " begin. Start the instance with it as a variable");
        }
        if (Listeners.awaitEndOf(process)) {
            context.findings.note(
                    process,
                    "Its end listeners run before each of its end events, and not when it ends in another way");
        }
        if (context.isDrawing) {
            context.findings.note(process, "The process is not marked as executable, so no engine has run it");
        } else {
            draft.removeUnreachable()
                    .forEach(node -> context.findings.note(node, "No path leads to it, so it is left out"));
        }
        List<Element> imported = processesIn(process.root());
        process.root().all("process").stream()
                .filter(other -> imported.getFirst() == process && hasContent(other) && !imported.contains(other))
                .forEach(pool -> context.findings.note(pool, "This other process is not executable, and is left out"));
        keepDescriptions();
        new Positions(process.root()).addTo(draft);
        new Leftovers(context.findings).note(process);
        return draft;
    }

    /** What is written for people stays with its step or, if it has none, in the flow's metadata. */
    private void keepDescriptions() {
        Element process = context.process;
        if (!draft.fields().has("name")) {
            process.root().within("collaboration", "participant").stream()
                    .filter(pool -> pool.reference("processRef").equals(process.id()))
                    .findFirst()
                    .ifPresent(pool -> FlowDraft.describe(pool, draft.fields()));
        }
        keepProperties(process, draft.fields());
        draft.mains().forEach((node, step) -> {
            if (!context.laneOf(node).isEmpty()) {
                step.metadata().put("lane", context.laneOf(node));
            }
            keepProperties(node, step.fields());
        });
        Set<String> shown = Set.copyOf(draft.flow().findValuesAsText("name"));
        process.tree()
                .skip(1)
                .filter(each -> !each.id().isEmpty() && !draft.mains().containsKey(each))
                .forEach(each -> {
                    ObjectNode words = JsonNodeFactory.instance.objectNode();
                    if (each.is("textAnnotation") && !each.textOf("text").isEmpty()) {
                        words.put("description", each.textOf("text"));
                    } else if (each.is("sequenceFlow")
                            || each.name().endsWith("Event")
                            || each.name().endsWith("Gateway")) {
                        FlowDraft.describe(each, words);
                        keepProperties(each, words);
                    }
                    if (words.size() > (shown.contains(each.label()) ? 1 : 0)) {
                        draft.fields().withObject("/metadata/elements").set(each.id(), words);
                    }
                });
    }

    private static void keepProperties(Element element, ObjectNode fields) {
        for (String vocabulary : List.of("engine:", "zeebe:")) {
            element.within(vocabulary + "properties", vocabulary + "property").stream()
                    .filter(property -> !property.get("name", "value").isEmpty())
                    .forEach(property ->
                            fields.withObject("/metadata/properties").put(property.get("name"), property.get("value")));
        }
    }
}
