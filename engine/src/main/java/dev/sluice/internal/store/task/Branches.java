package dev.sluice.internal.store.task;

import java.util.List;

/** A join's branches that are still out, and whether any of the others arrived rather than ended on the way. */
public record Branches(List<Integer> pending, boolean anyArrived) {
    public Branches without(int branch, boolean arrived) {
        return pending.contains(branch)
                ? new Branches(pending.stream().filter(other -> other != branch).toList(), anyArrived || arrived)
                : this;
    }
}
