package dev.sluice;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A published version. {@code flow} is its content and layout, as plain JSON values. */
public record FlowVersion(
        String key,
        int version,
        String checksum,
        Instant publishedAt,
        @Nullable String publishedBy,
        Map<String, @Nullable Object> flow) {}
