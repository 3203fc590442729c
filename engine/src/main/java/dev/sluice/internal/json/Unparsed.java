package dev.sluice.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import java.io.IOException;
import java.io.Serializable;
import java.io.StringWriter;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Plain values that stay JSON text until someone looks into them. Parsed, JSON can take twenty times the memory of its
 * text, and most that the engine reads is only written out again: into an answer, a parcel or a child's variables.
 */
public final class Unparsed {
    private Unparsed() {}

    /** As {@link Json#parse}. */
    public static @Nullable Object value(String text) {
        return switch (text.charAt(0)) {
            case '{' -> object(text);
            case '[' -> new Items(new Source<>(() -> items(text), out -> copy(text, out)));
            default -> Json.parse(text);
        };
    }

    /** As {@link Json#parseObject}. */
    public static Map<String, @Nullable Object> object(String text) {
        return new Fields(new Source<>(() -> Json.parseObject(text), out -> copy(text, out)));
    }

    /** As {@link Json#parseValues}. */
    public static Map<String, @Nullable Object> values(
            Map<String, String> texts, UnaryOperator<Map<String, @Nullable Object>> view) {
        return new Fields(new Source<>(() -> view.apply(Json.parseValues(texts)), out -> {
            out.writeStartObject();
            for (String name : new TreeSet<>(texts.keySet())) {
                out.writeFieldName(name);
                copy(Objects.requireNonNull(texts.get(name)), out);
            }
            out.writeEndObject();
        }));
    }

    public static Map<String, @Nullable Object> values(Map<String, String> texts) {
        return values(texts, UnaryOperator.identity());
    }

    /** Reads a field of a stored record in this way. */
    public static final class Reader extends JsonDeserializer<@Nullable Object> {
        @Override
        public @Nullable Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
            StringWriter text = new StringWriter();
            try (JsonGenerator out = Json.MAPPER.createGenerator(text)) {
                copy(in, out);
            }
            return value(text.toString());
        }
    }

    @SuppressWarnings("unchecked")
    private static List<@Nullable Object> items(String text) {
        return Json.read(text, ArrayList.class);
    }

    private static void copy(String text, JsonGenerator out) throws IOException {
        try (JsonParser in = Json.MAPPER.createParser(text)) {
            in.nextToken();
            copy(in, out);
        }
    }

    /** Copies the value at which the parser stands, with every digit. */
    private static void copy(JsonParser in, JsonGenerator out) throws IOException {
        int depth = 0;
        do {
            JsonToken token = in.currentToken();
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            out.copyCurrentEventExact(in);
        } while (depth > 0 && in.nextToken() != null);
    }

    private interface Copy {
        void to(JsonGenerator out) throws IOException;
    }

    private static final class Source<T> {
        private final Supplier<T> parse;
        private final Copy copy;
        private @Nullable T parsed;

        Source(Supplier<T> parse, Copy copy) {
            this.parse = parse;
            this.copy = copy;
        }

        synchronized T parsed() {
            if (parsed == null) {
                parsed = parse.get();
            }
            return parsed;
        }

        /** Once it is parsed, it may have been changed. */
        void write(JsonGenerator out, SerializerProvider provider) throws IOException {
            T known = ifParsed();
            if (known == null) {
                copy.to(out);
            } else {
                provider.defaultSerializeValue(known, out);
            }
        }

        private synchronized @Nullable T ifParsed() {
            return parsed;
        }
    }

    private interface Lazy extends JsonSerializable {
        Source<?> source();

        @Override
        default void serialize(JsonGenerator out, SerializerProvider provider) throws IOException {
            source().write(out, provider);
        }

        @Override
        default void serializeWithType(JsonGenerator out, SerializerProvider provider, TypeSerializer types)
                throws IOException {
            Object parsed = source().parsed();
            provider.findValueSerializer(parsed.getClass()).serializeWithType(parsed, out, provider, types);
        }
    }

    private static final class Fields extends AbstractMap<String, @Nullable Object> implements Lazy, Serializable {
        private static final long serialVersionUID = 1;
        private final transient Source<Map<String, @Nullable Object>> source;

        Fields(Source<Map<String, @Nullable Object>> source) {
            this.source = source;
        }

        @Override
        public Source<?> source() {
            return source;
        }

        @Override
        public Set<Entry<String, @Nullable Object>> entrySet() {
            return source.parsed().entrySet();
        }

        @Override
        public boolean containsKey(Object name) {
            return source.parsed().containsKey(name);
        }

        @Override
        public @Nullable Object get(Object name) {
            return source.parsed().get(name);
        }

        @Override
        public @Nullable Object put(String name, @Nullable Object value) {
            return source.parsed().put(name, value);
        }

        private Object writeReplace() {
            return source.parsed();
        }
    }

    private static final class Items extends AbstractList<@Nullable Object> implements Lazy, Serializable {
        private static final long serialVersionUID = 1;
        private final transient Source<List<@Nullable Object>> source;

        Items(Source<List<@Nullable Object>> source) {
            this.source = source;
        }

        @Override
        public Source<?> source() {
            return source;
        }

        @Override
        public int size() {
            return source.parsed().size();
        }

        @Override
        public @Nullable Object get(int index) {
            return source.parsed().get(index);
        }

        @Override
        public @Nullable Object set(int index, @Nullable Object item) {
            return source.parsed().set(index, item);
        }

        @Override
        public void add(int index, @Nullable Object item) {
            source.parsed().add(index, item);
        }

        @Override
        public @Nullable Object remove(int index) {
            return source.parsed().remove(index);
        }

        private Object writeReplace() {
            return source.parsed();
        }
    }
}
