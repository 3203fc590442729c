package dev.sluice.internal.store.row;

import org.jspecify.annotations.Nullable;

/** A record that is read and written whole. Its writer chooses the revision, which is at least 1. */
public record Document(
        DocumentKey key, long revision, @Nullable Long expiresAt, String body) implements StoredRow {
    /** The revision of a document that does not exist. */
    public static final long ABSENT = 0;

    public String id() {
        return key.id();
    }

    @Override
    public long bytes() {
        return OVERHEAD_BYTES + (long) body.length();
    }

    @Override
    public boolean isWhole() {
        return !body.equals(UNREAD);
    }
}
