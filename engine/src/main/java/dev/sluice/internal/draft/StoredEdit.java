package dev.sluice.internal.draft;

import dev.sluice.DraftEdit;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.row.Document;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One entry of a draft's history. */
public record StoredEdit(
        long revision,
        DraftEdit.Kind kind,
        @Nullable String author,
        long time,
        Map<String, @Nullable Object> set,
        List<String> unset,
        @Nullable String id) {
    public static DraftEdit show(Document document) {
        StoredEdit edit = Json.read(document.body(), StoredEdit.class);
        return new DraftEdit(
                edit.revision, edit.kind, edit.author, Instant.ofEpochMilli(edit.time), edit.set, edit.unset, edit.id);
    }
}
