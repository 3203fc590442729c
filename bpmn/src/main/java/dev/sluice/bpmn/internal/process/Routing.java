package dev.sluice.bpmn.internal.process;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.bpmn.internal.draft.Chain;
import dev.sluice.bpmn.internal.draft.Step;
import dev.sluice.bpmn.internal.draft.Way;
import dev.sluice.bpmn.internal.xml.Element;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where paths go from a node: its sequence flows, and the gateways. */
final class Routing {
    private final Context context;
    private final Graph graph;
    private final Pairs pairs;
    private final @Nullable Step scope;
    private final Map<Element, Way> joins = new HashMap<>();

    Routing(Context context, Graph graph, @Nullable Step scope) {
        this.context = context;
        this.graph = graph;
        this.pairs = new Pairs(graph);
        this.scope = scope;
    }

    Chain chainFor(Element element) {
        return new Chain(context.draft, element, scope);
    }

    /** Adds the gateway's own steps to the chain, and gives the way into that. */
    Way gateway(Chain chain) {
        Element gateway = chain.element();
        boolean splits = graph.outgoing(gateway).size() > 1;
        if (gateway.is("complexGateway")) {
            context.findings.problem(
                    gateway, "A complex gateway has no rule that an engine could run. It is drawn as an inclusive one");
        }
        if (!gateway.is("exclusiveGateway", "eventBasedGateway")
                && graph.incoming(gateway).size() > 1) {
            Step join = splits ? chain.add("join", "join") : chain.addMain("join");
            joins.computeIfAbsent(gateway, first -> new Way()).leadTo(Way.to(join));
            if (!pairs.isPaired(gateway)) {
                join.put("wait", gateway.is("parallelGateway") ? "" : "possible")
                        .fields()
                        .put("count", graph.incoming(gateway).size());
            }
        }
        Listeners listeners = new Listeners(context);
        listeners.before(gateway, chain);
        listeners.after(gateway, chain);
        return gateway.is("eventBasedGateway") ? race(chain) : onward(chain);
    }

    /** Leads the chain on by its node's sequence flows, and gives the way into it. */
    Way onward(Chain chain) {
        Element node = chain.element();
        List<Element> flows = graph.outgoing(node);
        if (flows.isEmpty()) {
            chain.add("end", "end").put("name", "Done");
            return chain.close();
        }
        Optional<Element> otherwise = flows.stream()
                .filter(flow -> node.has("default") && flow.id().equals(node.get("default")))
                .findFirst();
        List<Element> others = flows.stream()
                .filter(flow -> !otherwise.equals(Optional.of(flow)))
                .toList();
        if (flows.size() == 1
                && (otherwise.isPresent() || conditionOf(flows.getFirst()).isEmpty())) {
            return chain.leadTo(along(flows.getFirst()));
        }
        boolean takesOne = node.is("exclusiveGateway")
                || (others.size() == 1
                        && conditionOf(others.getFirst()).isPresent()
                        && pairs.joinOf(node).isEmpty());
        ArrayNode ways = JsonNodeFactory.instance.arrayNode();
        Optional<Element> last = otherwise.or(() -> Optional.of(others.getLast())
                .filter(flow -> takesOne && conditionOf(flow).isEmpty()));
        others.stream()
                .filter(flow -> !last.equals(Optional.of(flow)))
                .forEach(flow -> addWay(flow, takesOne, ways, chain));
        String type = takesOne ? "choice" : "fork";
        boolean isOwn =
                node.name().endsWith("Gateway") && !context.draft.mains().containsKey(node);
        Step step = isOwn ? chain.addMain(type) : chain.add("split", type);
        step.fields().set(takesOne ? "cases" : "branches", ways);
        // Beside a branch that always runs, a fork's default never would.
        last.filter(flow -> ways.valueStream().allMatch(JsonNode::isObject))
                .ifPresent(flow -> step.lead("default", along(flow)));
        pairs.joinOf(node).ifPresent(join -> step.lead("join", joins.computeIfAbsent(join, first -> new Way())));
        return chain.close();
    }

    private void addWay(Element flow, boolean takesOne, ArrayNode ways, Chain chain) {
        Element node = chain.element();
        Optional<Element> condition = conditionOf(flow);
        boolean needsCondition = takesOne || (context.isDrawing && node.is("inclusiveGateway", "complexGateway"));
        if (condition.isEmpty() && !needsCondition) {
            ways.addPOJO(along(flow));
            return;
        }
        ObjectNode way = ways.addObject();
        Catches.name(flow, way);
        String when =
                condition.map(each -> new Code(context).condition(each, chain)).orElse("");
        if (condition.isEmpty()) {
            boolean isOnlyOne = graph.outgoing(node).stream()
                            .filter(each -> conditionOf(each).isEmpty())
                            .count()
                    == 1;
            if (isOnlyOne && !context.isDrawing) {
                context.findings.note(
                        flow,
                        "It has no condition and is not the default, so the flows after it are never taken, as before");
                when = "= true";
            } else {
                context.findings.problem(flow, "The sequence flow has no condition, and is not its gateway's default");
            }
        }
        if (!when.isEmpty()) {
            way.put("when", when);
        }
        way.putPOJO("next", along(flow));
    }

    private Optional<Element> conditionOf(Element flow) {
        return flow.first("conditionExpression")
                .filter(condition -> !graph.source(flow).is("parallelGateway")
                        && (!condition.text().isEmpty() || condition.has("engine:resource")));
    }

    private Way along(Element flow) {
        Chain chain = chainFor(flow);
        new Listeners(context).along(flow, chain);
        return chain.leadTo(context.entryOf(graph.target(flow)));
    }

    /** Whether the node's waiting is done by the gateway before it. */
    boolean isRaced(Element node) {
        return graph.incoming(node).stream().anyMatch(flow -> graph.source(flow).is("eventBasedGateway"));
    }

    private Way race(Chain chain) {
        ObjectNode holder = JsonNodeFactory.instance.objectNode();
        for (Element flow : graph.outgoing(chain.element())) {
            Element event = graph.target(flow);
            if (!graph.incoming(event).stream()
                    .allMatch(each -> graph.source(each).is("eventBasedGateway"))) {
                context.findings.problem(event, "An event after an event-based gateway can have no other way in");
            }
            new Catches(context)
                    .add(event, new Catches.Target(holder, event, chain, () -> chainFor(event)), along(flow));
        }
        if (holder.findValues("when").size() > 1) {
            context.findings.problem(
                    chain.element(),
                    "If several of its conditions hold, Camunda takes any one. Here the first by id is taken: check"
                            + " that this is right");
        }
        chain.addMain("wait").fields().setAll(holder);
        return chain.close();
    }
}
