package dev.sluice.internal.draft;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * A field that names a step, in a flow that may be unfinished.
 *
 * @param field a JSON Pointer
 * @param places those at which the step may be; none if it may be anywhere
 */
record Link(String field, String id, List<String> places) {
    private enum Reach {
        BESIDE,
        INSIDE,
        BESIDE_OR_INSIDE,
        ANYWHERE
    }

    private record Kind(Reach reach, List<String> pattern) {
        Kind(Reach reach, String... pattern) {
            this(reach, List.of(pattern));
        }
    }

    private static final List<Kind> OF_FLOW = List.of(
            new Kind(Reach.INSIDE, "start"),
            new Kind(Reach.INSIDE, "triggers", "*", "start"),
            new Kind(Reach.INSIDE, "catch", "*", "next"));

    private static final List<Kind> OF_STEP = List.of(
            new Kind(Reach.INSIDE, "start"),
            new Kind(Reach.BESIDE, "next"),
            new Kind(Reach.BESIDE, "undo"),
            new Kind(Reach.BESIDE, "default"),
            new Kind(Reach.BESIDE, "join"),
            new Kind(Reach.BESIDE, "branches", "*"),
            new Kind(Reach.BESIDE, "branches", "*", "next"),
            new Kind(Reach.BESIDE, "cases", "*", "next"),
            new Kind(Reach.BESIDE_OR_INSIDE, "catch", "*", "next"),
            new Kind(Reach.ANYWHERE, "of"));

    /** Those that name a step which the flow does not have where they can reach it. */
    static List<Link> brokenIn(JsonNode flow, StepPlaces steps) {
        List<Link> links = new ArrayList<>();
        collect("", flow, OF_FLOW, links);
        steps.stepsByPath().forEach((path, step) -> collect(path, step, OF_STEP, links));
        links.removeIf(link ->
                link.targetsIn(steps).stream().anyMatch(path -> link.places.isEmpty() || link.places.contains(path)));
        return links;
    }

    /** The steps that have its id, whether it can reach them or not. */
    List<String> targetsIn(StepPlaces steps) {
        return steps.namesakes(Patch.inside("", id));
    }

    private static void collect(String owner, JsonNode node, List<Kind> kinds, List<Link> links) {
        for (Kind kind : kinds) {
            find(owner, node, kind.pattern, (field, id) -> {
                List<String> holders = switch (kind.reach) {
                    case BESIDE -> List.of(StepPlaces.holderOf(owner));
                    case INSIDE -> List.of(owner);
                    case BESIDE_OR_INSIDE -> List.of(StepPlaces.holderOf(owner), owner);
                    case ANYWHERE -> List.of();
                };
                links.add(new Link(
                        field,
                        id,
                        holders.stream()
                                .map(holder -> Patch.inside(holder + "/steps", id))
                                .toList()));
            });
        }
    }

    private static void find(String path, JsonNode node, List<String> pattern, BiConsumer<String, String> found) {
        if (pattern.isEmpty()) {
            if (node.isTextual()) {
                found.accept(path, node.textValue());
            }
            return;
        }
        String name = pattern.getFirst();
        List<String> rest = pattern.subList(1, pattern.size());
        if (!name.equals("*")) {
            find(Patch.inside(path, name), node.path(name), rest, found);
        } else if (node.isArray()) {
            for (int index = 0; index < node.size(); index++) {
                find(path + "/" + index, node.get(index), rest, found);
            }
        } else {
            node.forEachEntry((inner, value) -> find(Patch.inside(path, inner), value, rest, found));
        }
    }
}
