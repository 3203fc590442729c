package dev.sluice.internal.runtime.upkeep;

import dev.sluice.internal.runtime.support.Loop;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Learns whether the node can commit in the only sure way, by committing. A store that answers reads may be read-only, full,
 * or waiting for a replica that is gone. It is also how an idle node finds that its primary has moved.
 */
public final class Pulse {
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final Duration LONGEST_BEAT = Duration.ofSeconds(5);
    private static final Duration PATIENCE_AT_CLOSE = Duration.ofSeconds(1);

    private final NodeBase node;
    private final Loop loop = new Loop("readiness", INTERVAL, this::beat, null);
    private volatile @Nullable Long beatBeganNanos;

    public Pulse(NodeBase node) {
        this.node = node;
    }

    public void start() {
        loop.start();
    }

    public void stop() {
        loop.stopWithin(PATIENCE_AT_CLOSE);
    }

    public boolean isSteady() {
        Long began = beatBeganNanos;
        return !loop.isFailing() && (began == null || System.nanoTime() - began < LONGEST_BEAT.toNanos());
    }

    /** It changes nothing but the mark that every transaction leaves. It skips the queue, where a wait means only load. */
    private void beat() {
        beatBeganNanos = System.nanoTime();
        try {
            UnitOfWork nothing = UnitOfWork.builder("", node.now())
                    .delete(Shelf.NODES.key(node.ids.node() + "/pulse"))
                    .build();
            if (node.store.commitWork(nothing) instanceof CommitResult.Failed failed) {
                throw failed.cause();
            }
        } finally {
            beatBeganNanos = null;
        }
    }
}
