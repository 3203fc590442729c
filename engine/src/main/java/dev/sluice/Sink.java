package dev.sluice;

import java.util.List;

/**
 * Takes history, emitted events and {@code flow.*} events out of the engine: a listener, a broker, a webhook. It gets each
 * at least once, and those of one instance in order. Nodes that have a sink of the same name share its work.
 */
@FunctionalInterface
public interface Sink extends AutoCloseable {
    /**
     * Returns once the events are safe with their receiver. If it throws, all of them are offered again later, with the
     * same ids. A node calls it on one thread at a time.
     */
    void deliver(List<OutgoingEvent> events) throws Exception;

    @Override
    default void close() {}
}
