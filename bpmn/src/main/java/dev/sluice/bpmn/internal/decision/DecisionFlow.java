package dev.sluice.bpmn.internal.decision;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.bpmn.internal.draft.Chain;
import dev.sluice.bpmn.internal.draft.Findings;
import dev.sluice.bpmn.internal.draft.FlowDraft;
import dev.sluice.bpmn.internal.draft.Step;
import dev.sluice.bpmn.internal.xml.Element;
import dev.sluice.internal.format.foreign.FeelText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a decision into a flow, with a step or two for it and for each decision that it depends on. */
public final class DecisionFlow {
    /** The variable that gets the result as Camunda 7 gives it: a list of rows. */
    public static final String ROWS = "decisionResult";
    /** The variable that gets the result as the standard gives it. */
    private static final String VALUE = "decision";

    private static final int MAX_DEPTH = 100;
    private static final int MAX_RULES_REPEATED = 200;

    private final Element decision;
    private final FlowDraft draft;
    private final Texts texts;
    private final Chain steps;
    private final Set<Element> inOrder = new LinkedHashSet<>();

    private DecisionFlow(Element decision) {
        this.decision = decision;
        this.draft = new FlowDraft(decision);
        this.texts = new Texts(decision.root(), draft.findings());
        this.steps = new Chain(draft, decision, null);
    }

    public static FlowDraft of(Element decision) {
        return new DecisionFlow(decision).write();
    }

    /** Whether one {@code decide} step can be all of it, and is small enough to be repeated wherever it is used. */
    public static boolean isPlainTable(Element decision) {
        return decision.first("decisionTable")
                        .filter(table -> table.all("rule").size() <= MAX_RULES_REPEATED)
                        .isPresent()
                && decision.within("informationRequirement", "requiredDecision").isEmpty()
                && of(decision).findings().isEmpty();
    }

    /** Of a {@linkplain #isPlainTable plain table}. */
    public static Outcome writeTable(Element decision, Step step) {
        Findings none = new Findings();
        TableWriter writer =
                new TableWriter(decision.first("decisionTable").orElseThrow(), new Texts(decision.root(), none), none);
        Outcome outcome = writer.write(Element::text);
        step.fields().setAll(writer.fields());
        return outcome;
    }

    /** The FEEL that reads a {@code mapDecisionResult} from the variables that a decision's flow ends with. */
    public static String outputFor(String mapping) {
        String entries = "(for row in " + ROWS + " return get entries(row)[1].value)";
        return switch (mapping) {
            case Outcome.STANDARD -> VALUE;
            case "singleEntry" -> Outcome.only(entries);
            case "singleResult" -> Outcome.only(ROWS);
            case "collectEntries" -> entries;
            default -> ROWS;
        };
    }

    private FlowDraft write() {
        order(decision, new HashSet<>());
        inOrder.forEach(this::add);
        steps.add("end", "end");
        draft.fields().putPOJO("start", steps.close());
        return draft;
    }

    private void order(Element next, Set<Element> waiting) {
        if (inOrder.contains(next)) {
            return;
        }
        if (!waiting.add(next) || waiting.size() > MAX_DEPTH) {
            draft.findings()
                    .problem(
                            next,
                            "The decision depends on itself, or on a chain of more than " + MAX_DEPTH + " others");
            return;
        }
        resolved(next, "informationRequirement", "requiredDecision").forEach(other -> order(other, waiting));
        waiting.remove(next);
        inOrder.add(next);
    }

