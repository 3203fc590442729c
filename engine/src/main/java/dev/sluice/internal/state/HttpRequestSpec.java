package dev.sluice.internal.state;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The input of an {@code http} step's visit. {@code secretHeaders} has only the names of secrets. */
public record HttpRequestSpec(
        String method,
        String url,
        Map<String, String> headers,
        Map<String, String> secretHeaders,
        @Nullable Object body) {}
