package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.BATCHES;

import dev.sluice.BatchRun;
import dev.sluice.internal.batch.StoredBatch;
import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Shelf;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A batch changes each instance once, only if it matches, and misses none. Each has an author of its own, whom history names. */
final class BatchCheck {
    private static final Set<String> SIGNED = Set.of(
            "step.moved",
            "step.skipped",
            "instance.paused",
            "instance.resumed",
            "instance.cancelled",
            "variables.changed");

    /** A batch that has been asked for. */
    private static final class Asked {
        final String flow;
        final BatchRun.Kind kind;
        final Predicate<Snapshot> filter;
        final Set<String> changed = new HashSet<>();

        /** The revisions of those that matched as it was asked for. */
        final Map<String, Long> owed = new TreeMap<>();

        long storedAt;

        boolean isClosed;
        boolean hasEnded;

        Asked(String flow, BatchRun.Kind kind, Predicate<Snapshot> filter) {
            this.flow = flow;
            this.kind = kind;
            this.filter = filter;
        }
    }

    private final World world;
    private final Checker checker;
    private final Map<String, Asked> byAuthor = new LinkedHashMap<>();
    private final Map<String, Asked> byId = new LinkedHashMap<>();

    BatchCheck(World world, Checker checker) {
        this.world = world;
        this.checker = checker;
    }

    /** Gives its author. */
    String asking(String flow, BatchRun.Kind kind, Predicate<Snapshot> filter) {
        Asked batch = new Asked(flow, kind, filter);
        instancesOf(flow)
                .filter(filter)
                .forEach(instance ->
                        batch.owed.put(instance.id(), instance.row().head().revision()));
        String author = "batch-" + byAuthor.size();
        byAuthor.put(author, batch);
        return author;
    }

    List<String> storedIds() {
        return List.copyOf(byId.keySet());
    }

    /** No change of it comes after the count that its stop has answered. */
    void stopped(BatchRun answer) {
        Asked batch = byId.get(answer.id());
        BATCHES.require(
                batch.isClosed && answer.done() == batch.changed.size(), "%s has changed %s", answer, batch.changed);
    }

    void check(Changes changes, List<Transition> transitions) {
        transitions.forEach(this::check);
        Stream.concat(changes.newDocuments().stream(), changes.rows().putDocuments().stream())
                .filter(document -> document.key().shelf() == Shelf.BATCHES)
                .sorted(Comparator.comparing(Document::id).reversed())
                .forEach(document -> {
                    if (document.id().startsWith(StoredBatch.ALL.id())) {
                        stored(StoredBatch.of(document));
                    } else {
                        receipt(document, transitions);
                    }
                });
    }

    void requireRest() {
        byId.forEach((id, batch) -> BATCHES.require(batch.hasEnded, "batch %s never ends", id));
        Promise.NO_ORPHANS.require(
                world.store.scanDocuments(Shelf.BATCHES, "flows/", null, 1).isEmpty(), "a batch has left its receipts");
    }

    private void check(Transition transition) {
        transition.history().stream()
                .filter(entry ->
                        SIGNED.contains(entry.type()) || entry.is("instance.started") || isRetryOfABatch(entry))
                .map(entry -> byAuthor.get(entry.text("by")))
                .filter(batch -> batch != null && batch.kind != BatchRun.Kind.DELETE)
                .distinct()
                .forEach(batch -> changed(
                        batch,
                        transition.isStart()
                                ? Snapshot.read(
                                        world.store,
                                        transition.history().getFirst().text("restartOf"))
                                : transition.before()));
    }

    private boolean isRetryOfABatch(Transition.Entry entry) {
        Asked batch = byAuthor.get(entry.text("by"));
        return entry.is("incident.resolved") && batch != null && batch.kind == BatchRun.Kind.RETRY;
    }

    /** The deletion of an instance that has ended leaves no history, so it is known by its receipt. */
    private void receipt(Document receipt, List<Transition> transitions) {
        Asked batch = byId.get(receipt.id().split("/", -1)[2]);
        if (batch.kind == BatchRun.Kind.DELETE) {
            checker.erasures.willBeDeleted(receipt.body());
            changed(
                    batch,
                    transitions.stream()
                            .map(Transition::before)
                            .filter(before -> before.id().equals(receipt.body()))
                            .findFirst()
                            .orElseGet(() -> Snapshot.read(world.store, receipt.body())));
        }
    }

    private void changed(Asked batch, Snapshot before) {
        String id = before.id();
        BATCHES.require(!batch.isClosed, "%s is changed after its batch was stopped or done", id);
        BATCHES.require(batch.changed.add(id), "%s is changed a second time", id);
        BATCHES.require(
                before.row() == null || before.row().startedAt() <= batch.storedAt, "%s began after its batch", id);
        // One that has ended may have been erased since it was found.
        BATCHES.require(before.row() == null || batch.filter.test(before), "%s does not match its batch", before);
        world.totals.count("changed by a batch: " + batch.kind);
    }

    private void stored(StoredBatch stored) {
        Asked batch = byAuthor.get(stored.startedBy);
        if (byId.putIfAbsent(stored.id, batch) == null) {
            batch.storedAt = world.now();
        }
        batch.isClosed = stored.closed;
        if (stored.endedAt != null) {
            batch.hasEnded = true;
            ended(batch, stored.show(true, 0));
        }
    }

    private void ended(Asked batch, BatchRun run) {
        BATCHES.require(run.done() == batch.changed.size(), "%s has changed %s", run, batch.changed);
        List<String> untouched = instancesOf(batch.flow)
                .filter(instance -> !batch.changed.contains(instance.id())
                        && Objects.equals(
                                batch.owed.get(instance.id()),
                                instance.row().head().revision()))
                .map(Snapshot::id)
                .toList();
        boolean isNeverBlocked = batch.kind == BatchRun.Kind.SET || batch.kind == BatchRun.Kind.DELETE;
        BATCHES.require(
                run.state() == BatchRun.State.STOPPED || untouched.size() <= (isNeverBlocked ? 0 : run.blocked()),
                "%s has missed %s",
                run,
                untouched);
        BATCHES.require(
                batch.kind != BatchRun.Kind.DELETE
                        || batch.changed.stream()
                                .allMatch(id -> Snapshot.read(world.store, id).row() == null),
                "%s has not erased %s",
                run,
                batch.changed);
        run.details()
                .forEach(detail -> Promise.SOUND.require(!detail.reason().contains("engine failed"), "%s", detail));
        world.totals.count("batches: " + run.state());
        world.totals.add("instances that blocked a batch", run.blocked());
    }

    private Stream<Snapshot> instancesOf(String flow) {
        InstanceFilter filter = new InstanceFilter();
        filter.flow = flow;
        return Stream.of(InstanceTable.values())
                .flatMap(table -> world.store.searchInstances(table, filter, null, 10_000).stream())
                .map(row -> Snapshot.read(world.store, row.id()));
    }
}
