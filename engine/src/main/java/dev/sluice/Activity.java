package dev.sluice;

import java.time.Instant;

/** How many of a flow's instances started, and how many ended in any way, in the slice of time that begins at {@code from}. */
public record Activity(Instant from, long started, long finished) {}
