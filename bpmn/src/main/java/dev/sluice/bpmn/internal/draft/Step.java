package dev.sluice.bpmn.internal.draft;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import dev.sluice.bpmn.internal.xml.Element;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A step that is being written. Its fields may hold {@link Way}s. */
public final class Step {
    final String id;
    final Element origin;
    final ObjectNode fields = JsonNodeFactory.instance.objectNode();

    @Nullable
    Step scope;

    Step(String id, String type, Element origin, @Nullable Step scope) {
        this.id = id;
        this.origin = origin;
        this.scope = scope;
        fields.put("type", type);
    }

    public String id() {
        return id;
    }

    /** The element that it stands for or serves. */
    public Element origin() {
        return origin;
    }

    /** How many ways out the builder shows at its foot, with those that are not in use. */
    public int ways() {
        int conditional = (int)
                fields.path("branches").valueStream().filter(JsonNode::isObject).count();
        int own = is("choice")
                ? fields.path("cases").size() + 1
                : conditional > 0 ? conditional + 2 : is("wait", "end") ? 0 : 1;
        return own + fields.path("catch").size();
    }

    public ObjectNode fields() {
        return fields;
    }

    public boolean is(String... types) {
        return List.of(types).contains(fields.path("type").asText());
    }

    public Step put(String field, String value) {
        if (!value.isEmpty()) {
            fields.put(field, value);
        }
        return this;
    }

    public Step lead(String field, Way way) {
        fields.putPOJO(field, way);
        return this;
    }

    public ObjectNode metadata() {
        return fields.withObjectProperty("metadata");
    }

    static Stream<Step> targetsIn(JsonNode node) {
        return node instanceof POJONode held
                ? ((Way) held.getPojo()).target().stream()
                : node.valueStream().flatMap(Step::targetsIn);
    }

    /** A copy in which each way is an id. One that leads nowhere is left out. */
    static JsonNode resolved(JsonNode node) {
        if (node instanceof POJONode) {
            return targetsIn(node)
                    .findFirst()
                    .<JsonNode>map(step -> JsonNodeFactory.instance.textNode(step.id))
                    .orElse(JsonNodeFactory.instance.missingNode());
        }
        if (node.isArray()) {
            return JsonNodeFactory.instance
                    .arrayNode()
                    .addAll(node.valueStream()
                            .map(Step::resolved)
                            .filter(item -> !item.isMissingNode())
                            .toList());
        }
        if (!node.isObject()) {
            return node;
        }
        ObjectNode copy = JsonNodeFactory.instance.objectNode();
        node.forEachEntry((name, field) -> copy.set(name, resolved(field)));
        return copy.removeIf(JsonNode::isMissingNode);
    }
}
