package dev.sluice.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class PublishOrderTest {
    private final List<String> warnings = new ArrayList<>();

    /** Each flow is the inside of a JSON object, with single quotes. Their keys are a, b, c and so on. */
    private List<String> order(String... flows) {
        SortedMap<String, PublishOrder.Links> links = new TreeMap<>();
        for (String flow : flows) {
            JsonNode tree = Json.read("{" + flow.replace('\'', '"') + "}", JsonNode.class);
            links.put(Character.toString('a' + links.size()), PublishOrder.Links.of(tree));
        }
        return PublishOrder.of(links, warnings::add);
    }

    @Test
    void everyKindOfListenerGoesBeforeAnEmitterWithinScopes() {
        assertThat(order(
                        "'steps': {'s': {'type': 'scope', 'steps': {'t': {'type': 'scope', 'steps': {'e': {'type': 'emit', 'event': 'x'}}}}}}",
                        "'triggers': {'t': {'event': 'x'}}",
                        "'catch': {'c': {'event': 'x'}}",
                        "'steps': {'s': {'type': 'scope', 'steps': {'r': {'type': 'receive', 'event': 'x'}}}}",
                        "'steps': {'s': {'type': 'external', 'catch': {'c': {'event': 'x'}}}}",
                        "'steps': {'s': {'type': 'external', 'input': {'event': 'x'}}}"))
                .containsExactly("b", "c", "d", "e", "a", "f");
        assertThat(warnings).isEmpty();
    }

    @Test
    void inACircleACallWinsOverAnEvent() {
        assertThat(order(
                        "'steps': {'e': {'type': 'emit', 'event': 'x'}}",
                        "'catch': {'c': {'event': 'x'}}, 'steps': {'c': {'type': 'call', 'flow': 'a'}}"))
                .containsExactly("a", "b");
        assertThat(warnings)
                .containsExactly("a goes before b, which waits for its event x, because they rely on each other");
    }

    @Test
    void flowsThatCallThemselvesOrEachOtherAreStillPublishedOnce() {
        assertThat(order(
                        "'steps': {'c': {'type': 'call', 'flow': 'b'}, 'd': {'type': 'call', 'flow': 'a'}}",
                        "'steps': {'c': {'type': 'call', 'flow': 'a'}, 'd': {'type': 'call', 'flow': 'c'}}",
                        "'steps': {'c': {'type': 'call', 'flow': 'elsewhere'}}"))
                .containsExactly("c", "b", "a");
        assertThat(warnings).hasSize(1);
    }
}
