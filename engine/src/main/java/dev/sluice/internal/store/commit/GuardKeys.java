package dev.sluice.internal.store.commit;

import dev.sluice.internal.store.row.DocumentKey;
import java.util.Set;

/**
 * The rows that a transaction must read, and keep from changing until it ends.
 *
 * @param sharedFlows flows whose generation is guarded and that the transaction does not write
 * @param documents guarded documents, and every flow state that is written
 */
public record GuardKeys(
        Set<String> sharedFlows,
        Set<String> instances,
        Set<String> tasks,
        Set<DocumentKey> documents,
        Set<Integer> fences) {}
