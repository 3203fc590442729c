package dev.sluice.internal.decision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.sluice.Limits;
import dev.sluice.internal.format.FlowReader;
import dev.sluice.internal.json.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each value here is small, and stands for more text than any heap holds. */
class ExpansionTest {
    private static final BigDecimal LONGEST = new BigDecimal("1e989");
    private final Bounds bounds = new Bounds(Limits.defaults());

    @Test
    void writingStopsAtTheLimit() {
        List<BigDecimal> terabytes = Collections.nCopies(Integer.MAX_VALUE, LONGEST);
        assertThatThrownBy(() -> bounds.variable("a", terabytes)).hasMessageContaining("VARIABLE_BYTES");
        assertThatThrownBy(() -> bounds.eventData(terabytes)).hasMessageContaining("VARIABLE_BYTES");
    }

    @Test
    void variablesAreCountedAsTheyAreWritten() {
        List<BigDecimal> megabyte = Collections.nCopies(1_000, LONGEST);
        Map<String, Object> many =
                IntStream.range(0, 100_000).boxed().collect(Collectors.toMap(i -> "v" + i, i -> megabyte));
        assertThatThrownBy(() -> bounds.variables(many)).hasMessageContaining("INSTANCE_VARIABLES_BYTES");
    }

    @Test
    void aNumberHasAtMost990Digits() {
        assertThat(bounds.variable("a", LONGEST)).hasSize(990);
        for (Object number : List.of(
                new BigDecimal("1e990"),
                new BigDecimal("1e-990"),
                new BigDecimal("1e999999999"),
                BigInteger.TEN.pow(990),
                Json.read("[1e991]", JsonNode.class))) {
            assertThatThrownBy(() -> bounds.variable("a", number)).hasMessageContaining("990 digits");
        }
    }

    @Test
    void aValueOfExactlyTheLimitFits() {
        assertThat(Json.writeWithin("é", 4)).contains("\"é\"");
        assertThat(Json.writeWithin("é", 3)).isEmpty();
    }

    @Test
    void aTreeKeepsItsExponents() {
        assertThat(Json.untree(Json.read("[1e989, 1.10]", JsonNode.class)))
                .isEqualTo(List.of(LONGEST, new BigDecimal("1.10")));
    }

    @Test
    void aFlowIsMeasuredAsItWouldBeStored() {
        FlowReader reader = new FlowReader(Limits.defaults());
        String numbers = "[" + "1e989,".repeat(100_000) + "1]";
        assertThatThrownBy(() -> reader.read("metadata: " + numbers, "flow")).hasMessageContaining("FLOW_FILE_BYTES");
        JsonNode tree = JsonNodeFactory.instance.objectNode().set("metadata", Json.read(numbers, JsonNode.class));
        assertThatThrownBy(() -> reader.read(tree, "flow")).hasMessageContaining("FLOW_FILE_BYTES");
    }
}
