package dev.sluice;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a draft came to a revision: by setting, and then unsetting, these fields of the revision before.
 *
 * @param id the one that its author gave the edit, if any
 */
public record DraftEdit(
        long revision,
        Kind kind,
        @Nullable String author,
        Instant time,
        Map<String, @Nullable Object> set,
        List<String> unset,
        @Nullable String id) {
    public DraftEdit(
            long revision,
            Kind kind,
            @Nullable String author,
            Instant time,
            Map<String, @Nullable Object> set,
            List<String> unset) {
        this(revision, kind, author, time, set, unset, null);
    }

    /** Later releases may add kinds. */
    public enum Kind {
        EDITED,
        /** The draft or a file was published, and the draft is now the current version. */
        PUBLISHED,
        /** A file was published, and the draft has kept its edits. */
        OUTDATED,
        DISCARDED
    }
}
