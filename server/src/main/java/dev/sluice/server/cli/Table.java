package dev.sluice.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.server.wire.Wire;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine;

/** Rows of JSON in aligned columns. */
final class Table {
    private final SequencedMap<String, Function<JsonNode, String>> columns = new LinkedHashMap<>();

    Table column(String heading, String field) {
        return column(heading, row -> text(row.path(field)));
    }

    Table column(String heading, Function<JsonNode, String> cell) {
        columns.put(heading, cell);
        return this;
    }

    void print(JsonNode rows) {
        List<List<String>> lines = new ArrayList<>();
        lines.add(List.copyOf(columns.keySet()));
        rows.forEach(row ->
                lines.add(columns.values().stream().map(cell -> cell.apply(row)).toList()));
        align(lines);
    }

    /** Prints the rows, or says that there are no such things. */
    void print(JsonNode rows, String what) {
        if (rows.isEmpty()) {
            Terminal.say("No " + what + ".");
        } else {
            print(rows);
        }
    }

    void printFirstColumn(JsonNode rows) {
        rows.forEach(row -> Terminal.say(columns.firstEntry().getValue().apply(row)));
    }

    /** Prints one row, with a line for each column that has a value. */
    void printOne(JsonNode row) {
        align(columns.entrySet().stream()
                .map(column -> List.of(column.getKey() + ":", column.getValue().apply(row)))
                .filter(line -> !line.getLast().isEmpty())
                .toList());
    }

    /** Text as it is, nothing for null, and all else as JSON. */
    static String text(JsonNode value) {
        if (value.isMissingNode() || value.isNull()) {
            return "";
        }
        return value.isTextual() ? value.textValue() : Wire.write(value);
    }

    static void align(List<List<String>> rows) {
        List<List<String>> cells = rows.stream()
                .map(row -> row.stream()
                        .map(cell -> cell.isEmpty() ? "-" : Terminal.safe(cell))
                        .toList())
                .toList();
        int[] widths = IntStream.range(0, cells.isEmpty() ? 0 : cells.getFirst().size())
                .map(column -> cells.stream()
                        .mapToInt(row -> width(row.get(column)))
                        .max()
                        .orElse(0))
                .toArray();
        for (List<String> row : cells) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < row.size() - 1; column++) {
                line.append(row.get(column)).repeat(' ', widths[column] - width(row.get(column)) + 2);
            }
            Terminal.say(line.append(row.getLast()).toString());
        }
    }

    /** In a terminal, a Chinese, Japanese or Korean character takes two cells. */
    private static int width(String cell) {
        return CommandLine.Help.Ansi.OFF.new Text(cell.replace("@|", "  ")).getCJKAdjustedLength();
    }

    static String listed(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).collect(Collectors.joining(", "));
    }
}
