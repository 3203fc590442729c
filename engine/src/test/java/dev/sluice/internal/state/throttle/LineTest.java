package dev.sluice.internal.state.throttle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.state.QueueName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
    void moreFlowsThanItStoresAllGetTheirTurn() {
        List<QueueName> queues =
                IntStream.range(0, 260).mapToObj(flow -> queue("f" + flow, 0)).toList();
        List<Line.Want> all = queues.stream().map(queue -> want(queue, 1)).toList();
        Set<QueueName> served = new HashSet<>();
        Line line = Line.EMPTY;
        for (int turn = 0; turn < queues.size(); turn++) {
            line = line.joinedBy(all);
            QueueName next = line.wants().getFirst().name();
            assertThat(line.shareOf(next, 1)).isOne();
            served.add(next);
            line = line.afterServing(next, 1).bounded();
        }

        assertThat(served).containsAll(queues);
    }
}
