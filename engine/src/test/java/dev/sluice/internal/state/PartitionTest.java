package dev.sluice.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Shelf;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionTest {
    @Test
    void whatIsStoredNeverChanges() {
        // The SHA-256 of "abc" begins with ba7.
        assertThat(Partition.ofInstance("abc")).isEqualTo(0xba7);
        assertThat(Partition.tag(0x0a7)).isEqualTo("-p0a7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0k3v9q2m1x7c4d8e5f6g", "order/17-pace", "é😀"})
    void allThatBelongsToAnInstanceIsInItsPartition(String instance) {
        int partition = Partition.ofInstance(instance);
        String task = "x0k3v9q2m1x7c4d8e5f6g0" + Partition.tag(partition);
        Position place = new Position(5, instance);

        assertThat(List.of(task, task + "-alarm", task + "-event12"))
                .allMatch(id -> Partition.namedBy(id) == partition);
        assertThat(Partition.ofStream(instance)).isEqualTo(partition);
        assertThat(List.of(
                        Names.instanceId(instance),
                        Names.completionReceipt(task),
                        Names.within(Names.instanceInbox(instance, "paid"), "1"),
                        Names.within(Names.endedChildren(task), "1"),
                        Names.visitInput(task),
                        TaskList.ANYONE.entry("my-pace", new Position(5, task)),
                        Names.within(VariableIndex.all("my-pace"), Names.newestFirst(place)),
                        Names.within(SinkList.parcels("audit", 3), instance + SinkList.SEPARATOR + "01")))
                .allMatch(key -> Partition.divides(key.shelf()) && Partition.of(key) == partition);
        assertThat(Partition.ofAllUnder(Names.instanceInbox(instance))).hasValue(partition);
    }

    @Test
    void anyIdHasAPartitionAndSharesItWithEachPrefixThatHasOne() {
        List<String> pieces =
                List.of("/", "/", "-p", "a", "0f", "z", SinkList.SEPARATOR, Names.digest("x"), Names.ordered(7));
        Random random = new Random(1);
        for (int round = 0; round < 20_000; round++) {
            Shelf shelf = List.of(Shelf.values()).get(random.nextInt(Shelf.values().length));
            String id = random.ints(random.nextInt(9), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            int partition = Partition.of(shelf.key(id));

            assertThat(partition).isBetween(0, Partition.COUNT - 1);
            for (int end = id.indexOf('/'); end >= 0; end = id.indexOf('/', end + 1)) {
                assertThat(Partition.ofAllUnder(shelf.key(id.substring(0, end + 1)))
                                .orElse(partition))
                        .as(id)
                        .isEqualTo(partition);
            }
        }
    }
}
