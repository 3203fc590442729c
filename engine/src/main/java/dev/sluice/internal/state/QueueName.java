package dev.sluice.internal.state;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;

/** The queue of a task: its flow, and who can take it. {@code channel} is a handler's name or a topic. */
public record QueueName(String flow, Taker taker, String channel) {
    /** Who takes from a queue. */
    public enum Taker {
        /** Any node, while the flow runs. */
        ENGINE,
        /** Any node, even while the flow is stopped. */
        SYSTEM,
        HANDLER,
        /** Any node, as a handler. */
        HTTP,
        WORKER,
        /** Nobody: the task is ended from outside. */
        NOBODY
    }

    private static final Map<String, Taker> TAKERS =
            Arrays.stream(Taker.values()).collect(Collectors.toUnmodifiableMap(Taker::name, taker -> taker));

    public static QueueName of(String flow, Taker taker) {
        return new QueueName(flow, taker, "");
    }

    /** A queue whose taker came with a later release is nobody's on this node. */
    public static QueueName parse(String text) {
        int first = text.indexOf('/');
        int second = text.indexOf('/', first + 1);
        String flow = text.substring(0, first);
        Taker taker = TAKERS.get(text.substring(first + 1, second));
        return taker == null ? of(flow, Taker.NOBODY) : new QueueName(flow, taker, text.substring(second + 1));
    }

    public String text() {
        return flow + "/" + taker + "/" + channel;
    }
}
