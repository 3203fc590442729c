package dev.sluice.bpmn.internal.process;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.bpmn.internal.draft.Chain;
import dev.sluice.bpmn.internal.draft.Step;
import dev.sluice.bpmn.internal.expression.Juel;
import dev.sluice.bpmn.internal.xml.Element;
import dev.sluice.internal.format.foreign.FeelText;
import java.util.Optional;
import java.util.stream.Collectors;

/** Work that a program does: service, send, script and rule tasks, and messages that are thrown. */
record Services(Context context) {
    /** {@code source} is the node, or its event definition. Gives false if it does not say what is to be done. */
    boolean add(Element source, Chain chain) {
        Element node = chain.element();
        Code code = new Code(context);
        Optional<Step> step = worker(source, chain)
                .or(() -> code.implementation(source, chain, chain::addMain))
                .or(() -> connector(source, chain))
                .or(() -> builtIn(source, chain))
                .or(() -> script(node, chain));
        step.ifPresent(added -> Retries.add(added, node, context.findings));
        return step.isPresent() || new Decisions(context).add(chain);
    }

    private Optional<Step> worker(Element source, Chain chain) {
        Element node = chain.element();
        String topic = node.first("zeebe:taskDefinition")
                .map(job -> job.get("type"))
                .orElseGet(() -> source.get("engine:type").startsWith("external") ? source.get("engine:topic") : "");
        if (topic.isEmpty()) {
            return Optional.empty();
        }
        Step step = chain.addMain("external");
        if (Juel.isIn(topic) || topic.startsWith("=")) {
            context.findings.problem(
                    source,
                    "A topic cannot be computed, as " + topic + " is. Use a choice between steps with fixed topics");
            step.fields().put("topic", "");
        } else {
            step.put("topic", topic);
        }
        for (Element header : node.within("zeebe:taskHeaders", "zeebe:header")) {
            step.fields().withObject("/input/headers").put(header.get("key"), FeelText.literal(header.get("value")));
        }
        return Optional.of(step);
    }

    private Optional<Step> connector(Element source, Chain chain) {
        return source.first("engine:connector").map(connector -> {
            Mappings mappings = new Mappings(context, connector);
            ObjectNode input = JsonNodeFactory.instance.objectNode();
            Mappings.parameters(connector, "engine:inputParameter")
                    .forEach(each -> input.set(Mappings.nameOf(each), mappings.valueOf(each, chain)));
            String outputs = Mappings.parameters(connector, "engine:outputParameter").stream()
                    .map(each -> "\nSets " + Mappings.nameOf(each) + " to "
                            + each.tree().map(Element::text).collect(Collectors.joining()))
                    .collect(Collectors.joining());
            String id = connector.textOf("engine:connectorId");
            connector.readAll();
            Step step = new Code(context)
                    .handler(
                            chain.addMain("task"),
                            outputs.isEmpty() ? id : "",
                            "Does what the connector " + id + " did with its input" + outputs,
                            connector);
            Mappings.addInput(step, input);
            return step;
        });
    }

    /** Such as {@code mail} or {@code shell}. */
    private Optional<Step> builtIn(Element source, Chain chain) {
        String type = source.get("engine:type");
        if (type.isEmpty() || type.startsWith("external")) {
            return Optional.empty();
        }
        Code code = new Code(context);
        ObjectNode fields = code.fields(source, chain);
        Step step = code.handler(
                chain.addMain("task"), type, "Does what the engine's own " + type + " task did with its input", source);
        Mappings.addInput(step, fields);
        return Optional.of(step);
    }

    private Optional<Step> script(Element node, Chain chain) {
        Optional<Element> feel = node.first("zeebe:script");
        String text = feel.map(script -> script.get("expression")).orElse(node.textOf("script"));
        if (text.isEmpty() && !node.has("engine:resource")) {
            return Optional.empty();
        }
        String format = feel.isPresent() ? "feel" : node.get("scriptFormat");
        String variable = feel.map(script -> script.get("resultVariable")).orElse(Code.resultVariable(node));
        Optional<JsonNode> value = Code.plainScript(format, text).filter(plain -> !variable.isEmpty());
        Step step = chain.addMain(value.isPresent() ? "set" : "task");
        if (value.isPresent()) {
            step.fields().putObject("set").set(variable, value.get());
        } else {
            Code code = new Code(context);
            code.keep(code.handler(step, "", "Does the work of " + Code.script(node, format), node), variable, chain);
        }
        return Optional.of(step);
    }
}
