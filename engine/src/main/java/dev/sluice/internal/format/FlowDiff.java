package dev.sluice.internal.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sluice.Change;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The structural difference between two flows. Field order and layout make none. */
public final class FlowDiff {
    private FlowDiff() {}

    /** With no flow before, each top-level field is an addition. */
    public static List<Change> between(@Nullable JsonNode before, JsonNode after) {
        List<Change> changes = new ArrayList<>();
        compare(
                "",
                FlowReader.withoutLayout(before == null ? MissingNode.getInstance() : before),
                FlowReader.withoutLayout(after),
                changes);
        return List.copyOf(changes);
    }

    private static void compare(String path, JsonNode before, JsonNode after, List<Change> changes) {
        if (before.isMissingNode()) {
            changes.add(new Change(path, Change.Kind.ADDED, null, plain(after)));
        } else if (after.isMissingNode()) {
            changes.add(new Change(path, Change.Kind.REMOVED, plain(before), null));
        } else if (before.isObject() && after.isObject()) {
            Stream.concat(after.propertyStream(), before.propertyStream())
                    .map(Map.Entry::getKey)
                    .distinct()
                    .forEach(name ->
                            compare(path + "/" + Place.escape(name), before.path(name), after.path(name), changes));
        } else if (before.isArray() && after.isArray() && before.size() == after.size()) {
            // Items have no identity, so a list of another length is one change.
            for (int i = 0; i < after.size(); i++) {
                compare(path + "/" + i, before.get(i), after.get(i), changes);
            }
        } else if (!Json.write(before).equals(Json.write(after))) {
            changes.add(new Change(path, Change.Kind.CHANGED, plain(before), plain(after)));
        }
    }

    private static @Nullable Object plain(JsonNode value) {
        return Json.parse(Json.write(value));
    }
}
