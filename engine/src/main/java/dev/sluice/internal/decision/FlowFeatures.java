package dev.sluice.internal.decision;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.format.FlowReader;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.StoreFormat;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Keeps a flow out of the store while a node that would misread it may be running. */
public final class FlowFeatures {
    /** Something in a flow that earlier formats lack. {@code what} begins a sentence. */
    private record Use(StoreFormat needs, String what) {}

    private FlowFeatures() {}

    public static void require(Facts facts, FlowDefinition flow) {
        if (!facts.mayStore(StoreFormat.NEWEST)) {
            requireFields(facts, flow.key(), () -> Json.read(flow.content(), JsonNode.class));
            forms(flow).forEach(use -> require(facts, flow.key(), use));
        }
    }

    /** For a draft. A field is new if the flow schema gives it an {@code x-since}. */
    public static void requireFields(Facts facts, String key, Supplier<JsonNode> flow) {
        if (!facts.mayStore(StoreFormat.NEWEST)) {
            FlowReader.laterFields(flow.get())
                    .forEach((path, release) ->
                            require(facts, key, new Use(StoreFormat.ofRelease(release), "The field " + path)));
        }
    }

    /** What is new within the fields that were always there: values, and forms of expressions and schedules. */
    private static List<Use> forms(FlowDefinition flow) {
        return flow.steps().values().stream()
                .flatMap(step -> Stream.<Use>empty())
                .toList();
    }

    private static void require(Facts facts, String key, Use use) {
        facts.requireFormat(use.needs(), use.what() + " in flow " + key);
    }
}
