package dev.sluice.bpmn.internal.process;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.bpmn.internal.draft.Chain;
import dev.sluice.bpmn.internal.draft.FlowDraft;
import dev.sluice.bpmn.internal.draft.Step;
import dev.sluice.bpmn.internal.expression.Juel;
import dev.sluice.bpmn.internal.xml.Element;
import dev.sluice.internal.format.foreign.FeelText;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Call activities. */
record Calls(Context context) {
    void add(Chain chain) {
        Element node = chain.element();
        Optional<Element> zeebe = node.first("zeebe:calledElement");
        String called = calledBy(node);
        if (node.has("engine:caseRef") || Juel.isIn(called) || called.startsWith("=")) {
            addStandIn(
                    chain,
                    called.isEmpty()
                            ? "the CMMN case " + node.get("engine:caseRef")
                            : "the process that " + called + " names");
            return;
        }
        JsonNode input = zeebe.isPresent()
                ? everything(zeebe.get().flag("propagateAllParentVariables", true), node)
                : variables(node, "engine:in", chain);
        Optional<JsonNode> businessKey = Stream.concat(
                        node.all("engine:in").stream().map(each -> each.get("businessKey")),
                        Stream.of(node.get("engine:businessKey")))
                .filter(key -> !key.isEmpty())
                .findFirst()
                .map(key -> new Code(context).value(key, node, chain));
        Step step = chain.addMain("call").put("flow", called.isEmpty() ? "" : FlowDraft.keyOf(called));
        if (!input.isMissingNode()) {
            step.fields().set("input", input);
        }
        businessKey.ifPresent(key -> step.fields().set("businessKey", key));
        addOutput(step, zeebe, chain);
        step.fields().put("propagate", true);
        if (!called.isEmpty() && context.neighbours.process(called).isEmpty()) {
            context.findings.note(
                    node, "The process " + called + " is not among the imported files. Its flow must be published too");
        }
    }

    static String calledBy(Element call) {
        return call.first("zeebe:calledElement")
                .map(each -> each.get("processId"))
                .orElse(call.get("calledElement"));
    }

    private void addOutput(Step step, Optional<Element> zeebe, Chain chain) {
        Element node = chain.element();
        Chain afterwards = chain.sibling();
        JsonNode output = zeebe.isEmpty()
                ? variables(node, "engine:out", afterwards)
                : everything(
                        zeebe.get().flag("propagateAllChildVariables", true)
                                || !Mappings.parameters(node, "zeebe:output").isEmpty(),
                        null);
        if (!afterwards.steps().isEmpty()) {
            context.findings.problem(
                    node, "An output needs code that sees the child's variables. Compute it in the child");
        }
        if (output.isObject() && output.isEmpty()) {
            return;
        }
        if (!output.isMissingNode()) {
            step.fields().set("output", output);
        }
        step.fields().put("merge", true);
    }

    /** A worker does it, since it may take long. */
    private void addStandIn(Chain chain, String what) {
        Element node = chain.element();
        Step step = chain.addMain("external");
        String topic = FlowDraft.keyOf(context.process.id()) + "." + step.id();
        String mappings = node.all("engine:in", "engine:out").stream()
                .map(each -> "\n" + each.name().replace("engine:", "") + " " + each.unreadAttributes())
                .collect(Collectors.joining());
        node.all("engine:in", "engine:out").forEach(Element::readAll);
        step.put("topic", topic).metadata().put("replaces", "Runs " + what + mappings);
        context.findings.handler(
                node,
                topic,
                "As a worker of this topic: runs " + what + ", and completes the task when that has ended" + mappings);
    }

    /** Missing stands for all variables. Otherwise only the input mappings of {@code node} are handed on. */
    private static JsonNode everything(boolean isWanted, @Nullable Element node) {
        ObjectNode some = JsonNodeFactory.instance.objectNode();
        if (node != null) {
            Mappings.parameters(node, "zeebe:input").stream()
                    .map(Mappings::nameOf)
                    .forEach(name -> some.put(name, "= " + FeelText.variable(name)));
        }
        return isWanted ? JsonNodeFactory.instance.missingNode() : some;
    }

    /** What the {@code in} or {@code out} elements hand over, which is missing if that is just all variables. */
    JsonNode variables(Element holder, String direction, Chain chain) {
        Code code = new Code(context);
        boolean takesAll = direction.equals("engine:in") && holder.flag("engine:inheritVariables", false);
        Map<String, String> named = new LinkedHashMap<>();
        for (Element each : holder.all(direction)) {
            if (each.get("variables").equals("all") && each.is("engine:in") && each.flag("local", false)) {
                Mappings.parameters(holder, "engine:inputParameter").stream()
                        .map(Mappings::nameOf)
                        .forEach(name -> named.put(name, FeelText.variable(name)));
            } else if (each.get("variables").equals("all")) {
                takesAll = true;
            } else if (each.has("target")) {
                named.put(
                        each.get("target"),
                        each.has("source")
                                ? FeelText.variable(each.get("source"))
                                : code.feelOf(each.get("sourceExpression"), each, chain));
            }
        }
        if (!takesAll) {
            ObjectNode some = JsonNodeFactory.instance.objectNode();
            named.forEach((name, feel) -> some.put(name, "= " + feel));
            return some;
        }
        return named.isEmpty()
                ? JsonNodeFactory.instance.missingNode()
                : JsonNodeFactory.instance.textNode(named.entrySet().stream()
                        .map(each -> FeelText.text(each.getKey()) + ": " + each.getValue())
                        .collect(Collectors.joining(", ", "= context merge(variables(), {", "})")));
    }
}
