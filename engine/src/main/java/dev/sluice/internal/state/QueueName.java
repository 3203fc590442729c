package dev.sluice.internal.state;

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

    public static QueueName of(String flow, Taker taker) {
        return new QueueName(flow, taker, "");
    }

    public static QueueName parse(String text) {
        int first = text.indexOf('/');
        int second = text.indexOf('/', first + 1);
        return new QueueName(
                text.substring(0, first), Taker.valueOf(text.substring(first + 1, second)), text.substring(second + 1));
    }

    public String text() {
        return flow + "/" + taker + "/" + channel;
    }
}
