package dev.sluice.testkit;

import dev.sluice.Handler;
import dev.sluice.Instance;
import dev.sluice.Sluice;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.lookup.Scans;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.store.memory.MemoryRepository;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** An engine that serves one test after another. */
final class SharedEngine {
    final Sluice sluice;

    private final Node node;
    private final Map<String, Handler> ownHandlers;

    SharedEngine(Sluice sluice) {
        this.sluice = sluice;
        this.node = Internals.of(sluice).node();
        this.ownHandlers = Map.copyOf(node.settings.handlers);
    }

    /** A real database is not emptied, since a wrong setting may have named one that matters. */
    void reset(Runnable endCalls) {
        node.setAccepting(false);
        try {
            endCalls.run();
            long deadline = System.nanoTime() + TestEngine.PATIENCE.toNanos();
            while (!node.isIdle() && System.nanoTime() - deadline < 0) {
                LockSupport.parkNanos(50_000);
            }
            node.settings.handlers.keySet().retainAll(ownHandlers.keySet());
            node.settings.handlers.putAll(ownHandlers);
            if (node.store instanceof MemoryRepository) {
                empty();
            }
        } finally {
            node.setAccepting(true);
        }
    }

    private void empty() {
        clear(Shelf.REQUESTS);
        // An instance's children are erased with it.
        for (List<Instance> left = newest(); !left.isEmpty(); left = newest()) {
            sluice.instances().delete(left.getFirst().id());
        }
        clear(Shelf.INBOX);
        clear(Shelf.RECEIPTS);
    }

    private List<Instance> newest() {
        return sluice.instances().query().page(1, null).items();
    }

    private void clear(Shelf shelf) {
        UnitOfWork.Builder unit = UnitOfWork.builder("", node.now());
        Scans.all(node.store, shelf.key("")).forEach(document -> unit.delete(document.key()));
        node.commitOnce(unit.build());
    }
}
