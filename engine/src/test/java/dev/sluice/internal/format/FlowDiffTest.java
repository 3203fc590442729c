package dev.sluice.internal.format;

import static dev.sluice.internal.format.FlowText.tree;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Change;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FlowDiffTest {
    @Test
    void listsWhatChangedByPath() {
        JsonNode before = tree("{a: {after: 24h, gone: null, n: 1.0}, list: [1, 2], grown: [1], layout: {a: {x: 1}}}");
        JsonNode after = tree("{list: [1, 3], grown: [1, 2], a: {n: 1.00, after: 5d, a/b: {c: 1}}}");
        assertThat(FlowDiff.between(before, after))
                .containsExactly(
                        new Change("/list/1", Change.Kind.CHANGED, 2, 3),
                        new Change("/grown", Change.Kind.CHANGED, List.of(1), List.of(1, 2)),
                        new Change("/a/n", Change.Kind.CHANGED, new BigDecimal("1.0"), new BigDecimal("1.00")),
                        new Change("/a/after", Change.Kind.CHANGED, "24h", "5d"),
                        new Change("/a/a~1b", Change.Kind.ADDED, null, Map.of("c", 1)),
                        new Change("/a/gone", Change.Kind.REMOVED, null, null));
    }

    @Test
    void aFirstVersionAddsEverything() {
        assertThat(FlowDiff.between(null, tree("{key: f, layout: {}}")))
                .containsExactly(new Change("/key", Change.Kind.ADDED, null, "f"));
    }
}
