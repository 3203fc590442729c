package dev.sluice;

/** How much of an instance's history is stored. Sinks get all of it either way. */
public enum HistoryLevel {
    FULL,
    /** Only its start, its end and its incidents. */
    OUTCOME
}
