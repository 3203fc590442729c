package dev.sluice.bpmn.internal.process;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.bpmn.internal.draft.Chain;
import dev.sluice.bpmn.internal.draft.Findings;
import dev.sluice.bpmn.internal.draft.FlowDraft;
import dev.sluice.bpmn.internal.draft.Step;
import dev.sluice.bpmn.internal.expression.Juel;
import dev.sluice.bpmn.internal.xml.Element;
import dev.sluice.bpmn.internal.xml.Vocabulary;
import dev.sluice.internal.format.foreign.FeelText;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Code that cannot come along becomes a handler to write. Expressions that need none become values. */
record Code(Context context) {
    private static final Pattern BEAN =
            Pattern.compile("[$#]\\{\\s*([\\w.]+)\\s*(?:\\(\\s*(?:execution|task)?\\s*\\))?\\s*}");

    /** Text that may be or hold an expression. If that needs code, a step of the chain runs it. */
    JsonNode value(String text, Element at, Chain chain) {
        if (context.isZeebe) {
            return JsonNodeFactory.instance.textNode(text.startsWith("=") ? feel(text) : text);
        }
        return Juel.value(text).orElseGet(() -> computed(nameFor(text), "Returns the value of " + text, at, chain));
    }

    /** The same as FEEL, for use inside another expression. */
    String feelOf(String text, Element at, Chain chain) {
        JsonNode value = value(text, at, chain);
        return value.asText().startsWith("= ")
                ? value.asText().substring(2)
                : value.isTextual() ? FeelText.text(value.asText()) : value.toString();
    }

    static String feel(String text) {
        return "= " + text.replaceFirst("^=", "").strip();
    }

    /** Empty, and reported, if no engine could evaluate it. */
    String condition(Element condition, Chain chain) {
        String text = condition.text();
        String language = condition.get("language");
        boolean isFeel = (language.isEmpty() ? condition.root().get("expressionLanguage") : language)
                .toLowerCase(Locale.ROOT)
                .contains("feel");
        if (text.startsWith("=") || (isFeel && !text.isEmpty() && !Juel.isIn(text))) {
            return feel(text);
        }
        if (!language.isEmpty() && !language.startsWith("http") && !language.equalsIgnoreCase("juel")) {
            return computed("", "Returns true or false, as does " + script(condition, language), condition, chain)
                    .asText();
        }
        if (!Juel.isIn(text) && !Set.of("true", "false").contains(text)) {
            context.findings.problem(condition, "The condition is no expression: " + Findings.quote(text));
            return "";
        }
        return Juel.condition(Juel.isIn(text) ? text : "${" + text + "}")
                .orElseGet(() -> computed(nameFor(text), "Returns true or false, as does " + text, condition, chain)
                        .asText());
    }

    /** The result of a script, such as one in a mapping. */
    JsonNode valueOfScript(Element script, Chain chain) {
        String format = script.get("scriptFormat", "language");
        return plainScript(format, script.text())
                .orElseGet(() -> computed("", "Returns the value of " + script(script, format), script, chain));
    }

    static Optional<JsonNode> plainScript(String format, String text) {
        if (text.isEmpty()) {
            return Optional.empty();
        }
        return format.equalsIgnoreCase("feel")
                ? Optional.of(JsonNodeFactory.instance.textNode(feel(text)))
                : format.equalsIgnoreCase("juel") ? Juel.value(text) : Optional.empty();
    }

    JsonNode computed(String name, String duty, Element at, Chain chain) {
        String variable = context.draft.newVariable(chain.element(), "value");
        handler(chain.add("compute", "task"), name, duty, at)
                .put("result", variable)
                .fields()
                .put("inline", true);
        return JsonNodeFactory.instance.textNode("= " + FeelText.variable(variable));
    }

