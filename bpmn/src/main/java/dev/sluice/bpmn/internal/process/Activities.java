package dev.sluice.bpmn.internal.process;

import dev.sluice.bpmn.internal.draft.Chain;
import dev.sluice.bpmn.internal.draft.Step;
import dev.sluice.bpmn.internal.draft.Way;
import dev.sluice.bpmn.internal.xml.Element;
import java.util.List;
import java.util.Set;

/** An activity with all that is around it. From the inside out: listeners, mappings, a loop, and boundary events. */
record Activities(Context context, Graph graph, Routing routing) {
    void add(Chain chain) {
        Element node = chain.element();
        Listeners listeners = new Listeners(context);
        Chain body = chain.sibling();
        listeners.before(node, body);
        addOwnSteps(body);
        int beforeListeners = body.steps().size();
        listeners.after(node, body);
        if (body.steps().size() > beforeListeners && !graph.boundaries(node).isEmpty()) {
            context.findings.note(node, "Its end listeners do not run when a boundary event interrupts it");
        }
        Chain whole = chain.sibling();
        new Mappings(context, node).around(body, whole);
        node.first("multiInstanceLoopCharacteristics").ifPresent(loop -> new Loops(context).around(loop, whole, chain));
        addBoundaries(whole, chain);
        chain.append(whole);
    }

    private void addOwnSteps(Chain chain) {
        Element node = chain.element();
        switch (node.name()) {
            case "userTask" -> new People(context).add(chain);
            case "callActivity" -> new Calls(context).add(chain);
            case "receiveTask" -> addReceive(chain);
            case "subProcess", "transaction", "adHocSubProcess" -> addScope(chain);
            case "manualTask" -> chain.addMain(context.isDrawing ? "external" : "set");
            default -> {
                if (!new Services(context).add(node, chain)) {
                    // Engines pass through a task of no type. Any other is unfinished, and lacks its handler.
                    boolean passes = node.is("task") && !context.isDrawing;
                    chain.addMain(passes ? "set" : "task");
                    if (!passes) {
                        context.findings.problem(
                                node,
                                "The task does not say what does its work. Give it a handler, or make it an external"
                                        + " step");
                    }
                }
            }
        }
    }

    private void addReceive(Chain chain) {
        Element task = chain.element();
        if (task.has("messageRef") || context.isDrawing) {
            chain.addMain("receive").fields().setAll(new Events(context).waitFor(task));
        } else {
            chain.addMain("external");
            context.findings.note(
                    task,
                    "It names no message, so it waits as a task. Complete that where you signalled the execution");
        }
    }

    private void addScope(Chain chain) {
        Element node = chain.element();
        if (node.is("adHocSubProcess")) {
            context.findings.problem(node, "Nothing says which activities of an ad-hoc sub-process run. Here all do");
        }
        Chain own = chain.sibling();
        Step scope = own.addMain("scope");
        scope.lead("start", new Level(context, node, scope).translate(scope.fields(), chain));
        node.parts()
                .filter(part -> Graph.isEventSubProcess(part) && Compensation.isHandler(part))
                .findFirst()
                .ifPresent(handler -> {
                    Chain undo = routing.chainFor(handler);
                    add(undo);
                    scope.lead("undo", undo.asOneStep());
                    // The two must stay beside each other.
                    own.carry(undo);
                });
        chain.append(own);
    }

    private void addBoundaries(Chain chain, Chain before) {
        Element node = chain.element();
        List<Element> events = graph.boundaries(node);
        List<Step> steps = chain.steps();
        boolean isEnough = steps.stream().skip(1).allMatch(step -> step.is("set"))
                && events.stream().allMatch(event -> Catches.fits(event, steps.getFirst()));
        Step holder = events.isEmpty() || isEnough ? steps.getFirst() : chain.wrap("guarded");
        context.outermostOf(node)
                .leadTo(Way.to(
                        events.isEmpty()
                                ? steps.stream()
                                        .filter(step -> step.is("scope"))
                                        .findFirst()
                                        .orElse(holder)
                                : holder));
        for (Element event : events) {
            if (Graph.kindOf(event).equals("compensate")) {
                new Compensation(context)
                        .handlerOf(event, graph)
                        .ifPresent(handler -> holder.lead("undo", context.entryOf(handler)));
            } else {
                new Catches(context)
                        .add(
                                event,
                                new Catches.Target(holder.fields(), node, before, () -> routing.chainFor(event)),
                                context.entryOf(event));
            }
        }
        boolean takesErrors = events.stream().map(Graph::kindOf).anyMatch(Set.of("error", "escalation")::contains);
        if (takesErrors && !node.all("engine:out").isEmpty()) {
            context.findings.note(
                    node,
                    "The child's variables come back only if it completes, and not with an error or an escalation");
        }
    }
}
