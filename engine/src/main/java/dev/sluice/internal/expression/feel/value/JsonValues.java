package dev.sluice.internal.expression.feel.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.Limits;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.Numbers;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The way in from JSON text, and the way out to a plain JSON value. Both are paid for as they go. */
public final class JsonValues {
    /** Room for the lists and maps that an expression puts around the most deeply nested variable. */
    private static final int SPARE_LEVELS = 16;

    private static final int STEPS_PER_TOKEN = 2;

    private final Budget budget;
    /** The parser gives one object for a name however often it occurs. */
    private final Set<String> names = Collections.newSetFromMap(new IdentityHashMap<>(4));
    /** A lower bound of the size as JSON so far. A part that is shared counts each time, as it would there. */
    private long size;

    private JsonValues(Budget budget) {
        this.budget = budget;
    }

    public static @Nullable Object read(String json, Budget budget) {
        budget.scan(2L * json.length());
        long mark = budget.mark();
        // The parser copies a long string twice on its way.
        budget.hold(Heap.text(json.length()));
        budget.settle(mark, null);
        try (JsonParser parser = Json.MAPPER.createParser(json)) {
            Object value = new JsonValues(budget).read(parser, parser.nextToken());
            if (parser.nextToken() != null) {
                throw new FeelFailure("The text is not JSON: there is more after its end");
            }
            return value;
        } catch (IOException e) {
            throw new FeelFailure("The text is not JSON: "
                    + (e instanceof JsonProcessingException fault ? fault.getOriginalMessage() : e.getMessage()));
        }
    }

    /** Dates and durations become ISO text. What is plain already is not copied. */
    public static @Nullable Object plain(@Nullable Object value, Budget budget) {
        return value == null || value instanceof Boolean ? value : new JsonValues(budget).plain(value, 0);
    }

    private @Nullable Object read(JsonParser parser, @Nullable JsonToken token) throws IOException {
        budget.steps(STEPS_PER_TOKEN);
        if (token == null) {
            throw new FeelFailure("The text is not JSON: it is empty");
        }
        return switch (token) {
            case START_ARRAY -> readItems(parser);
            case START_OBJECT -> readFields(parser);
            case VALUE_STRING -> held(parser.getText());
            case VALUE_NUMBER_INT -> held(parser.getNumberValue());
            case VALUE_NUMBER_FLOAT -> held(parser.getDecimalValue());
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            default -> null;
        };
    }

    private List<@Nullable Object> readItems(JsonParser parser) throws IOException {
        List<@Nullable Object> items = budget.list(0);
        for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
            budget.add(items, read(parser, token));
        }
        return items;
    }

    private Map<String, @Nullable Object> readFields(JsonParser parser) throws IOException {
        Map<String, @Nullable Object> fields = budget.map(0);
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            budget.hold(Heap.ENTRY + (names.add(name) ? Heap.ENTRY + Heap.flat(name) : 0));
            fields.put(name, read(parser, parser.nextToken()));
        }
        return fields;
    }

    private Object held(Object flat) {
        budget.hold(Heap.flat(flat));
        return flat;
    }

    private @Nullable Object plain(@Nullable Object value, int level) {
        budget.step();
        if (level - SPARE_LEVELS > budget.limits().get(Limits.Name.NESTING_LEVELS)) {
            throw new FeelFailure("It builds a value that is nested too deeply (the limit NESTING_LEVELS)");
        }
        count(value instanceof String text ? text.length() + 2L : 2);
        return switch (value) {
            case null -> null;
            case String text -> text;
            case Boolean truth -> truth;
            case BigDecimal decimal -> {
                Number number = Numbers.plain(Decimals.of(decimal, budget));
                count(Numbers.digits(decimal) - 1);
                yield decimal.scale() > 0 ? number : held(number);
            }
            case Number number -> {
                count(number instanceof BigInteger large ? large.bitLength() / 4 : 0);
                yield number;
            }
            case List<?> items -> plainItems(items, level + 1);
            case Map<?, ?> fields -> plainFields(fields, level + 1);
            case Range range -> throw new FeelFailure("A range is not a JSON value");
            case Closure function -> throw new FeelFailure("A function is not a JSON value");
            default -> {
                budget.steps(Temporals.STEPS);
                yield plain(held(Temporals.iso(value)), level);
            }
        };
    }

    @SuppressWarnings("ReferenceEquality") // What came back as it was needs no copy.
    private List<?> plainItems(List<?> items, int level) {
        List<@Nullable Object> copy = null;
        for (int i = 0; i < items.size(); i++) {
            Object item = plain(items.get(i), level);
            if (item != items.get(i)) {
                if (copy == null) {
                    copy = budget.list(items.size());
                    copy.addAll(items);
                }
                copy.set(i, item);
            }
        }
        return copy == null ? items : copy;
    }

    @SuppressWarnings("ReferenceEquality")
    private Map<?, ?> plainFields(Map<?, ?> fields, int level) {
        Map<String, @Nullable Object> copy = null;
        for (Map.Entry<?, ?> field : fields.entrySet()) {
            String name = String.valueOf(field.getKey());
            count(name.length());
            // A function in a map is a helper for its other fields, and no part of the result.
            boolean isHelper = field.getValue() instanceof Closure;
            Object value = isHelper ? null : plain(field.getValue(), level);
            if (value != field.getValue()) {
                if (copy == null) {
                    copy = Contexts.copy(fields, budget);
                }
                if (isHelper) {
                    copy.remove(name);
                } else {
                    copy.put(name, value);
                }
            }
        }
        return copy == null ? fields : copy;
    }

    private void count(long bytes) {
        size += bytes;
        budget.checkSize(size);
    }
}
