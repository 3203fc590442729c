package dev.sluice.testkit;

import dev.sluice.ExternalTask;
import dev.sluice.Fetch;
import dev.sluice.FetchedTask;
import dev.sluice.Sluice;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.store.task.Lease;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** A worker cannot ask for one task in particular, so this takes those before it too and hands them back. */
final class Leasing {

    private Leasing() {}

    static Optional<FetchedTask> leaseOnly(Sluice sluice, ExternalTask wanted) {
        Fetch fetch = Fetch.of("test", Objects.requireNonNull(wanted.topic()));
        List<Lease> others = new ArrayList<>();
        Optional<FetchedTask> next = sluice.tasks().fetch(fetch).stream().findFirst();
        while (next.isPresent() && !next.get().id().equals(wanted.id())) {
            others.add(new Lease(next.get().id(), next.get().token()));
            next = sluice.tasks().fetch(fetch).stream().findFirst();
        }
        Node node = Internals.of(sluice).node();
        node.store.releaseLeases(others, node.now());
        others.forEach(node.permits::undoHandOut);
        return next;
    }
}
