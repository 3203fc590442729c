package dev.sluice.sql.internal;

import dev.sluice.internal.store.query.TimeRange;
import dev.sluice.internal.store.row.StoredText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement, or part of one, with its values. Values never become part of the text. */
final class Sql {
    private final StringBuilder text = new StringBuilder();
    private final List<@Nullable Object> values = new ArrayList<>();

    static Sql of(String text, Object... values) {
        return new Sql().add(text, values);
    }

    Sql add(String more, Object... moreValues) {
        text.append(more);
        for (Object value : moreValues) {
            values.add(value instanceof String string ? NulEscape.apply(string) : value);
        }
        return this;
    }

    /** Adds values that a {@link Column} has made storable. */
    Sql addAsTheyAre(List<? extends @Nullable Object> storable) {
        values.addAll(storable);
        return this;
    }

    Sql add(Sql more) {
        text.append(more.text);
        values.addAll(more.values);
        return this;
    }

    /** Adds a condition with one value, unless that is null. */
    Sql andIfGiven(String condition, @Nullable Object value) {
        return value == null
                ? this
                : add(" AND " + condition, value instanceof Enum<?> constant ? constant.name() : value);
    }

    Sql andBeginningWith(String column, @Nullable String prefix) {
        return prefix == null
                ? this
                : add(" AND " + column + " >= ? AND " + column + " < ?", prefix, StoredText.pastPrefix(prefix));
    }

    Sql andWithin(String column, TimeRange range) {
        return range.equals(TimeRange.ANY)
                ? this
                : add(" AND " + column + " >= ? AND " + column + " < ?", range.from(), range.before());
    }

    String text() {
        return text.toString();
    }

    List<@Nullable Object> values() {
        return values;
    }
}
