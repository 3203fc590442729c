package dev.sluice.sql.internal;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.row.Skim;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One value that a {@link Bulk} takes from each of its rows. */
record Column<R>(String name, Type type, Function<R, @Nullable Object> getter) {
    enum Type {
        TEXT,
        JSON,
        NUMBER,
        FLAG
    }

    static <R> Column<R> text(String name, Function<R, @Nullable String> getter) {
        return new Column<>(name, Type.TEXT, row -> {
            String text = getter.apply(row);
            return text == null ? null : NulEscape.apply(text);
        });
    }

    static <R> Column<R> json(String name, Function<R, @Nullable Object> getter) {
        return new Column<>(name, Type.JSON, row -> {
            Object value = getter.apply(row);
            return value == null ? null : Json.write(value);
        });
    }

    static <R> Column<R> number(String name, Function<R, @Nullable Number> getter) {
        return new Column<>(name, Type.NUMBER, row -> {
            Number number = getter.apply(row);
            return number == null ? null : number.longValue();
        });
    }

    static <R> Column<R> flag(String name, Predicate<R> getter) {
        return new Column<>(name, Type.FLAG, getter::test);
    }

    Column<R> named(String other) {
        return new Column<>(other, type, getter);
    }

    /** The same columns, of a part of a larger row. They are null where the part is. */
    static <R, P> List<Column<R>> within(Function<R, @Nullable P> partOf, List<Column<P>> columns) {
        return columns.stream()
                .map(column -> new Column<R>(column.name, column.type, row -> {
                    P part = partOf.apply(row);
                    return part == null ? null : column.getter.apply(part);
                }))
                .toList();
    }

    static <R> List<Column<R>> concat(List<Column<R>> first, List<Column<R>> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    static <R> List<@Nullable Object> valuesOf(List<Column<R>> columns, R row) {
        List<@Nullable Object> values = new ArrayList<>(columns.size());
        columns.forEach(column -> values.add(column.getter.apply(row)));
        return values;
    }

    static String names(List<? extends Column<?>> columns) {
        return each(columns, "#");
    }

    /** The names, with a null in place of a {@code body} that is too large. */
    static String skimmed(List<? extends Column<?>> columns, Skim skim) {
        return skimmed(columns, skim, "body", "octet_length(body) <= " + skim.mostBytes());
    }

    /** The names, with a null in place of the column {@code large} unless the condition holds. */
    static String skimmed(List<? extends Column<?>> columns, Skim skim, String large, String fits) {
        return columns.stream()
                .map(Column::name)
                .map(name -> name.equals(large) && skim != Skim.WHOLE
                        ? "CASE WHEN " + fits + " THEN " + name + " END"
                        : name)
                .collect(Collectors.joining(", "));
    }

    /** Lists {@code pattern} once for each column, with the column's name for each #. */
    static String each(List<? extends Column<?>> columns, String pattern) {
        return columns.stream()
                .map(column -> pattern.replace("#", column.name()))
                .collect(Collectors.joining(", "));
    }
}
