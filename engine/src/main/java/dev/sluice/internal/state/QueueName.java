package dev.sluice.internal.state;

import dev.sluice.internal.store.task.TaskTable;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The queue of a task: its flow, and who can take it. Each throttle and priority has a queue of its own, so stores need no
 * column or index for either.
 *
 * @param channel a handler's name or a topic
 */
public record QueueName(
        String flow, Taker taker, String channel, @Nullable String throttle, int priority) {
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

    private static final char THROTTLE = '@';
    private static final char PRIORITY = '^';

    public QueueName(String flow, Taker taker, String channel) {
        this(flow, taker, channel, null, 0);
    }

    public static QueueName of(String flow, Taker taker) {
        return new QueueName(flow, taker, "");
    }

    /** A queue whose taker came with a later release is nobody's on this node. */
    public static QueueName parse(String text) {
        int first = text.indexOf('/');
        int second = text.indexOf('/', first + 1);
        int priority = find(text, PRIORITY, first, second);
        int throttle = find(text, THROTTLE, first, priority);
        String flow = text.substring(0, first);
        Taker taker = TAKERS.get(text.substring(first + 1, throttle));
        return taker == null
                ? of(flow, Taker.NOBODY)
                : new QueueName(
                        flow,
                        taker,
                        text.substring(second + 1),
                        throttle == priority ? null : text.substring(throttle + 1, priority),
                        priority == second ? 0 : Integer.parseInt(text, priority + 1, second, 10));
    }

    /** Such as {@code order/HANDLER/charge}, or {@code order/HANDLER@payments^10/charge}. */
    public String text() {
        return flow + "/" + taker + (throttle == null ? "" : THROTTLE + throttle)
                + (priority == 0 ? "" : PRIORITY + Integer.toString(priority)) + "/" + channel;
    }

    public QueueName under(@Nullable String newThrottle, int newPriority) {
        return new QueueName(flow, taker, channel, newThrottle, newPriority);
    }

    /** Whether the flow's own upkeep is in it, such as rollouts and ticks, which no priority may starve. */
    public boolean alwaysHasItsTurn() {
        return priority == 0 && (taker == Taker.ENGINE || taker == Taker.SYSTEM);
    }

    /** The table that its pending tasks are in. */
    public TaskTable table() {
        return taker == Taker.WORKER ? TaskTable.EXTERNAL : TaskTable.EXECUTABLE;
    }

    /** Gives {@code to} if the mark is not there. */
    private static int find(String text, char mark, int from, int to) {
        int found = text.indexOf(mark, from, to);
        return found < 0 ? to : found;
    }
}
