package dev.sluice.internal.draft;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

/** A field that names a step. Both are JSON Pointers into a flow, which may be unfinished. */
record Link(String field, String step) {
    private static final List<List<String>> FIELDS = List.of(
            List.of("start"),
            List.of("triggers", "*", "start"),
            List.of("steps", "*", "next"),
            List.of("steps", "*", "default"),
            List.of("steps", "*", "join"),
            List.of("steps", "*", "branches", "*"),
            List.of("steps", "*", "cases", "*", "next"),
            List.of("steps", "*", "catch", "*", "next"));

    /** Those that name a step which the flow does not have. */
    static List<Link> brokenIn(JsonNode flow) {
        List<Link> links = new ArrayList<>();
        FIELDS.forEach(pattern -> collect("", flow, pattern, links));
        links.removeIf(link -> !flow.at(link.step).isMissingNode());
        return links;
    }

    private static void collect(String path, JsonNode node, List<String> pattern, List<Link> links) {
        if (pattern.isEmpty()) {
            if (node.isTextual()) {
                links.add(new Link(path, Patch.inside("/steps", node.textValue())));
            }
            return;
        }
        String name = pattern.getFirst();
        List<String> rest = pattern.subList(1, pattern.size());
        if (!name.equals("*")) {
            collect(Patch.inside(path, name), node.path(name), rest, links);
        } else if (node.isArray()) {
            for (int index = 0; index < node.size(); index++) {
                collect(path + "/" + index, node.get(index), rest, links);
            }
        } else {
            node.forEachEntry((inner, value) -> collect(Patch.inside(path, inner), value, rest, links));
        }
    }
}
