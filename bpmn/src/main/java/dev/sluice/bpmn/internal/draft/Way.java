package dev.sluice.bpmn.internal.draft;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where a field leads, which may not be known until later. */
public final class Way {
    private @Nullable Step step;
    private @Nullable Way same;

    public static Way to(Step step) {
        Way way = new Way();
        way.step = step;
        return way;
    }

    public void leadTo(Way other) {
        same = other;
    }

    /** Empty if it leads nowhere, or in a circle with no step in it. */
    Optional<Step> target() {
        Set<Way> seen = new HashSet<>();
        Way way = this;
        while (way.same != null && seen.add(way)) {
            way = way.same;
        }
        return Optional.ofNullable(way.step);
    }
}
