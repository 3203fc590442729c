package dev.sluice.internal.history;

import org.jspecify.annotations.Nullable;

/** An event, and the caller who brought it about, if there was one with a name. */
public record Recorded(Entry entry, @Nullable String by) {
    public String type() {
        return StoredHistory.typeOf(entry.getClass());
    }
}