    private void add(Element each) {
        Chain chain = new Chain(draft, each, null);
        String name = each.first("variable")
                .filter(variable -> variable.has("name"))
                .orElse(each)
                .get("name", "id");
        Optional<Element> table = each.first("decisionTable");
        String result = draft.newVariable(each, "outcome");
        Outcome outcome = table.map(found -> addTable(found, result, chain))
                .orElseGet(() -> addExpression(each, name, result, chain));
        ObjectNode step = chain.add("result", "set").fields();
        ObjectNode set = step.putObject("set");
        String read = FeelText.variable(result);
        if (each == decision) {
            set.put(VALUE, "= " + outcome.mapped(Outcome.STANDARD, read))
                    .put(ROWS, "= " + outcome.mapped("resultList", read));
        } else {
            // The standard knows it by its name, Camunda 8 by its id, and Camunda 7 by the names of its outputs.
            Stream.of(name, each.id())
                    .filter(this::isRead)
                    .forEach(alias -> set.put(alias, "= " + outcome.mapped(Outcome.STANDARD, read)));
            outcome.outputs().stream()
                    .filter(output -> isRead(output) && !isInputData(output))
                    .forEach(output -> set.put(output, "= " + outcome.output(output, read)));
        }
        step.putArray("unset").add(result);
        steps.append(chain);
    }

    private boolean isRead(String name) {
        return inOrder.stream()
                .flatMap(Element::tree)
                .anyMatch(each -> each.is("text") && each.text().contains(name));
    }

    private boolean isInputData(String name) {
        return decision.root().all("inputData").stream()
                .anyMatch(input ->
                        input.first("variable").isPresent() && input.label().equals(name));
    }

    private Outcome addTable(Element table, String result, Chain chain) {
        TableWriter writer = new TableWriter(table, texts, draft.findings());
        Outcome outcome = writer.write(expression -> {
            String variable = draft.newVariable(chain.element(), "input");
            handler(chain.add("input", "task"), expression, variable);
            return FeelText.variable(variable);
        });
        chain.addMain("decide").put("result", result).fields().setAll(writer.fields());
        return outcome;
    }

    private Outcome addExpression(Element each, String name, String result, Chain chain) {
        Optional<Element> expression = each.first("literalExpression")
                .filter(found -> !found.textOf("text").isEmpty());
        Optional<String> feel = expression.flatMap(texts::feel);
        if (feel.isPresent()) {
            chain.addMain("set").fields().putObject("set").set(result, Texts.value(withFunctions(each, feel.get())));
        } else if (expression.isPresent()) {
            handler(chain.addMain("task"), expression.get(), result);
        } else {
            draft.findings().problem(each, "The decision is neither a table nor a literal expression");
            chain.addMain("decide");
        }
        return new Outcome(Outcome.Shape.VALUE, List.of(name));
    }

    /** Business knowledge that it calls becomes functions, in a context around the expression. */
    private String withFunctions(Element each, String feel) {
        StringBuilder functions = new StringBuilder();
        for (Element knowledge : resolved(each, "knowledgeRequirement", "requiredKnowledge")) {
            Element logic = knowledge.first("encapsulatedLogic").orElse(knowledge);
            String parameters = logic.all("formalParameter").stream()
                    .map(parameter -> FeelText.variable(parameter.label()))
                    .collect(Collectors.joining(", "));
            logic.first("literalExpression")
                    .ifPresentOrElse(
                            body -> functions.append("%s: function(%s) %s, "
                                    .formatted(FeelText.text(knowledge.label()), parameters, texts.required(body))),
                            () -> draft.findings()
                                    .problem(knowledge, "The business knowledge is no literal expression"));
        }
        return functions.isEmpty() ? feel : "{" + functions + "result: " + feel + "}.result";
    }

    private void handler(Step step, Element expression, String result) {
        String name = FlowDraft.keyOf(decision.id()) + "." + step.id();
        String duty = Findings.quote("Returns the value of the " + expression.get("expressionLanguage")
                + " expression that follows.\n" + expression.textOf("text"));
        draft.findings().handler(expression, name, duty);
        step.put("handler", name).put("result", result).metadata().put("replaces", duty);
    }

    private List<Element> resolved(Element element, String requirement, String kind) {
        List<Element> found = new ArrayList<>();
        for (Element reference : element.within(requirement, kind)) {
            element.root()
                    .parts()
                    .filter(other -> other.id().equals(reference.reference("href")))
                    .findFirst()
                    .ifPresentOrElse(
                            found::add,
                            () -> draft.findings()
                                    .problem(
                                            reference,
                                            "It depends on " + reference.get("href") + ", which is not in this file"));
        }
        return found;
    }
}
