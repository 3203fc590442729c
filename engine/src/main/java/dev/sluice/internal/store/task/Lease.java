package dev.sluice.internal.store.task;

/** The right to finish one task. */
public record Lease(String taskId, String token) {}
