package dev.sluice.internal.runtime.support;

/**
 * How a node shares out its heap among large data, counted as text. Work that holds room in one of these may wait for room
 * in a later one, and never in an earlier.
 */
public final class Rooms {
    /** What a caller has been answered and has yet to send on. */
    public final Room answers;

    /** What handlers have been given, for as long as they run. */
    public final Room attempts;

    /** The part of that which several may hold together: their instance's large variables. */
    public final SharedTexts variablesOfAttempts;

    /** What chores go through, such as the children that a round starts. */
    public final Room batches;

    /** What handlers and hosts have answered, until it is committed. */
    public final Room outcomes;

    /** Facts and units. On its way to the database, text is copied several times over. */
    public final Room decisions;

    public Rooms(long heapBytes) {
        answers = new Room(heapBytes / 16);
        attempts = new Room(heapBytes / 12);
        variablesOfAttempts = new SharedTexts(attempts);
        batches = new Room(heapBytes / 32);
        outcomes = new Room(heapBytes / 32);
        decisions = new Room(heapBytes / 32);
    }
}
