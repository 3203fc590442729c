package dev.sluice.internal.store.task;

/** A queue, and when its first pending task is due. */
public record QueueHead(String queue, long dueAt) {}
