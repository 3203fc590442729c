package dev.sluice.acceptance;

import com.mongodb.MongoException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Keeps moving chunks until it is closed. It rests for as long as each move took, since a move holds up its collection. */
public final class ChunkMover implements AutoCloseable {
    private final AtomicInteger moves = new AtomicInteger();
    private final Thread thread;
    private volatile boolean closed;

    public ChunkMover(Chunks chunks, List<String> collections) {
        thread = Thread.ofPlatform().daemon().name("chunk-mover").start(() -> {
            for (int turn = 0; !closed; turn++) {
                long began = System.nanoTime();
                try {
                    // The second half first: it is the one whose transactions guard copies.
                    if (chunks.tryMove(
                            collections.get(turn % collections.size()), 1 - turn / collections.size() / 2 % 2)) {
                        moves.incrementAndGet();
                    }
                    LockSupport.parkNanos(closed ? 0 : System.nanoTime() - began);
                } catch (MongoException clusterIsDown) {
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
                }
            }
        });
    }

    public int moves() {
        return moves.get();
    }

    @Override
    public void close() {
        closed = true;
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
