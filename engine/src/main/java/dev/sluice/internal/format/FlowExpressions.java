package dev.sluice.internal.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.expression.Values;
import dev.sluice.internal.expression.feel.syntax.Syntax;
import dev.sluice.internal.expression.feel.value.FeelFailure;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.json.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the expressions of a valid flow, for the checks that look at them all. */
public final class FlowExpressions {
    /** The fields where text that begins with {@code =} is only text. */
    private static final Set<String> PROSE = Set.of("name", "description", "form", "metadata", "layout", "$schema");

    /** The places whose fields of those names are meant. */
    private static final Pattern DESCRIBED =
            Pattern.compile("/triggers/[^/]+|(/steps/[^/]+)*(/(cases|branches|rules)/\\d+|/catch/[^/]+)?");

    private FlowExpressions() {}

    /** By JSON Pointer, in the file's order. */
    public static Map<String, Syntax> of(FlowDefinition flow) {
        Map<String, Syntax> found = new LinkedHashMap<>();
        collect(Json.read(flow.content(), JsonNode.class), "", found);
        return found;
    }

    private static void collect(JsonNode node, String path, Map<String, Syntax> found) {

        if (Values.isExpression(node)) {
            try {
                found.put(path, Syntax.parse(node.textValue().substring(1)));
            } catch (FeelFailure text) {
                // The flow is valid, so this is a field that is taken as written, such as a name in `unset`.
            }
        }
        for (int i = 0; node.isArray() && i < node.size(); i++) {
            collect(node.get(i), path + "/" + i, found);
        }
        boolean isGuarded = !path.isEmpty() && (node.has("form") || node.has("candidates"));
        node.forEachEntry((name, field) -> {
            String at = path + "/" + Place.escape(name);
            boolean isForPeople =
                    PROSE.contains(name) && DESCRIBED.matcher(path).matches();
            if (!isForPeople || (isGuarded && name.equals("description"))) {
                collect(field, at, found);
            }
        });
    }
}
