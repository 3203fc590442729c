package dev.sluice;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Editing flows together. Each flow has one draft, which its first publish or first edit creates. Edits take turns
 * through the store, on whichever node they arrive; there is no lock to hold or lose.
 */
public interface Drafts {
    Draft get(String key);

    /** The drafts that have edits which nobody has published, by key. */
    List<Draft> unpublished();

    /** The same, a page at a time. */
    default Page<Draft> unpublished(int limit, @Nullable String cursor) {
        throw new UnsupportedOperationException("Pages of drafts");
    }

    /**
     * Sets and then unsets fields of the newest draft, by JSON Pointer. Missing parents are created.
     *
     * @param baseRevision the revision that the author was looking at, or 0 to begin a new flow
     * @throws DraftConflictException if anyone has since set one of the fields to something else, removed or moved what this
     *     edits or leads to, or edited or led to what this removes
     * @throws InvalidFlowException if it gives an unknown field or a wrong type; a flow that is only unfinished is saved
     */
    Draft edit(String key, long baseRevision, Map<String, ? extends @Nullable Object> set, Collection<String> unset);

    /**
     * An edit that is never taken for another: it also clashes with one that has set the same value, such as an equal
     * new step. After a lost answer, the {@link #history} tells by the id whether it arrived.
     */
    default Draft edit(
            String key,
            long baseRevision,
            Map<String, ? extends @Nullable Object> set,
            Collection<String> unset,
            String id) {
        throw new UnsupportedOperationException("Edits with ids");
    }

    /** Up to {@code limit} of the revisions past one, oldest first, and fewer if they are large. The last 10,000 are kept. */
    List<DraftEdit> history(String key, long afterRevision, int limit);

    /** Tells what {@link #publish} would do now, unless more than the layout has been edited since that revision. */
    Review preview(String key, long revision, InFlight inFlight);

    /** A preview, and the draft that it is of. */
    record Review(Draft draft, Preview preview) {}

    /** Publishes exactly this revision, or throws {@link DraftConflictException} if the draft has moved on. */
    Publication publish(String key, long revision, InFlight inFlight);

    /** Goes back to the current version, unless the draft has moved on. The draft of a flow without one is removed. */
    void discard(String key, long revision);

    /** Lists the author among the {@link #editors} for 30 seconds, as an edit does. */
    void join(String key);

    void leave(String key);

    /** Who is editing, by name. */
    List<String> editors(String key);
}
