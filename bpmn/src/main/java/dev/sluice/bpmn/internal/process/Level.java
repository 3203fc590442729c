package dev.sluice.bpmn.internal.process;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.bpmn.internal.draft.Chain;
import dev.sluice.bpmn.internal.draft.Step;
import dev.sluice.bpmn.internal.draft.Way;
import dev.sluice.bpmn.internal.xml.Element;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Translates the nodes of a process, or of one sub-process. */
final class Level {
    private final Context context;
    private final Graph graph;
    private final @Nullable Step scope;
    private final Routing routing;
    private final Listeners listeners;

    /** {@code scope} gets the steps, and is null for the flow's top level. */
    Level(Context context, Element container, @Nullable Step scope) {
        this.context = context;
        this.graph = new Graph(container, context.findings);
        this.scope = scope;
        this.routing = new Routing(context, graph, scope);
        this.listeners = new Listeners(context);
    }

    /** Gives the way to its first step. {@code holder} gets its catches, and {@code before} what they need computed. */
    Way translate(ObjectNode holder, Chain before) {
        for (Element node : graph.nodes) {
            if (Graph.isEventSubProcess(node)) {
                addEventSubProcess(node, holder, before);
            } else {
                context.entryOf(node).leadTo(translate(routing.chainFor(node)));
            }
        }
        List<Element> starts = graph.container.all("startEvent");
        Optional<Element> main = starts.stream()
                .filter(start -> Graph.kindOf(start).isEmpty())
                .findFirst()
                .or(() -> starts.stream()
                        .filter(start -> Graph.kindOf(start).equals("timer"))
                        .findFirst())
                .or(() -> starts.stream().findFirst());
        if (graph.container == context.process) {
            starts.forEach(start -> new Triggers(context).add(start, context.entryOf(start), main.get() == start));
        }
        return main.map(context::entryOf).orElseGet(this::withoutStartEvent);
    }

    /** The standard then starts all that nothing leads to. */
    private Way withoutStartEvent() {
        List<Way> firsts = graph.nodes.stream()
                .filter(node -> graph.incoming(node).isEmpty()
                        && !node.is("boundaryEvent")
                        && !Graph.isEventSubProcess(node)
                        && !Compensation.isHandler(node)
                        && !Graph.kindOf(node).equals("link"))
                .map(context::entryOf)
                .toList();
        if (firsts.size() < 2) {
            return firsts.isEmpty() ? new Way() : firsts.getFirst();
        }
        Step fork = context.draft.helper(graph.container, "start", "fork", scope);
        firsts.forEach(fork.fields().putArray("branches")::addPOJO);
        return Way.to(fork);
    }

    private Way translate(Chain chain) {
        Element node = chain.element();
        if (node.name().endsWith("Gateway")) {
            return routing.gateway(chain);
        }
        if (node.name().endsWith("Event") || routing.isRaced(node)) {
            return event(chain);
        }
        new Activities(context, graph, routing).add(chain);
        return Compensation.isHandler(node) ? chain.asOneStep() : routing.onward(chain);
    }

    private Way event(Chain chain) {
        Element event = chain.element();
        String kind = Graph.kindOf(event);
        Events events = new Events(context);
        if (event.is("boundaryEvent") && kind.equals("compensate")) {
            return new Way();
        }
        if (event.is("startEvent") && graph.container == context.process) {
            new Forms(context).addToStart(event, chain);
            listeners.before(context.process, chain);
        }
        Chain body = chain.sibling();
        listeners.before(event, body);
        if (event.is("intermediateCatchEvent") && !routing.isRaced(event)) {
            if (kind.equals("conditional") || Graph.definitions(event).size() > 1) {
                return waitFor(event, body, chain);
            }
            events.addCatching(body);
        }
        boolean acts = event.is("intermediateThrowEvent", "endEvent") && events.addThrowing(body);
        if (event.is("intermediateThrowEvent") && !acts && !kind.equals("link")) {
            body.addMain("set");
        }
        listeners.after(event, body);
        new Mappings(context, event).around(body, chain);
        if (event.is("endEvent")) {
            return end(chain, acts);
        }
        return event.is("intermediateThrowEvent") && kind.equals("link")
                ? chain.leadTo(linked(event))
                : routing.onward(chain);
    }

    private Way waitFor(Element event, Chain first, Chain rest) {
        Chain body = rest.sibling();
        listeners.after(event, body);
        new Mappings(context, event).around(body, rest);
        ObjectNode holder = JsonNodeFactory.instance.objectNode();
        new Catches(context).add(event, new Catches.Target(holder, event, first, rest::sibling), routing.onward(rest));
        first.addMain("wait").fields().setAll(holder);
        return first.close();
    }

    private Way end(Chain chain, boolean hasActed) {
        if (graph.container == context.process) {
            listeners.after(context.process, chain);
        }
        new Events(context).finish(chain.element(), hasActed ? chain.add("end", "end") : chain.addMain("end"));
        return chain.close();
    }

    private Way linked(Element link) {
        String name = linkName(link);
        return graph.nodes.stream()
                .filter(node -> node.is("intermediateCatchEvent")
                        && Graph.kindOf(node).equals("link")
                        && linkName(node).equals(name))
                .findFirst()
                .map(context::entryOf)
                .orElseGet(() -> {
                    context.findings.problem(link, "No event catches the link " + name);
                    return new Way();
                });
    }

    private static String linkName(Element link) {
        return Graph.definition(link)
                .filter(definition -> definition.has("name"))
                .orElse(link)
                .label();
    }

    private void addEventSubProcess(Element node, ObjectNode holder, Chain before) {
        if (Compensation.isHandler(node)) {
            // The sub-process around it makes it its undo.
            if (graph.container == context.process) {
                context.findings.note(node, "Nothing can compensate a whole process, so this is left out");
                node.readAll();
            }
            return;
        }
        Chain chain = routing.chainFor(node);
        Way first;
        if (graph.container == context.process && Compensation.undoesItsParent(node)) {
            // An undo step reaches the whole flow only from its top level.
            first = new Level(context, node, scope).translate(holder, before);
        } else {
            new Activities(context, graph, routing).add(chain);
            first = routing.onward(chain);
        }
        for (Element start : node.all("startEvent")) {
            new Catches(context)
                    .add(
                            start,
                            new Catches.Target(holder, graph.container, before, () -> routing.chainFor(start)),
                            first);
        }
    }
}
