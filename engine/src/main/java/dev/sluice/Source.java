package dev.sluice;

/** Brings events in from outside, for as long as its node runs. */
public interface Source extends AutoCloseable {
    /**
     * Begins to send events to the node, and returns without waiting for the outside world to answer.
     *
     * @param name what the source was added under
     */
    void start(String name, Events events);

    Status status();

    /** Stops taking events and lets those under way finish. The node is still running. */
    @Override
    void close();

    /** How it is doing, with a sentence that holds no password, and its counts since it started. */
    record Status(boolean healthy, String detail, long accepted, long deadLettered) {}
}
