package dev.sluice.internal.store.row;

import java.util.Collection;
import java.util.Map;

/** A row that can hold users' data, and so may be megabytes long. */
public interface StoredRow {
    /** Stands for the body of a row that was {@link Skim skimmed}. It is no JSON, so it cannot be taken for one. */
    String UNREAD = "\0unread";

    /** What a row takes in memory besides its text. */
    int OVERHEAD_BYTES = 300;

    /** About how much memory it takes. */
    long bytes();

    /** False if it was too large for the read that found it, and lacks its body or, as an instance, its variables. */
    boolean isWhole();

    static long bytesOf(Collection<? extends StoredRow> rows) {
        long bytes = 0;
        for (StoredRow row : rows) {
            bytes += row.bytes();
        }
        return bytes;
    }

    /** Of variables. A short one takes far more than its text. */
    static long bytesOf(Map<String, String> variables) {
        long bytes = 0;
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            bytes += 64 + variable.getKey().length() + variable.getValue().length();
        }
        return bytes;
    }
}
