package dev.sluice.server.http;

import dev.sluice.server.wire.Scalars;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.ext.ParamConverter;
import jakarta.ws.rs.ext.ParamConverterProvider;
import jakarta.ws.rs.ext.Provider;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads parameters of the path and the query. Left to JAX-RS, a wrong one would be answered with 404. */
@Provider
public final class ParameterReaders implements ParamConverterProvider {
    private static final Map<Class<?>, Function<String, Object>> BY_TYPE = Map.of(
            int.class,
            Scalars::integer,
            Integer.class,
            Scalars::integer,
            long.class,
            Scalars::revision,
            Long.class,
            Scalars::revision,
            boolean.class,
            Scalars::truth,
            Boolean.class,
            Scalars::truth,
            Duration.class,
            Scalars::duration);

    @Override
    public <T> @Nullable ParamConverter<T> getConverter(Class<T> type, Type generic, Annotation[] annotations) {
        Function<String, Object> read = type.isEnum() ? text -> Scalars.constant(type, text) : BY_TYPE.get(type);
        return read == null ? null : new Converter<>(read);
    }

    private record Converter<T>(Function<String, Object> read) implements ParamConverter<T> {
        @Override
        @SuppressWarnings("unchecked") // Class.cast refuses the primitive types.
        public @Nullable T fromString(@Nullable String text) {
            try {
                return text == null ? null : (T) read.apply(text);
            } catch (IllegalArgumentException e) {
                throw new BadRequestException("A parameter is wrong: " + e.getMessage());
            }
        }

        @Override
        public String toString(T value) {
            return String.valueOf(value);
        }
    }
}
