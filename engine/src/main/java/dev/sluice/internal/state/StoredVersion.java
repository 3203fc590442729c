package dev.sluice.internal.state;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.Document;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A published version. Only its layout ever changes. Both it and the content are JSON text. */
public record StoredVersion(
        int version,
        String checksum,
        long publishedAt,
        @Nullable String publishedBy,
        String content,
        @Nullable String layout) {
    public static StoredVersion of(Document document) {
        return Json.read(document.body(), StoredVersion.class);
    }

    /** The flow with its layout, as plain values. */
    public Map<String, @Nullable Object> flow() {
        Map<String, @Nullable Object> flow = Json.parseObject(content);
        if (layout != null) {
            flow.put("layout", Json.parse(layout));
        }
        return flow;
    }

    public StoredVersion withLayout(@Nullable String newLayout) {
        return new StoredVersion(version, checksum, publishedAt, publishedBy, content, newLayout);
    }
}
