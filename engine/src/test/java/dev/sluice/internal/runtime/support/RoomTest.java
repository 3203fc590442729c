package dev.sluice.internal.runtime.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RoomTest {
    private static final long MB = 1 << 20;

    private final Room room = new Room(8 * MB);
    private final List<String> served = new CopyOnWriteArrayList<>();

    /** Returns once it is in line. */
    private Thread queue(String owner, long bytes) {
        Thread thread = Thread.ofPlatform().start(() -> {
            try (Room.Hold hold = room.hold()) {
                hold.await(owner, bytes);
                served.add(owner);
            }
        });
        while (thread.getState() != Thread.State.TIMED_WAITING) {
            Thread.onSpinWait();
        }
        return thread;
    }

    @Test
    void whatIsLargerThanTheRoomRunsBesideOnlyOthersSmallerWork() {
        Room.Hold huge = room.hold();
        assertThat(huge.tryCover("a", 100 * MB)).isTrue();

        assertThat(room.hold().tryCover("a", MB)).isFalse();
        assertThat(room.hold().tryCover("a", Room.FREE_BYTES)).isTrue();
        assertThat(room.hold().tryCover("b", 4 * MB)).isFalse();
        assertThat(room.hold().tryCover("b", 3 * MB)).isTrue();

        huge.close();
        assertThat(room.hold().tryCover("c", 100 * MB)).isTrue();
    }

    private long fill(String owner) {
        return LongStream.iterate(0, holds -> room.hold().tryCover(owner, MB / 16), holds -> holds + 1)
                .count();
    }

    @Test
    void anOwnerThatHangsOnToAllItCanLeavesRoomForManyOrForTheLargest() {
        assertThat(fill("hangs")).isEqualTo(48);
        try (Room.Hold huge = room.hold()) {
            assertThat(huge.tryCover("b", 100 * MB)).isTrue();
        }
        assertThat(fill("b")).isEqualTo(16);
        assertThat(fill("c")).isEqualTo(12);
    }

    @Test
    void ownersTakeTurns() throws InterruptedException {
        Room.Hold first = room.hold();
        first.await("a", 6 * MB);
        List<Thread> threads =
                Stream.of("a", "a", "a", "b").map(owner -> queue(owner, 6 * MB)).toList();

        first.close();
        for (Thread thread : threads) {
            thread.join();
        }

        assertThat(served).containsExactly("a", "b", "a", "a");
    }

    @Test
    void aHoldThatIsClosedFromOutsideTakesNothingMore() {
        Room.Hold gone = room.hold();
        gone.close();
        gone.tryCover("a", 6 * MB);

        assertThat(room.hold().tryCover("b", 6 * MB)).isTrue();
    }
}
