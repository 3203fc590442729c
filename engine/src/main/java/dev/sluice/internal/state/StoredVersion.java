package dev.sluice.internal.state;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.Unparsed;
import dev.sluice.internal.store.row.Document;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A published version. Only its layout ever changes. Both it and the content are JSON text. */
public record StoredVersion(
        int version,
        String checksum,
        long publishedAt,
        @Nullable String publishedBy,
        String content,
        @Nullable String layout,
        @Nullable List<String> confinedTo) {
    public static StoredVersion of(Document document) {
        return Json.read(document.body(), StoredVersion.class);
    }

    /** The flow with its layout, as plain values. */
    public Map<String, @Nullable Object> flow() {
        return Unparsed.object(
                layout == null
                        ? content
                        : content.substring(0, content.lastIndexOf('}')) + ",\"layout\":" + layout + "}");
    }

    public StoredVersion withLayout(@Nullable String newLayout) {
        return new StoredVersion(version, checksum, publishedAt, publishedBy, content, newLayout, confinedTo);
    }
}
