package dev.sluice;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A flow's draft at one revision.
 *
 * @param flow its content and layout, as plain JSON values
 * @param problems all that keeps it from being published
 * @param baseVersion the version that its edits began from, or 0 for a new flow
 * @param stale whether a version has been published since, which publishing the draft would undo
 * @param authors of the edits that nobody has published, in the order of their first
 */
public record Draft(
        String key,
        long revision,
        Map<String, @Nullable Object> flow,
        List<Problem> problems,
        int baseVersion,
        boolean stale,
        List<String> authors) {}
