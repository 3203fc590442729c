package dev.sluice;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A draft is no longer as its caller saw it. Nothing has changed. */
public final class DraftConflictException extends SluiceException {
    private static final long serialVersionUID = 1;

    /** A field of the edit, with its value there and in the draft. Null also stands for a value that is removed. */
    public record Conflict(
            String path, @Nullable Object yours, @Nullable Object theirs) {}

    private final transient List<Conflict> conflicts;

    public DraftConflictException(String message, List<Conflict> conflicts) {
        super(Code.DRAFT_CONFLICT, message);
        this.conflicts = List.copyOf(conflicts);
    }

    /** Empty unless it was an edit that clashed. */
    public List<Conflict> conflicts() {
        return conflicts;
    }
}
