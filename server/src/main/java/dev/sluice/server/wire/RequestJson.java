package dev.sluice.server.wire;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Code;
import dev.sluice.internal.json.Json;
import java.io.IOException;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a request into a record, whose components are required unless they are {@code @Nullable}. */
public final class RequestJson {

    private static final ObjectMapper BOUNDED = Wire.MAPPER.copy();

    static {
        BOUNDED.getFactory()
                .setStreamReadConstraints(StreamReadConstraints.builder()
                        .maxTokenCount(Json.MOST_TOKENS)
                        .build());
    }

    /**
     * What a record's component asks of its JSON.
     *
     * @param nested the record that it holds, or holds a list of
     */
    private record Field(
            String name,
            boolean isRequired,
            boolean isList,
            @Nullable Class<?> nested) {
        static Field of(RecordComponent component) {
            boolean isList = component.getType() == List.class;
            Type inner = component.getGenericType() instanceof ParameterizedType list && isList
                    ? list.getActualTypeArguments()[0]
                    : component.getGenericType();
            return new Field(
                    Wire.nameOf(component),
                    !isNullable(component.getAnnotatedType()),
                    isList,
                    inner instanceof Class<?> nested && nested.isRecord() && nested != Key.class ? nested : null);
        }
    }

    /** Java parses a component's annotations anew each time that it is asked for them. */
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return Arrays.stream(type.getRecordComponents()).map(Field::of).toList();
        }
    };

    private RequestJson() {}

    /** Gives a missing node if there is nothing but white space. */
    public static JsonNode parse(byte[] json) {
        return parse(json, Wire.MAPPER);
    }

    /** As {@link #parse(byte[])}, for what a server is sent. */
    public static JsonNode parseBounded(byte[] json) {
        return parse(json, BOUNDED);
    }

    private static JsonNode parse(byte[] json, ObjectMapper mapper) {
        try {
            return mapper.readTree(json);
        } catch (StreamConstraintsException e) {
            throw new SluiceException(
                    Code.TOO_LARGE,
                    "The JSON is past a limit: " + e.getOriginalMessage().replaceAll(", from `.*`", ""),
                    e);
        } catch (JsonEOFException e) {
            throw malformed(e, "it ends too early");
        } catch (MismatchedInputException e) {
            throw malformed(e, "there is more after its end");
        } catch (JsonProcessingException e) {
            throw malformed(e, e.getOriginalMessage().replaceAll(" \\((for|start marker) .*|: enable `.*", ""));
        } catch (IOException | NumberFormatException e) {
            throw new SluiceException(Code.BAD_REQUEST, "The JSON is malformed: " + e.getMessage(), e);
        }
    }

    /** An empty body counts as an object without fields. */
    public static <T> T bind(JsonNode body, Class<T> type) {
        JsonNode fields = body.isMissingNode() ? Wire.MAPPER.createObjectNode() : body;
        if (!fields.isObject()) {
            throw refusal("The body must be a JSON object");
        }
        checkFields(fields, type);
        try {
            return Wire.MAPPER.treeToValue(fields, type);
        } catch (JsonMappingException e) {
            String field = e.getPath().stream()
                    .map(step -> step.getFieldName() != null ? step.getFieldName() : String.valueOf(step.getIndex()))
                    .collect(Collectors.joining("/"));
            throw refusal("The field '" + field + "' is wrong: " + reason(e));
        } catch (JsonProcessingException e) {
            throw refusal(e.getOriginalMessage());
        }
    }

    public static boolean isNullable(AnnotatedType type) {
        return type.isAnnotationPresent(Nullable.class);
    }

    public static List<String> fieldsOf(Class<?> type) {
        return FIELDS.get(type).stream().map(Field::name).toList();
    }

    private static void checkFields(JsonNode fields, Class<?> type) {
        if (!type.isAnnotationPresent(JsonIgnoreProperties.class)) {
            refuseUnknownFields(fields, type);
        }
        for (Field field : FIELDS.get(type)) {
            JsonNode value = fields.path(field.name());
            requireIfNeeded(value, field);
            Class<?> nested = field.nested();
            if (nested != null) {
                (value.isArray() ? value.valueStream() : Stream.of(value))
                        .filter(JsonNode::isObject)
                        .forEach(each -> checkFields(each, nested));
            }
        }
    }

    private static void refuseUnknownFields(JsonNode fields, Class<?> type) {
        List<String> known = fieldsOf(type);
        for (Map.Entry<String, JsonNode> field : fields.properties()) {
            if (!known.contains(field.getKey())) {
                throw refusal("Unknown field '" + field.getKey() + "'. The fields are: " + String.join(", ", known));
            }
        }
    }

    private static void requireIfNeeded(JsonNode value, Field field) {
        if ((value.isMissingNode() || value.isNull()) && field.isRequired()) {
            throw refusal("The field '" + field.name() + "' is required");
        }
        if (field.isList() && value.valueStream().anyMatch(JsonNode::isNull)) {
            throw refusal("The field '" + field.name() + "' must not contain null");
        }
    }

    private static String reason(JsonMappingException e) {
        if (!(e instanceof MismatchedInputException mismatch) || mismatch.getTargetType() == null) {
            return e.getOriginalMessage();
        }
        Class<?> type = mismatch.getTargetType();
        if (Map.class.isAssignableFrom(type) || type.isRecord()) {
            return "expected an object";
        } else if (Collection.class.isAssignableFrom(type)) {
            return "expected a list";
        } else if (type == Boolean.class) {
            return "expected true or false";
        }
        return type == String.class ? "expected text" : "expected a whole number";
    }

    private static SluiceException malformed(JsonProcessingException e, String reason) {
        JsonLocation at = e.getLocation();
        String place = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
        return refusal("The JSON is malformed" + place + ": " + reason);
    }

    private static SluiceException refusal(String message) {
        return new SluiceException(Code.BAD_REQUEST, message);
    }
}
