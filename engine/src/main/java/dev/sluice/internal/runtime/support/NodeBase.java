package dev.sluice.internal.runtime.support;

import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** What every part of a node stands on. Parts that need each other are given each other. */
public class NodeBase {
    /** All that a node has of the outside world. */
    public record World(
            EngineRepository store,
            Function<UnitOfWork, CommitResult> committer,
            LongSupplier clock,
            Ids ids,
            Threads threads,
            long heapBytes) {}

    public final NodeSettings settings;
    public final EngineRepository store;
    public final Function<UnitOfWork, CommitResult> committer;
    public final Ids ids;
    public final Threads threads;
    public final FormatGate format;
    public final Rooms rooms;
    public final DueWork dueWork = new DueWork();
    public final Watches watches = new Watches();
    public final Endings endings;
    public final long startedAt;
    private final LongSupplier clock;
    private volatile boolean accepting = true;

    protected NodeBase(NodeSettings settings, World world) {
        this.settings = settings;
        this.store = world.store();
        this.committer = world.committer();
        this.clock = world.clock();
        this.ids = world.ids();
        this.threads = world.threads();
        this.rooms = new Rooms(world.heapBytes());
        this.format = new FormatGate(store);
        this.endings = new Endings(store, watches);
        this.startedAt = clock.getAsLong();
    }

    public long now() {
        return clock.getAsLong();
    }

    /** Whether it takes on new work, which it does not while it starts or closes. */
    public boolean isAccepting() {
        return accepting;
    }

    public void setAccepting(boolean accepts) {
        accepting = accepts;
    }

    /** Commits housekeeping that is not worth deciding again, and gives whether its guards held. */
    public boolean commitOnce(UnitOfWork unit) {
        CommitResult result = committer.apply(unit);
        if (result instanceof CommitResult.Failed failed) {
            throw failed.cause();
        }
        return result instanceof CommitResult.Committed;
    }
}
