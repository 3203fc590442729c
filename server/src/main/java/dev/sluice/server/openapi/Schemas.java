package dev.sluice.server.openapi;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.Page;
import dev.sluice.Sluice;
import dev.sluice.server.wire.Key;
import dev.sluice.server.wire.Part;
import dev.sluice.server.wire.RequestJson;
import dev.sluice.server.wire.Scalars;
import dev.sluice.server.wire.Wire;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.models.media.Schema;
import org.eclipse.microprofile.openapi.models.media.Schema.SchemaType;
import org.jboss.resteasy.reactive.RestResponse;

/** Describes Java types as {@link Wire} maps them. The scanner knows neither its spellings nor what may be null. */
final class Schemas {
    /** An answer has all its fields, null or not. A request may leave out those that may be null, and add none. */
    enum Use {
        REQUEST,
        ANSWER
    }

    private final Map<String, Schema> named = new TreeMap<>();

    Map<String, Schema> named() {
        return named;
    }

    /** Describes the type's values other than null. */
    Schema of(AnnotatedType type, Use use) {
        if (!(type instanceof AnnotatedParameterizedType generic)) {
            return of((Class<?>) type.getType(), use);
        }
        Type raw = ((ParameterizedType) generic.getType()).getRawType();
        AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
        AnnotatedType content = arguments[arguments.length - 1];
        if (raw == List.class) {
            return typed(SchemaType.ARRAY).items(of(content, use));
        } else if (raw == Map.class) {
            return typed(SchemaType.OBJECT).additionalPropertiesSchema(of(content, use));
        } else if (raw == Page.class) {
            return define(
                    name((Class<?>) content.getType()) + "Page",
                    () -> typed(SchemaType.OBJECT)
                            .addProperty("items", typed(SchemaType.ARRAY).items(of(content, use)))
                            .addProperty("next", orNull(typed(SchemaType.STRING)))
                            .required(List.of("items", "next")));
        } else if (raw == RestResponse.class || raw == Part.class) {
            return of(content, use);
        }
        throw new IllegalArgumentException("No schema is known for " + type);
    }

    Schema of(Class<?> type, Use use) {
        if (type == Object.class) {
            return OASFactory.createSchema().description("Any JSON value");
        } else if (type == String.class) {
            return typed(SchemaType.STRING);
        } else if (type == int.class || type == Integer.class) {
            return typed(SchemaType.INTEGER).format("int32");
        } else if (type == long.class || type == Long.class) {
            return typed(SchemaType.INTEGER).format("int64");
        } else if (type == boolean.class || type == Boolean.class) {
            return typed(SchemaType.BOOLEAN);
        } else if (type == Instant.class) {
            return typed(SchemaType.STRING).format("date-time");
        } else if (type == Duration.class) {
            return typed(SchemaType.STRING).description("A duration, such as 30s, 1h30m, 5 days or PT30S");
        } else if (type == Key.class) {
            return typed(SchemaType.STRING)
                    .addType(SchemaType.NUMBER)
                    .description("Text, or a number that counts as its digits");
        }
        return define(name(type), () -> compound(type, use));
    }

    private Schema compound(Class<?> type, Use use) {
        if (type.isEnum()) {
            return typed(SchemaType.STRING).enumeration(List.copyOf(Scalars.names(type)));
        } else if (type.isSealed()) {
            return OASFactory.createSchema()
                    .anyOf(Arrays.stream(type.getPermittedSubclasses())
                            .map(form -> of(form, use))
                            .toList());
        }
        Schema schema = typed(SchemaType.OBJECT);
        boolean writesNulls = use == Use.ANSWER && !type.isAnnotationPresent(JsonInclude.class);
        for (RecordComponent component : type.getRecordComponents()) {
            String name = Wire.nameOf(component);
            boolean nullable = RequestJson.isNullable(component.getAnnotatedType());
            Schema value = of(component.getAnnotatedType(), use);
            schema.addProperty(name, nullable && (writesNulls || use == Use.REQUEST) ? orNull(value) : value);
            if (writesNulls || !nullable) {
                schema.addRequired(name);
            }
        }
        boolean closed = use == Use.REQUEST && !type.isAnnotationPresent(JsonIgnoreProperties.class);
        return closed
                ? schema.additionalPropertiesSchema(OASFactory.createSchema().booleanSchema(false))
                : schema;
    }

    private Schema define(String name, Supplier<Schema> schema) {
        if (!named.containsKey(name)) {
            named.put(name, schema.get());
        }
        return OASFactory.createSchema().ref(name);
    }

    /** The engine's nested types, such as three named State, take the name of the type around them. */
    private static String name(Class<?> type) {
        Class<?> outer = type.getEnclosingClass();
        boolean qualified = outer != null && outer.getPackage().equals(Sluice.class.getPackage());
        return (outer != null && qualified ? outer.getSimpleName() : "") + type.getSimpleName();
    }

    private static Schema orNull(Schema schema) {
        if (schema.getRef() != null) {
            return OASFactory.createSchema().anyOf(List.of(schema, typed(SchemaType.NULL)));
        }
        return schema.getType() == null ? schema : schema.addType(SchemaType.NULL);
    }

    static Schema typed(SchemaType type) {
        return OASFactory.createSchema().addType(type);
    }
}
