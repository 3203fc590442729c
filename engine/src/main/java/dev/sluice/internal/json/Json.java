package dev.sluice.internal.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The engine's one JSON mapping. A plain value is null, a Boolean, a String, an Integer, Long, BigInteger or
 * BigDecimal, or a List or Map of those.
 */
public final class Json {
    /** Its buffers are shared. By default each thread has its own, and every step runs on a new thread. */
    public static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .recyclerPool(JsonRecyclerPools.newConcurrentDequePool())
                    .build())
            .addModule(new JavaTimeModule())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            // An application's type may take only some of a value's fields.
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS, SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .build();

    /** In what a server is sent. Each name, value and bracket becomes an object in memory, however short its text. */
    public static final long MOST_TOKENS = 1_000_000;

    private static final ObjectMapper OF_STORED_RECORDS =
            MAPPER.copy().enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private Json() {}

    /**
     * Gives JSON text that any store can hold: written as bytes, U+0000 and surrogates come out escaped. This is for
     * what has been held to a size already. For anything else, use {@link #writeWithin}.
     *
     * @throws IllegalArgumentException if the value has no JSON form
     */
    public static String write(@Nullable Object value) {
        try {
            return new String(MAPPER.writeValueAsBytes(value), StandardCharsets.UTF_8);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e.getOriginalMessage(), e);
        }
    }

    /**
     * As {@link #write}, but empty if the text would have more than so many bytes. Writing stops there, so a small
     * value that stands for a huge text costs no more than the limit.
     *
     * @throws IllegalArgumentException if the value has no JSON form, or a number in it has too many digits
     */
    public static Optional<String> writeWithin(@Nullable Object value, long mostBytes) {
        BoundedOutput output = new BoundedOutput(mostBytes);
        try (JsonGenerator generator = new DigitGuard(MAPPER.createGenerator(output))) {
            MAPPER.writeValue(generator, value);
        } catch (IOException e) {
            if (output.overflowed()) {
                return Optional.empty();
            }
            throw new IllegalArgumentException(
                    e instanceof JsonProcessingException fault ? fault.getOriginalMessage() : e.getMessage(), e);
        }
        return Optional.of(output.text());
    }

    /** Gives the values of a tree as lists and maps. A number keeps its exponent until it is written. */
    public static @Nullable Object untree(JsonNode tree) {
        return MAPPER.convertValue(tree, Object.class);
    }

    /**
     * Reads JSON text as a type.
     *
     * @throws NotUnderstood if the type is one of Sluice's stored records and the text does not fit it. To pass over a
     *     field would be to ignore it, and to drop it at the next write.
     */
    public static <T> T read(String text, Class<T> type) {
        String owner = type.getPackageName();
        boolean isStored = owner.startsWith("dev.sluice.internal.") || owner.startsWith("dev.sluice.server.");
        try {
            return (isStored ? OF_STORED_RECORDS : MAPPER).readValue(text, type);
        } catch (JsonProcessingException e) {
            if (isStored && e instanceof MismatchedInputException) {
                throw new NotUnderstood(e.getOriginalMessage());
            }
            throw new IllegalArgumentException(e.getOriginalMessage(), e);
        }
    }

    /** As {@link #read}, for a part of a stored record that has been read as a tree. */
    public static <T> T readStored(JsonNode tree, Class<T> type) {
        try {
            return OF_STORED_RECORDS.treeToValue(tree, type);
        } catch (JsonProcessingException e) {
            throw new NotUnderstood(e.getOriginalMessage());
        }
    }

    /** Gives the plain value of JSON text. */
    public static @Nullable Object parse(String text) {
        return read(text, Object.class);
    }

    /** Gives the plain value of each JSON text, by name. */
    public static Map<String, @Nullable Object> parseValues(Map<String, String> texts) {
        Map<String, @Nullable Object> values = new TreeMap<>();
        texts.forEach((name, text) -> values.put(name, parse(text)));
        return values;
    }

    /**
     * How deep the lists and objects of JSON text go.
     *
     * @throws IllegalArgumentException if {@link #parse} would, as for a number of thousands of digits
     */
    public static int depth(String text) {
        try (JsonParser parser = MAPPER.createParser(text)) {
            int deepest = 0;
            while (parser.nextToken() != null) {
                deepest = Math.max(deepest, parser.getParsingContext().getNestingDepth());
            }
            return deepest;
        } catch (IOException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** Shows each field's name, if the text is an object, without building its values. */
    public static void forEachField(String text, Consumer<String> action) {
        try (JsonParser parser = MAPPER.createParser(text)) {
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                    action.accept(name);
                    parser.nextToken();
                    parser.skipChildren();
                }
            }
        } catch (IOException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** Gives text in quotes, with control characters escaped and other scripts left readable. */
    public static String quote(String text) {
        return MAPPER.getNodeFactory().textNode(text).toString();
    }

    /** Gives the plain values of a JSON object's fields. */
    @SuppressWarnings("unchecked")
    public static Map<String, @Nullable Object> parseObject(String text) {
        return read(text, LinkedHashMap.class);
    }
}
