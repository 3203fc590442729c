package dev.sluice.internal.draft;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Draft;
import dev.sluice.internal.format.FlowDiff;
import dev.sluice.internal.format.FlowReader;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.Unparsed;
import dev.sluice.internal.store.row.Document;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A draft as it is stored. One that is removed keeps its revision, so that none ever has two meanings.
 *
 * @param flow JSON text, or null if there is no draft
 * @param contentRevision the last revision that changed more than the layout
 * @param edited whether it has edits that nobody has published
 */
public record StoredDraft(
        String key,
        long revision,
        @Nullable String flow,
        long contentRevision,
        int baseVersion,
        boolean stale,
        boolean edited,
        List<String> authors,
        Touches touches) {
    private static final int MOST_AUTHORS = 200;

    static StoredDraft absent(String key, long revision) {
        return new StoredDraft(key, revision, null, revision, 0, false, false, List.of(), Touches.NONE);
    }

    public static StoredDraft of(Document document) {
        return Json.read(document.body(), StoredDraft.class);
    }

    /** Where there is no draft, what a new one begins from. */
    public JsonNode tree() {
        return flow == null ? Json.MAPPER.createObjectNode().put("key", key) : Json.read(flow, JsonNode.class);
    }

    public Draft show(FlowReader reader) {
        return new Draft(
                key,
                revision,
                Unparsed.object(Objects.requireNonNull(flow)),
                reader.problems(tree()),
                baseVersion,
                stale,
                authors);
    }

    StoredDraft afterEdit(JsonNode next, @Nullable String author) {
        boolean changes = flow == null || !Json.write(next).equals(flow);
        boolean newAuthor = changes && author != null && !authors.contains(author) && authors.size() < MOST_AUTHORS;
        List<String> allAuthors =
                newAuthor ? Stream.concat(authors.stream(), Stream.of(author)).toList() : authors;
        return new StoredDraft(
                key,
                revision + 1,
                Json.write(next),
                contentRevisionWith(next),
                baseVersion,
                stale,
                edited || changes,
                allAuthors,
                touches.after(tree(), next, revision + 1));
    }

    /** The draft as a published version, without edits. */
    StoredDraft afterReset(JsonNode next, int version) {
        Touches touched = flow == null ? Touches.allAt(revision + 1) : touches.after(tree(), next, revision + 1);
        return new StoredDraft(
                key,
                revision + 1,
                Json.write(next),
                contentRevisionWith(next),
                version,
                false,
                false,
                List.of(),
                touched);
    }

    /** The revision moves on, since whoever reviewed the last one did not see what it would now undo. */
    StoredDraft afterOutdating() {
        return new StoredDraft(key, revision + 1, flow, contentRevision, baseVersion, true, edited, authors, touches);
    }

    boolean hasContentOf(JsonNode other) {
        return flow != null && FlowDiff.between(tree(), other).isEmpty();
    }

    private long contentRevisionWith(JsonNode next) {
        return hasContentOf(next) ? contentRevision : revision + 1;
    }
}
