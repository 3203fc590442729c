package dev.sluice.bpmn.internal.process;

import dev.sluice.bpmn.internal.draft.Chain;
import dev.sluice.bpmn.internal.draft.Findings;
import dev.sluice.bpmn.internal.draft.Step;
import dev.sluice.bpmn.internal.xml.Element;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Listeners become steps before and after what they listened to. */
record Listeners(Context context) {
    static boolean awaitEndOf(Element process) {
        return process.all("engine:executionListener").stream()
                .anyMatch(listener -> !listener.get("event").equals("start"));
    }

    void before(Element element, Chain chain) {
        add(element, "engine:executionListener", "start", chain);
        add(element, "engine:taskListener", "create", chain);
    }

    void after(Element element, Chain chain) {
        add(element, "engine:taskListener", "complete", chain);
        add(element, "engine:executionListener", "end", chain);
        for (Element listener : element.all("engine:taskListener")) {
            if (!Set.of("create", "complete").contains(listener.get("event"))) {
                String code =
                        listener.get("class", "delegateExpression", "expression") + listener.textOf("engine:script");
                context.findings.note(
                        listener,
                        "The listener for \"" + listener.get("event")
                                + "\" is left out, as no step runs then. A sink can follow a task's events. It was: "
                                + Findings.quote(code));
                listener.readAll();
            }
        }
    }

    /** Of a sequence flow, whatever event they name. */
    void along(Element flow, Chain chain) {
        flow.all("engine:executionListener")
                .forEach(listener -> add(listener, listener.has("event") ? listener.get("event") : "take", chain));
    }

    private void add(Element element, String kind, String event, Chain chain) {
        element.all(kind).stream()
                .filter(listener -> Set.of(event, "").contains(listener.get("event")))
                .forEach(listener -> add(listener, event, chain));
        for (Element listener : element.within("zeebe:executionListeners", "zeebe:executionListener")) {
            if (listener.get("eventType").equals(event)) {
                Retries.add(
                        chain.add("on-" + event, "external").put("topic", listener.get("type")),
                        listener,
                        context.findings);
            }
        }
    }

    private void add(Element listener, String event, Chain chain) {
        Code code = new Code(context);
        Function<String, Step> add = type -> chain.add("on-" + event, type).put("name", "On " + event);
        Optional<Element> script = listener.first("engine:script");
        if (script.isPresent()) {
            code.handler(
                    add.apply("task"),
                    "",
                    "Does what the listener did, with "
                            + Code.script(script.get(), script.get().get("scriptFormat")),
                    listener);
        } else if (code.implementation(listener, chain, add).isEmpty()) {
            context.findings.note(listener, "The listener names no code, and is left out");
        }
    }
}
