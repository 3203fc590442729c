package dev.sluice.internal.store.unit;

/**
 * Takes a branch off a join as {@link Branches#without} does, and in the same operation makes a join that is {@code
 * AWAITING_BRANCHES} {@code PENDING}, due at {@code time}, if none is left. A repeat, or a pull on a join that is gone,
 * changes nothing. The task's revision stays.
 */
public record BranchPull(String joinId, int branch, boolean arrived, long time) {}
