package dev.sluice.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/** An order in which no flow is published before what it relies on: the flows that it calls, and those that hear its events. */
final class PublishOrder {
    /** What one flow has to do with others. {@code calls} gives the key that each JSON Pointer names. */
    record Links(Map<String, String> calls, Set<String> emits, Set<String> awaits) {
        static Links of(JsonNode flow) {
            Links links = new Links(new TreeMap<>(), new TreeSet<>(), new TreeSet<>());
            flow.path("triggers").forEach(links::noteAwaited);
            links.noteWithin("", flow);
            return links;
        }

        /** A flow and a step both may have catches, and steps of their own. */
        private void noteWithin(String path, JsonNode owner) {
            owner.path("catch").forEach(this::noteAwaited);
            owner.path("steps").forEachEntry((id, step) -> {
                String at = path + "/steps/" + id;
                switch (step.path("type").asText()) {
                    case "call" -> calls.put(at + "/flow", step.path("flow").asText());
                    case "emit" -> emits.add(step.path("event").asText());
                    default -> noteAwaited(step);
                }
                noteWithin(at, step);
            });
        }

        private void noteAwaited(JsonNode wait) {
            if (wait.has("event")) {
                awaits.add(wait.path("event").asText());
            }
        }
    }

    private final Map<String, Set<String>> earlier = new TreeMap<>();
    private final Consumer<String> warn;

    private PublishOrder(Consumer<String> warn) {
        this.warn = warn;
    }

    /** Where flows rely on each other in a circle, calls win over events, and {@code warn} is told what gave way. */
    static List<String> of(SortedMap<String, Links> flows, Consumer<String> warn) {
        PublishOrder order = new PublishOrder(warn);
        flows.keySet().forEach(key -> order.earlier.put(key, new TreeSet<>()));
        flows.forEach((key, links) ->
                new TreeSet<>(links.calls().values()).forEach(called -> order.require(called, key, "which it calls")));
        flows.forEach((key, links) -> flows.forEach((listener, its) -> links.emits().stream()
                .filter(its.awaits()::contains)
                .findFirst()
                .ifPresent(event -> order.require(listener, key, "which waits for its event " + event))));
        Set<String> sorted = new LinkedHashSet<>();
        flows.keySet().forEach(key -> order.addWithEarlier(key, sorted));
        return List.copyOf(sorted);
    }

    private void require(String first, String then, String why) {
        if (first.equals(then) || !earlier.containsKey(first)) {
            return;
        }
        Set<String> beforeFirst = new HashSet<>();
        addWithEarlier(first, beforeFirst);
        if (beforeFirst.contains(then)) {
            warn.accept(then + " goes before " + first + ", " + why + ", because they rely on each other");
        } else {
            Objects.requireNonNull(earlier.get(then)).add(first);
        }
    }

    private void addWithEarlier(String key, Set<String> sorted) {
        if (!sorted.contains(key)) {
            Objects.requireNonNull(earlier.get(key)).forEach(first -> addWithEarlier(first, sorted));
            sorted.add(key);
        }
    }
}
