package dev.sluice.internal.store.row;

import dev.sluice.SluiceException;
import org.jspecify.annotations.Nullable;

/** A failure of the database that is not the fault of what was asked. */
public final class StoreException extends SluiceException {
    private static final long serialVersionUID = 1;

    /** What the caller may conclude. */
    public enum Kind {
        /** A deadlock, write conflict or duplicate key: nothing was applied, and trying again will tell. */
        CONTENTION,
        /** The database is away or full: nothing was applied. */
        UNAVAILABLE,
        /** The commit was sent and no answer came. */
        OUTCOME_UNKNOWN
    }

    private final Kind kind;

    public StoreException(Kind kind, String message, @Nullable Throwable cause) {
        super(Code.UNAVAILABLE, message, cause);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
