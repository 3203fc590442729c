package dev.sluice.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows in columns, of which one has numbers and is aligned to the right. With no rows, it is no text. */
final class TextTable {
    private final int numberColumn;
    private final List<List<String>> rows = new ArrayList<>();

    TextTable(int numberColumn, String... headings) {
        this.numberColumn = numberColumn;
        rows.add(List.of(headings));
    }

    void add(Object... cells) {
        rows.add(Stream.of(cells).map(Object::toString).toList());
    }

    @Override
    public String toString() {
        String format = IntStream.range(0, rows.getFirst().size())
                .mapToObj(column -> (column == numberColumn ? "%" : "%-")
                        + rows.stream()
                                .mapToInt(row -> row.get(column).length())
                                .reduce(1, Math::max) + "s")
                .collect(Collectors.joining("  "));
        return rows.size() == 1
                ? ""
                : rows.stream()
                        .map(row -> format.formatted(row.toArray()).stripTrailing())
                        .collect(Collectors.joining("\n", "\n", "\n"));
    }
}
