package dev.sluice.bpmn.internal.process;

import dev.sluice.bpmn.internal.draft.Chain;
import dev.sluice.bpmn.internal.draft.Step;
import dev.sluice.bpmn.internal.expression.Juel;
import dev.sluice.bpmn.internal.xml.Element;
import dev.sluice.internal.format.foreign.FeelText;
import java.util.Optional;
import java.util.stream.Stream;

/** A multi-instance activity is a scope with {@code forEach}. */
record Loops(Context context) {
    private static final String TOTAL = "nrOfInstances";
    private static final String DONE = "nrOfCompletedInstances";
    private static final String ACTIVE = "nrOfActiveInstances";
    private static final String COUNTER = "loopCounter";

    /** Makes the chain, which has the steps for one item, a loop. What the loop needs first goes into {@code before}. */
    void around(Element loop, Chain chain, Chain before) {
        Element node = chain.element();
        Optional<Element> zeebe = loop.first("zeebe:loopCharacteristics");
        boolean isSequential = loop.flag("isSequential", false);
        String items = itemsOf(loop, zeebe, before);
        String item = itemName(loop, zeebe);
        Chain checks = chain.sibling();
        String until = loop.first("completionCondition")
                .filter(each -> !each.text().isEmpty())
                .map(each -> new Code(context).condition(each, checks))
                .orElse("");
        boolean counts = Stream.of(TOTAL, DONE, ACTIVE).anyMatch(name -> isRead(name, node));
        if (counts) {
            chain.add("count", "set")
                    .fields()
                    .putObject("set")
                    .put(DONE, "= " + DONE + " + 1")
                    .put(ACTIVE, isSequential ? "= 1" : "= " + ACTIVE + " - 1");
        }
        chain.append(checks);
        boolean isScope = chain.steps().size() == 1
                && chain.steps().getFirst().is("scope")
                && !chain.steps().getFirst().fields().has("with");
        Step scope = (isScope ? chain.steps().getFirst() : chain.wrap("each"))
                .put("forEach", items)
                .put("as", item);
        if (isSequential) {
            scope.fields().put("parallelism", 1);
        } else {
            context.findings.note(loop, "Up to 100 items run at once, unless you raise \"parallelism\"");
        }
        scope.put("until", until);
        if (isRead(COUNTER, node)) {
            scope.fields()
                    .putObject("with")
                    .put(COUNTER, "= " + FeelText.variable(item + "Index") + (context.isZeebe ? " + 1" : ""));
        }
        zeebe.filter(each -> each.has("outputCollection"))
                .ifPresent(each -> scope.put("output", Code.feel(each.get("outputElement")))
                        .put("result", each.get("outputCollection")));
        if (counts) {
            String total = "= count(" + items.replaceFirst("^= ", "") + ")";
            chain.wrap("counts")
                    .fields()
                    .putObject("with")
                    .put(TOTAL, total)
                    .put(DONE, 0)
                    .put(ACTIVE, isSequential ? "= 1" : total);
        }
    }

    private boolean isRead(String variable, Element node) {
        return node.tree().anyMatch(context.readersOf(variable)::contains);
    }

    private String itemName(Element loop, Optional<Element> zeebe) {
        String name = zeebe.map(each -> each.get("inputElement")).orElse(loop.get("engine:elementVariable"));
        name = name.isEmpty()
                ? loop.first("inputDataItem").map(each -> each.get("name")).orElse("")
                : name;
        return name.isEmpty() ? context.draft.newVariable(loop.parent(), "item") : name;
    }

    private String itemsOf(Element loop, Optional<Element> zeebe, Chain before) {
        Code code = new Code(context);
        String count = loop.textOf("loopCardinality");
        String list = zeebe.map(each -> each.get("inputCollection"))
                .orElse(
                        loop.has("engine:collection")
                                ? loop.get("engine:collection")
                                : loop.textOf("loopDataInputRef"));
        String items = list.isEmpty()
                ? ""
                : Juel.isIn(list) || list.startsWith("=") ? code.feelOf(list, loop, before) : FeelText.variable(list);
        if (count.isEmpty()) {
            if (items.isEmpty()) {
                context.findings.problem(loop, "The loop has neither a collection nor a number of times");
            }
            return "= " + items;
        }
        String times = count.matches("\\d+") ? count : code.feelOf(count, loop, before);
        String each = "for i in 1..%s return " + (items.isEmpty() ? "i" : "(" + items.replace("%", "%%") + ")[i]");
        return times.matches("[1-9]\\d*")
                ? "= " + each.formatted(times)
                : "= if to number(%s) = 0 then [] else ".formatted(times) + each.formatted("to number(" + times + ")");
    }
}
