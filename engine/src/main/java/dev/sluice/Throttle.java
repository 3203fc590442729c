package dev.sluice;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A limit that all flows and nodes share, and what is under it now. With neither {@code rate} nor {@code concurrent}, nobody
 * has set it, and it holds nothing back.
 *
 * @param running the attempts that are running or leased
 * @param waiting the tasks that are due and have not begun
 * @param nextAt when its rate next lets one begin, if that is used up
 * @param queues what waits, by flow and then as it will be served
 */
public record Throttle(
        String name,
        @Nullable String rate,
        @Nullable Integer concurrent,
        @Nullable Instant setAt,
        @Nullable String setBy,
        int running,
        long waiting,
        @Nullable Instant nextAt,
        List<Queue> queues) {
    /**
     * The waiting tasks of one flow that have the same priority and the same handler or topic. Those of {@code http} steps
     * have neither.
     *
     * @param since when the first of them became due
     */
    public record Queue(
            String flow, @Nullable String handler, @Nullable String topic, int priority, long waiting, Instant since) {}
}
