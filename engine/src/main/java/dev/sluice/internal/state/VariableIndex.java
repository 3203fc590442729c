package dev.sluice.internal.state;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Shelf;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One indexed variable of a flow, as a document for each instance in which it is a number, a text or a boolean. The ids
 * sort by value, and within a value newest first. They shorten values, so what they find is still to be checked.
 *
 * @param generation the flow's, since which it has been indexed
 */
public record VariableIndex(String flow, String path, long generation) {
    private static final int ORDERED_BYTES = 32;

    public static List<VariableIndex> of(FlowState flow) {
        return flow.indexes().entrySet().stream()
                .map(index -> new VariableIndex(flow.key(), index.getKey(), index.getValue()))
                .toList();
    }

    /** Under it, all the indexes of the flow. */
    public static DocumentKey all(String flow) {
        return Shelf.VARIABLE_INDEX.key(flow + "/");
    }

    public static boolean holds(JsonNode value) {
        return value.isNumber() || value.isTextual() || value.isBoolean();
    }

    public DocumentKey entries() {
        return Names.within(
                all(flow), Names.digest(path, Long.toString(generation)).substring(0, 12) + "/");
    }

    /** Under it, the entries of all values of that one's kind. */
    public DocumentKey ofKind(JsonNode value) {
        return Names.within(entries(), value.isNumber() ? "n/" : value.isTextual() ? "t/" : "b/");
    }

    /** Under it, those of the values that sort as this one does. */
    public DocumentKey near(JsonNode value) {
        return Names.within(ofKind(value), sortable(value) + "/");
    }

    /** Under it, those of this value. */
    public DocumentKey having(JsonNode value) {
        String exact =
                value.isNumber() ? value.decimalValue().stripTrailingZeros().toString() : Json.write(value);
        return Names.within(near(value), Names.digest(exact).substring(0, 8) + "/");
    }

    public Optional<Document> entryOf(Position instance, Map<String, String> variables) {
        return Optional.of(Comparison.valueAt(path, variables))
                .filter(VariableIndex::holds)
                .map(value ->
                        new Document(Names.within(having(value), Names.newestFirst(instance)), 1, null, instance.id()));
    }

    /** The instance's entries in all the indexes of its flow. */
    public static List<Document> entriesOf(FlowState flow, InstanceRow row) {
        return of(flow).stream()
                .flatMap(index -> index.entryOf(row.position(), row.variables()).stream())
                .toList();
    }

    private static String sortable(JsonNode value) {
        if (value.isNumber()) {
            long bits = Double.doubleToLongBits(value.decimalValue().doubleValue());
            return HexFormat.of().toHexDigits(bits < 0 ? ~bits : bits | Long.MIN_VALUE);
        }
        String text = value.asText();
        ByteBuffer start = ByteBuffer.allocate(ORDERED_BYTES + 3);
        // Three bytes to a code point keep the order of every text, which UTF-8 would not of half a surrogate pair.
        for (int at = 0; at < text.length() && start.position() < ORDERED_BYTES; at = text.offsetByCodePoints(at, 1)) {
            int point = text.codePointAt(at);
            if (point < 0x80) {
                start.put((byte) point);
            } else {
                start.put((byte) (0x80 | point >> 16)).putShort((short) point);
            }
        }
        return HexFormat.of().formatHex(start.array(), 0, start.position());
    }
}
