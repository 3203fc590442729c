package dev.sluice.kikwi;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.foreign.ForeignNames;
import java.util.HashMap;
import java.util.Map;

/** The flow that is being written, and where in the process each of its steps came from. */
final class Draft {
    private final Place root;
    private final ForeignNames ids = new ForeignNames();
    private final ForeignNames variables = new ForeignNames();
    private final Map<String, Place> origins = new HashMap<>();
    private final ObjectNode steps = JsonNodeFactory.instance.objectNode();
    private final Layout layout = new Layout();
    private String start = "";

    Draft(Place root) {
        this.root = root;
    }

    String newId(String wanted) {
        return ids.claim(wanted);
    }

    String newVariable(Node node, String purpose) {
        return variables.claim(ForeignNames.variable(node.id(), purpose));
    }

    /** Adds the step that stands for a node, with its name, description and position. */
    ObjectNode add(String id, String type, Node node) {
        layout.place(id, node.at("layout"), 0);
        ObjectNode step = create(id, type, node);
        Read.copyText(node.place(), "name", step);
        Read.copyText(node.place(), "description", step);
        return step;
    }

    /** Adds a step that has no node of its own, drawn above the node that it serves. */
    ObjectNode addBeside(String id, String type, Node node) {
        layout.place(id, node.at("layout"), -1);
        return create(id, type, node);
    }

    private ObjectNode create(String id, String type, Node node) {
        origins.put(id, node.place());
        return steps.putObject(id).put("type", type);
    }

    ObjectNode step(String id) {
        return (ObjectNode) steps.get(id);
    }

    int size() {
        return origins.size();
    }

    void startAt(String id) {
        start = id;
    }

    /** The place in the process that gave rise to this path of the flow. */
    Place originOf(String path) {
        return path.startsWith("/steps/")
                ? origins.getOrDefault(JsonPointer.compile(path).tail().getMatchingProperty(), root)
                : root;
    }

    ObjectNode flow() {
        ObjectNode flow = JsonNodeFactory.instance.objectNode().put("key", ForeignNames.id(Read.text(root.at("key"))));
        Read.copyText(root, "name", flow);
        Read.copyText(root, "description", flow);
        copyMetadata(root, flow);
        flow.put("start", start).set("steps", steps);
        layout.positions().ifPresent(positions -> flow.set("layout", positions));
        return flow;
    }

    /** Keeps what Kikwiflow stores but does not act on. */
    static void copyMetadata(Place from, ObjectNode to) {
        ObjectNode metadata = to.objectNode();
        Read.copyText(from, "sla", metadata);
        from.at("extensionProperties").node().forEachEntry(metadata::set);
        if (!metadata.isEmpty()) {
            to.set("metadata", metadata);
        }
    }
}
