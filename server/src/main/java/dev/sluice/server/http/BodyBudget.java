package dev.sluice.server.http;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Code;
import dev.sluice.server.http.Rooms.Room;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Has bodies that have arrived take turns, since JSON in memory can be some tens of times the size of its text. The
 * middling ones of each {@link Room} do so among themselves, so that they never wait behind a large one or a long poll.
 */
@Singleton
final class BodyBudget {
    /** A body up to this size needs no share. */
    private static final int SMALL_BYTES = 4_096;

    private static final int MIDDLING_BYTES = 65_536;
    private static final int HEAP_PER_LARGE_BYTE = 64;
    private static final int HEAP_PER_MIDDLING_BYTE = 512;
    /** A request that waits holds little, but for long. */
    private static final int HEAP_PER_WAITING_BYTE = 128;

    private static final long LONGEST_WAIT_SECONDS = 10;

    private record Budget(int bytes, Semaphore left) {
        static Budget ofHeap(int divisor) {
            int bytes = Math.clamp(Runtime.getRuntime().maxMemory() / divisor, 1, Integer.MAX_VALUE);
            return new Budget(bytes, new Semaphore(bytes, true));
        }
    }

    private final Budget large = Budget.ofHeap(HEAP_PER_LARGE_BYTE);
    private final Map<Room, Budget> middling = new EnumMap<>(Room.class);

    BodyBudget() {
        for (Room room : Room.values()) {
            middling.put(
                    room,
                    Budget.ofHeap(
                            room == Room.WAITING || room == Room.AWAITING
                                    ? HEAP_PER_WAITING_BYTE
                                    : HEAP_PER_MIDDLING_BYTE));
        }
    }

    /** Holds a share until the request has ended. A body that is larger than its budget runs alone. */
    void reserve(RoutingContext exchange, int bytes) {
        if (bytes <= SMALL_BYTES) {
            return;
        }
        Room room = Rooms.of(exchange);
        if (room == Room.WAITING && bytes > MIDDLING_BYTES) {
            throw new SluiceException(
                    Code.TOO_LARGE, "The body of a fetch may have at most " + MIDDLING_BYTES + " bytes");
        }
        if (room == Room.AWAITING && bytes > MIDDLING_BYTES) {
            throw new SluiceException(
                    Code.TOO_LARGE,
                    "The body of a start that waits may have at most " + MIDDLING_BYTES
                            + " bytes. Start the instance without a wait, and then wait for it by its id");
        }
        Budget budget = bytes > MIDDLING_BYTES ? large : Objects.requireNonNull(middling.get(room));
        int share = Math.min(bytes, budget.bytes());
        try {
            if (!budget.left().tryAcquire(share, LONGEST_WAIT_SECONDS, TimeUnit.SECONDS)) {
                throw new SluiceException(Code.UNAVAILABLE, "This node is busy with other large requests");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SluiceException(Code.UNAVAILABLE, "The request was interrupted", e);
        }
        var unused = Gate.ending(exchange).thenRun(() -> budget.left().release(share));
    }
}
