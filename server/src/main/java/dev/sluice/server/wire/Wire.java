package dev.sluice.server.wire;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.LogicalType;
import dev.sluice.BatchRun;
import dev.sluice.Incident;
import dev.sluice.Instance;
import dev.sluice.Wait;
import dev.sluice.server.access.Role;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The mapping between Java values and the API's JSON. It guesses nothing and drops no digit. */
public final class Wire {
    private static final String CATCH = "catch";

    private static final DateTimeFormatter MILLISECONDS =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    public static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .withCoercionConfig(
                    LogicalType.Textual,
                    text -> text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                            .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                            .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
            .addMixIn(Wait.Timer.class, TimerNames.class)
            .addModule(scalars())
            .build();

    private Wire() {}

    public static String write(@Nullable Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e.getOriginalMessage(), e);
        }
    }

    /** The name that a record's component has in JSON. */
    public static String nameOf(RecordComponent component) {
        if (component.getDeclaringRecord() == Wait.Timer.class
                && component.getName().equals("catchId")) {
            return CATCH;
        }
        JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
        return renamed == null ? component.getName() : renamed.value();
    }

    /** {@code catch} is a keyword in Java. */
    private interface TimerNames {
        @JsonProperty(CATCH)
        @Nullable
        String catchId();
    }

    private static SimpleModule scalars() {
        SimpleModule module = new SimpleModule();
        module.addSerializer(Instant.class, new JsonSerializer<>() {
            @Override
            public void serialize(Instant time, JsonGenerator out, SerializerProvider provider) throws IOException {
                out.writeString(MILLISECONDS.format(time));
            }
        });
        read(module, Key.class, value -> new Key(Scalars.key(value)));
        read(module, Duration.class, value -> Scalars.duration(value.toString()));
        read(module, Instant.class, value -> Scalars.time(value.toString()));
        read(module, Instance.State.class, value -> Scalars.constant(Instance.State.class, value.toString()));
        read(module, Incident.State.class, value -> Scalars.constant(Incident.State.class, value.toString()));
        read(module, BatchRun.Kind.class, value -> Scalars.constant(BatchRun.Kind.class, value.toString()));
        read(module, Role.class, value -> Scalars.constant(Role.class, value.toString()));
        return module;
    }

    private static <T> void read(SimpleModule module, Class<T> type, Function<Object, T> convert) {
        module.addDeserializer(type, new JsonDeserializer<>() {
            @Override
            public T deserialize(JsonParser in, DeserializationContext context) throws IOException {
                try {
                    return convert.apply(context.readValue(in, Object.class));
                } catch (IllegalArgumentException e) {
                    throw JsonMappingException.from(in, String.valueOf(e.getMessage()));
                }
            }
        });
    }
}
