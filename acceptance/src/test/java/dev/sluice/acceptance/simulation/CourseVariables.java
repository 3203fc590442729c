package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.VARIABLES;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.internal.json.Json;

/** The variables of a {@link Course} and of its scopes, and the few expressions that generated flows have on them. */
final class CourseVariables {
    private final ObjectNode ofInstance = Json.MAPPER.createObjectNode();

    void start(JsonNode variables) {
        variables.forEachEntry(ofInstance::set);
    }

    /** As it is seen inside {@code place}, which is null for the flow. */
    JsonNode get(String name, Token place) {
        JsonNode value = variablesOf(ownerOf(name, false, place)).get(name);
        return value == null ? NullNode.getInstance() : value;
    }

    /** A literal, or {@code = name}. */
    JsonNode evaluate(JsonNode value, Token place) {
        return value.asText().startsWith("= ") ? get(value.asText().substring(2), place) : value;
    }

    /** Only {@code = name = literal} can be. */
    boolean isTrue(JsonNode condition, Token place) {
        String[] words = condition.asText().split(" ", -1);
        return words.length == 4 && get(words[1], place).toString().equals(words[3]);
    }

    /** Gives a frame those of its step's {@code with} that it lacks. */
    void give(Token frame, JsonNode scope) {
        ObjectNode more = Json.MAPPER.createObjectNode();
        scope.path("with").forEachEntry((name, value) -> more.set(name, evaluate(value, frame)));
        more.forEachEntry(frame.variables::putIfAbsent);
    }

    JsonNode outputOf(Token frame, JsonNode scope) {
        return scope.has("output") ? evaluate(scope.get("output"), frame) : frame.variables.deepCopy();
    }

    /** Follows a {@code variables.changed}, which must have written each where the scopes around {@code place} say. */
    void write(Transition.Entry change, Token place) {
        change.data().path("set").forEachEntry((name, value) -> {
            Token owner = ownerOf(name, StepFields.RESULTS.contains(name), place);
            VARIABLES.require(
                    change.text("scope").equals(owner == null ? "" : owner.step),
                    "%s of %s belongs to %s",
                    name,
                    change,
                    owner);
            VARIABLES.require(
                    !name.equals(FlowGenerator.COUNT)
                            || value.asInt() == get(name, place).asInt() + 1,
                    "%s counts on from %s",
                    change,
                    get(name, place));
            variablesOf(owner).set(name, value);
        });
        for (JsonNode name : change.data().path("unset")) {
            VARIABLES.require(ownerOf(name.asText(), false, place) == null, "%s unsets what a scope hides", change);
            ofInstance.remove(name.asText());
        }
    }

    private static Token ownerOf(String name, boolean isResult, Token place) {
        Token owner = place;
        while (owner != null && !owner.variables.has(name) && !(isResult && owner.keepsResults)) {
            owner = owner.holder;
        }
        return owner;
    }

    private ObjectNode variablesOf(Token owner) {
        return owner == null ? ofInstance : owner.variables;
    }
}
