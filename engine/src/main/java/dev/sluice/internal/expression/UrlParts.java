package dev.sluice.internal.expression;

import dev.sluice.Limits;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.PercentEncoding;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Evaluates the {@code path} and {@code query} of a request, so that each value arrives as that one value. */
public final class UrlParts {
    private UrlParts() {}

    /** Encoded, with a slash before each segment. */
    public static String path(Value segments, Scope scope) throws ExpressionException {
        return Evaluate.as(segments, scope, result -> {
            if (!(result instanceof List<?> list)) {
                throw new IllegalArgumentException("Expected a list of segments, but got " + Wording.describe(result));
            }
            StringBuilder path = new StringBuilder();
            for (Object item : list) {
                String segment = text(item, "A segment of the path");
                if (segment.isEmpty() || PercentEncoding.isDotSegment(segment)) {
                    throw new IllegalArgumentException("A segment of the path cannot be " + Wording.quote(segment)
                            + ", which would name another resource");
                }
                add(path.append('/'), segment, scope);
            }
            return path.toString();
        });
    }

    /** Encoded. A list repeats its name, and null leaves it out. */
    public static String query(Value parameters, Scope scope) throws ExpressionException {
        return Evaluate.as(parameters, scope, result -> {
            if (!(result instanceof Map<?, ?> fields)) {
                throw new IllegalArgumentException("Expected a map of parameters, but got " + Wording.describe(result));
            }
            StringBuilder query = new StringBuilder();
            forEachPair(fields, (name, value) -> {
                add(query.append(query.isEmpty() ? "" : "&"), name, scope);
                add(query.append('='), value, scope);
            });
            return query.toString();
        });
    }

    /** Shows a map as the pairs of a query or a form. */
    public static void forEachPair(Map<?, ?> fields, BiConsumer<String, String> action) {
        fields.forEach((name, value) -> {
            for (Object item : value instanceof List<?> items ? items : Collections.singletonList(value)) {
                if (item != null) {
                    action.accept(
                            String.valueOf(name), text(item, "The parameter " + Wording.quote(String.valueOf(name))));
                }
            }
        });
    }

    /** Puts an encoded path after the URL's own, and an encoded query after the URL's own. */
    public static String join(String url, String path, String query) {
        if (path.isEmpty() && query.isEmpty()) {
            return url;
        }
        String[] parts = url.split("#", 2)[0].split("\\?", 2);
        String base =
                !path.isEmpty() && parts[0].endsWith("/") ? parts[0].substring(0, parts[0].length() - 1) : parts[0];
        String own = parts.length > 1 ? parts[1] : "";
        String all = own + (own.isEmpty() || query.isEmpty() ? "" : "&") + query;
        return base + path + (all.isEmpty() ? "" : "?" + all);
    }

    private static String text(@Nullable Object value, String what) {
        if (value == null || value instanceof List || value instanceof Map) {
            throw new IllegalArgumentException(
                    what + " must be text, a number or a boolean, but is " + Wording.describe(value));
        }
        return value instanceof String text ? text : Json.write(value);
    }

    private static void add(StringBuilder url, String text, Scope scope) {
        int limit = scope.limits().get(Limits.Name.VARIABLE_BYTES);
        if ((long) url.length() + text.length() > limit) {
            throw new IllegalArgumentException("The URL has more than " + limit + " bytes (the limit VARIABLE_BYTES)");
        }
        url.append(PercentEncoding.of(text));
    }
}
