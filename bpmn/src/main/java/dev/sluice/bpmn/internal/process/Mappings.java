package dev.sluice.bpmn.internal.process;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.bpmn.internal.draft.Chain;
import dev.sluice.bpmn.internal.draft.Step;
import dev.sluice.bpmn.internal.expression.Juel;
import dev.sluice.bpmn.internal.expression.Words;
import dev.sluice.bpmn.internal.xml.Element;
import dev.sluice.bpmn.internal.xml.Vocabulary;
import dev.sluice.internal.format.foreign.FeelText;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A node's input and output mappings. Inputs are variables of that node alone, so they are a scope's. Where only the
 * task itself can read them, its {@code input} is enough.
 */
final class Mappings {
    private final Context context;
    private final Element node;
    private final List<Element> inputs;
    private final List<Element> outputs;

    Mappings(Context context, Element node) {
        this.context = context;
        this.node = node;
        this.inputs = parameters(node, "engine:inputParameter", "zeebe:input");
        this.outputs = parameters(node, "engine:outputParameter", "zeebe:output");
    }

    static List<Element> parameters(Element node, String... names) {
        return Stream.of("engine:inputOutput", "zeebe:ioMapping")
                .flatMap(holder -> node.within(holder, names).stream())
                .toList();
    }

    static void addInput(Step step, ObjectNode input) {
        if (!input.isEmpty()) {
            step.fields().withObjectProperty("input").setAll(input);
        }
    }

    /** Adds the node's own steps, which are in {@code body}, to the chain, with the mappings around them. */
    void around(Chain body, Chain chain) {
        ObjectNode first = JsonNodeFactory.instance.objectNode();
        Chain opening = chain.sibling();
        for (Element input : inputs) {
            JsonNode value = valueOf(input, opening);
            if (!opening.steps().isEmpty() || reads(input, first)) {
                first.putIfAbsent(nameOf(input), first.textNode("= " + FeelText.variable(nameOf(input))));
                opening.add("input", "set").fields().putObject("set").set(nameOf(input), value);
            } else {
                first.set(nameOf(input), value);
            }
        }
        Optional<Step> only = Optional.of(body.steps())
                .filter(steps -> steps.size() == 1 && opening.steps().isEmpty())
                .map(List::getFirst);
        if (inputs.isEmpty()) {
            chain.append(body);
            addOutputs(chain, Set.of());
        } else if (only.filter(step -> step.is("task", "external")).isPresent() && !areReadElsewhere()) {
            addInput(only.get(), first);
            chain.append(body);
            addOutputs(chain, Set.of());
        } else if (only.filter(step -> step.is("scope")).isPresent() && outputs.isEmpty()) {
            only.get().fields().set("with", first);
            chain.append(body);
        } else {
            opening.append(body);
            inScope(first, opening, chain);
        }
    }

    private void inScope(ObjectNode own, Chain inside, Chain chain) {
        Set<String> names =
                own.propertyStream().map(Map.Entry::getKey).collect(Collectors.toCollection(LinkedHashSet::new));
        Optional.ofNullable(context.draft.mains().get(node))
                .filter(step -> step.is("task", "external"))
                .ifPresent(task -> names.forEach(
                        name -> task.fields().withObjectProperty("input").put(name, "= " + FeelText.variable(name))));
        Map<String, String> carried = addOutputs(inside, names);
        inside.wrap("scope").fields().set("with", own);
        chain.append(inside);
        if (!carried.isEmpty()) {
            ObjectNode step = chain.add("output", "set").fields();
            carried.forEach((name, interim) -> {
                step.withObjectProperty("set").put(name, "= " + FeelText.variable(interim));
                step.withArrayProperty("unset").add(interim);
            });
        }
    }

    /** An output that has the name of one of the scope's {@code own} variables leaves under another, which this gives. */
    private Map<String, String> addOutputs(Chain chain, Set<String> own) {
        Map<String, String> carried = new LinkedHashMap<>();
        ObjectNode set = null;
        for (Element output : outputs) {
            int before = chain.steps().size();
            JsonNode value = valueOf(output, chain);
            if (set == null || chain.steps().size() > before || reads(output, set)) {
                set = chain.add("output", "set").fields().putObject("set");
            }
            String name = nameOf(output);
            set.set(
                    own.contains(name)
                            ? carried.computeIfAbsent(name, each -> context.draft.newVariable(node, each))
                            : name,
                    value);
        }
        if (context.isZeebe && !outputs.isEmpty() && !node.is(Graph.SUB_PROCESSES)) {
            context.findings.note(
                    node, "All the variables that it ends with are kept, and not only those of its output mappings");
        }
        return carried;
    }

    private boolean areReadElsewhere() {
        return inputs.stream().anyMatch(input -> !Set.of(input).containsAll(context.readersOf(nameOf(input))));
    }

    private static boolean reads(Element parameter, ObjectNode variables) {
        boolean isPart = parameter.get("target").contains(".") && variables.has(nameOf(parameter));
        return isPart
                || parameter
                        .tree()
                        .flatMap(part -> Stream.of(part.text(), part.get("source")))
                        .filter(text -> Juel.isIn(text) || text.startsWith("="))
                        .flatMap(Words::in)
                        .anyMatch(variables::has);
    }

    static String nameOf(Element parameter) {
        return parameter.has("target") ? parameter.get("target").split("\\.", -1)[0] : parameter.get("name");
    }

    JsonNode valueOf(Element parameter, Chain chain) {
        Code code = new Code(context);
        if (parameter.vocabulary() == Vocabulary.ZEEBE) {
            List<String> path = List.of(parameter.get("target").split("\\.", -1));
            return path.size() == 1
                    ? code.value(parameter.get("source"), parameter, chain)
                    : JsonNodeFactory.instance.textNode("= context put(get or else(%s, {}), [%s], %s)"
                            .formatted(
                                    FeelText.variable(path.getFirst()),
                                    path.stream().skip(1).map(FeelText::text).collect(Collectors.joining(", ")),
                                    code.feelOf(parameter.get("source"), parameter, chain)));
        }
        Element value = parameter
                .first("engine:script", "engine:list", "engine:map")
                .filter(child -> !parameter.is("engine:list"))
                .orElse(parameter);
        if (value.is("engine:script")) {
            return code.valueOfScript(value, chain);
        }
        if (value.is("engine:list")) {
            ArrayNode list = JsonNodeFactory.instance.arrayNode();
            value.all("engine:value", "engine:script", "engine:list", "engine:map")
                    .forEach(item -> list.add(valueOf(item, chain)));
            return list;
        }
        if (value.is("engine:map")) {
            ObjectNode map = JsonNodeFactory.instance.objectNode();
            value.all("engine:entry").forEach(entry -> map.set(entry.get("key"), valueOf(entry, chain)));
            return map;
        }
        return value.text().isEmpty() ? JsonNodeFactory.instance.nullNode() : code.value(value.text(), value, chain);
    }
}