    /** Without a {@code name} of its own, the handler is named after the flow and the step. */
    Step handler(Step step, String name, String duty, Element at) {
        String handler = name.isEmpty() ? FlowDraft.keyOf(context.process.id()) + "." + step.id() : name;
        context.findings.handler(at, handler, Findings.quote(duty));
        if (name.isEmpty()) {
            step.metadata().put("replaces", Findings.quote(duty));
        }
        return step.put("handler", handler);
    }

    static String script(Element script, String format) {
        String resource = script.get("resource", "engine:resource");
        String text = script.is("scriptTask") ? script.textOf("script") : script.text();
        return "the " + (format.isEmpty() ? "" : format + " ") + "script "
                + (resource.isEmpty() ? "that follows.\n" + text : "in " + resource);
    }

    /** Adds the step for a class, a delegate or an expression that the element names, if it names one. */
    Optional<Step> implementation(Element element, Chain chain, Function<String, Step> add) {
        String prefix = element.vocabulary() == Vocabulary.ENGINE ? "" : "engine:";
        String type = element.get(prefix + "class");
        String delegate = element.get(prefix + "delegateExpression");
        String expression = element.get(prefix + "expression");
        if (type.isEmpty() && delegate.isEmpty()) {
            return expression.isEmpty() ? Optional.empty() : Optional.of(evaluation(expression, element, chain, add));
        }
        ObjectNode fields = fields(element, chain);
        Step step = type.isEmpty()
                ? handler(add.apply("task"), nameFor(delegate), "Does what the delegate " + delegate + " did", element)
                : handler(add.apply("task"), type, "Does what the class " + type + " did", element);
        Mappings.addInput(step, fields);
        return Optional.of(step);
    }

    /** What is injected into a class. */
    ObjectNode fields(Element element, Chain chain) {
        ObjectNode fields = JsonNodeFactory.instance.objectNode();
        for (Element field : element.all("engine:field")) {
            String expression = field.get("expression") + field.textOf("engine:expression");
            fields.set(
                    field.get("name"),
                    expression.isEmpty()
                            ? fields.textNode(
                                    FeelText.literal(field.get("stringValue") + field.textOf("engine:string")))
                            : value(expression, field, chain));
        }
        return fields;
    }

    private Step evaluation(String expression, Element element, Chain chain, Function<String, Step> add) {
        String variable = resultVariable(element);
        Optional<Map.Entry<String, JsonNode>> assignment =
                Juel.assignment(expression).or(() -> Juel.value(expression).map(value -> Map.entry(variable, value)));
        if (assignment.isEmpty()) {
            Step step = handler(add.apply("task"), nameFor(expression), "Does what " + expression + " did", element);
            keep(step, variable, chain);
            return step;
        }
        Step step = add.apply("set");
        if (!assignment.get().getKey().isEmpty()) {
            step.fields()
                    .putObject("set")
                    .set(assignment.get().getKey(), assignment.get().getValue());
        }
        return step;
    }

    static String resultVariable(Element element) {
        return element.get("engine:resultVariable", "engine:resultVariableName");
    }

    /** Puts the result of the chain's last step into a variable. */
    void keep(Step step, String variable, Chain chain) {
        if (chain.isInLoop() && !variable.isEmpty()) {
            keep(step, variable, chain, result -> result);
        } else {
            step.put("result", variable);
        }
    }

    /** The same, after FEEL has reshaped it. */
    void keep(Step step, String variable, Chain chain, UnaryOperator<String> reshape) {
        String interim = context.draft.newVariable(chain.element(), "result");
        step.put("result", interim);
        ObjectNode set = chain.add("result", "set").fields();
        set.putObject("set").put(variable, "= " + reshape.apply(FeelText.variable(interim)));
        set.putArray("unset").add(interim);
    }

    /** A bean, or its method if the call passes nothing. Else empty, since two calls of one method would need two handlers. */
    private static String nameFor(String expression) {
        Matcher bean = BEAN.matcher(expression);
        return bean.matches() && !bean.group(1).matches("(execution|task)\\..*") ? bean.group(1) : "";
    }
}
