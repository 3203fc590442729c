package dev.sluice.internal.state.throttle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.state.QueueName;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LineTest {
    private static final QueueName ORDERS = queue("orders", 0);
    private static final QueueName URGENT_ORDERS = queue("orders", 5);
    private static final QueueName REFUNDS = queue("refunds", -5);

    private static QueueName queue(String flow, int priority) {
        return new QueueName(flow, QueueName.Taker.WORKER, "a/b@c^d", "payments", priority);
    }

    private static Line.Want want(QueueName queue, int count) {
        return new Line.Want(queue.text(), count, 0);
    }

    @Test
    void flowsShareEquallyAndPriorityCountsOnlyWithinOne() {
        Line line = Line.EMPTY.joinedBy(List.of(want(ORDERS, 99), want(URGENT_ORDERS, 3), want(REFUNDS, 99)));

        assertThat(Stream.of(ORDERS, URGENT_ORDERS, REFUNDS).map(queue -> line.shareOf(queue, 10)))
                .containsExactly(2, 3, 5);
    }

    @Test
    void whatOneCannotUseGoesToTheOthers() {
        assertThat(Line.EMPTY
                        .joinedBy(List.of(want(ORDERS, 99), want(REFUNDS, 2)))
                        .shareOf(ORDERS, 10))
                .isEqualTo(8);
    }

    @Test
    void aFlowSavesUpNoTurnsWhileItIsAway() {
        Line line = Line.EMPTY.joinedBy(List.of(want(ORDERS, 99))).afterServing(ORDERS, 500);

        assertThat(line.joinedBy(List.of(want(REFUNDS, 99))).shareOf(REFUNDS, 10))
                .isEqualTo(5);
    }

    @Test
    void itStoresOnlyTheHighestPrioritiesOfAFlow() {
        Line line = Line.EMPTY
                .joinedBy(IntStream.range(0, 100)
                        .mapToObj(priority -> want(queue("orders", priority), 1))
                        .toList())
                .joinedBy(List.of(want(REFUNDS, 1)));

        assertThat(line.bounded().wants())
                .extracting(want -> want.name().priority())
                .containsExactly(92, 93, 94, 95, 96, 97, 98, 99, -5);
    }
}
