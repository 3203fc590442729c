package dev.sluice;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A published version.
 *
 * @param flow its content and layout, as plain JSON values
 * @param confinedTo the patterns of its publisher, if that was confined
 */
public record FlowVersion(
        String key,
        int version,
        String checksum,
        Instant publishedAt,
        @Nullable String publishedBy,
        Map<String, @Nullable Object> flow,
        @Nullable List<String> confinedTo) {

    public FlowVersion(
            String key,
            int version,
            String checksum,
            Instant publishedAt,
            @Nullable String publishedBy,
            Map<String, @Nullable Object> flow) {
        this(key, version, checksum, publishedAt, publishedBy, flow, null);
    }
}
