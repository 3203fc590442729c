package dev.sluice.internal.store.task;

/** Asks for up to {@code limit} tasks that are due at {@code now}, each to be given the state {@code lock}. */
public record Claim(TaskTable table, String flow, long generation, String queue, long now, int limit, TaskState lock) {}
