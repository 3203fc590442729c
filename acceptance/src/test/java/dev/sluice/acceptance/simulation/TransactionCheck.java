package dev.sluice.acceptance.simulation;

import dev.sluice.internal.state.Deferred;
import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The requests that applications make in their own transactions. */
final class TransactionCheck {
    private final World world;
    private final Checker checker;
    private final Set<String> asked = new HashSet<>();
    private final Set<String> committed = new TreeSet<>();

    TransactionCheck(World world, Checker checker) {
        this.world = world;
        this.checker = checker;
    }

    void askedToStart(String id) {
        asked.add(id);
    }

    void committed(List<String> startedIds) {
        committed.addAll(startedIds);
        world.totals.count("transactions committed");
    }

    /** Such an instance was accepted before, so a stopped flow does not refuse it. */
    boolean hasCommitted(String id) {
        return committed.contains(id);
    }

    void check(Changes changes) {
        changes.createdInstances()
                .forEach(row -> Promise.TRANSACTIONS.require(
                        !asked.contains(row.id()) || hasCommitted(row.id()), "%s starts without a commit", row.id()));
        for (DocumentKey done : changes.rows().deletedDocuments()) {
            if (done.shelf() == Shelf.REQUESTS && done.id().startsWith("of/")) {
                stored(done.id().substring(0, done.id().lastIndexOf('/') + 1))
                        .forEach(left -> Promise.TRANSACTIONS.require(
                                left.id().compareTo(done.id()) > 0, "%s overtakes %s", done.id(), left.id()));
            }
        }
    }

    void requireRest() {
        List<Document> failed = stored(Deferred.FAILED.id());
        Promise.TRANSACTIONS.require(stored("").equals(failed), "these are left: %s", stored(""));
        Set<String> failedStarts = new HashSet<>();
        for (Document document : failed) {
            Deferred request = Deferred.of(document);
            Promise.SOUND.require(!request.failure().message().startsWith("The engine"), "%s", request);
            if (request.wish() instanceof Deferred.Start start) {
                failedStarts.add(start.instanceId());
            }
        }
        committed.forEach(id -> Promise.TRANSACTIONS.require(
                checker.starts.hasStarted(id) != failedStarts.contains(id),
                "%s must have started or failed, and not both",
                id));
    }

    private List<Document> stored(String prefix) {
        return world.store.scanDocuments(Shelf.REQUESTS, prefix, null, 1_000);
    }
}
