package dev.sluice.bpmn.internal.process;

import dev.sluice.bpmn.internal.decision.DecisionFlow;
import dev.sluice.bpmn.internal.decision.Outcome;
import dev.sluice.bpmn.internal.draft.Chain;
import dev.sluice.bpmn.internal.draft.FlowDraft;
import dev.sluice.bpmn.internal.draft.Step;
import dev.sluice.bpmn.internal.expression.Juel;
import dev.sluice.bpmn.internal.xml.Element;
import java.util.Optional;

/** A rule task is its decision's table if that is at hand and stands alone, and else a call of the decision's flow. */
record Decisions(Context context) {
    boolean add(Chain chain) {
        Element task = chain.element();
        Optional<Element> called = task.first("zeebe:calledDecision");
        String id = called.map(each -> each.get("decisionId")).orElse(task.get("engine:decisionRef"));
        if (id.isEmpty()) {
            return false;
        }
        String variable = called.map(each -> each.get("resultVariable")).orElse(Code.resultVariable(task));
        String mapping = called.isPresent() ? Outcome.STANDARD : task.get("engine:mapDecisionResult");
        Code code = new Code(context);
        if (Juel.isIn(id) || id.startsWith("=")) {
            code.keep(
                    code.handler(
                            chain.addMain("task"),
                            "",
                            "Returns the result of the decision that " + id + " names",
                            task),
                    variable,
                    chain);
            return true;
        }
        Optional<Element> decision = context.neighbours.decision(id);
        if (decision.filter(DecisionFlow::isPlainTable).isPresent()) {
            Step step = chain.addMain("decide");
            step.metadata().put("decision", id);
            Outcome outcome = DecisionFlow.writeTable(decision.get(), step);
            String kept = variable.isEmpty() ? DecisionFlow.ROWS : variable;
            if (outcome.mapped(mapping, "it").equals("it")) {
                code.keep(step, kept, chain);
            } else {
                code.keep(step, kept, chain, result -> outcome.mapped(mapping, result));
            }
            return true;
        }
        if (decision.isEmpty()) {
            context.findings.note(
                    task,
                    "The decision " + id + " is not among the imported files. Import it too, and publish its flow");
        }
        Step call = chain.addMain("call")
                .put("flow", FlowDraft.keyOf(id))
                .put("output", "= " + DecisionFlow.outputFor(mapping));
        code.keep(call, variable.isEmpty() ? DecisionFlow.ROWS : variable, chain);
        return true;
    }
}
