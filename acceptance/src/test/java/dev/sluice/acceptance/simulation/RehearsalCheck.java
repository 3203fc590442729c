package dev.sluice.acceptance.simulation;

import dev.sluice.RehearsedInstance;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.StoredHistory;
import dev.sluice.internal.rehearsal.Comparison;
import dev.sluice.internal.rehearsal.Staging;
import dev.sluice.internal.replay.Versions;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.LateEvents;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Shelf;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A rehearsal of the version that an instance has run on finds no difference, whatever storm it went through. */
final class RehearsalCheck {
    private RehearsalCheck() {}

    static void check(World world, Versions versions, InstanceRow real) {
        List<OutboxRow> history = world.store.findOutbox(real.id(), 0, 100_000);
        if (history.stream().anyMatch(row -> row.body().contains(StoredHistory.typeOf(Input.RolledOut.class)))) {
            return;
        }
        FlowState flow =
                FlowState.of(world.store.findDocument(Names.flow(real.flow())).orElseThrow());
        Staging staging = new Staging(versions, real.head().version(), world.now(), List.of(), flow);
        RehearsedInstance found = Comparison.of(
                        staging, real, history, LateEvents.of(world.store.findDocument(LateEvents.keyOf(real.id()))))
                .show();
        Promise.REPLAY.require(found.difference() == null, "the unchanged flow gives %s", found);
        if (real.endedAt() != null) {
            world.totals.count(
                    found.verdict() == RehearsedInstance.Verdict.SAME
                            ? "ended instances rehearsed alike"
                            : "ended instances that a rehearsal cannot follow");
        }
    }

    /** What is remembered for rehearsals goes with its instance, even if an event comes as that is being erased. */
    static void requireNoOrphans(World world) {
        Set<String> ids = Stream.of(InstanceTable.values())
                .flatMap(table -> world.store.searchInstances(table, new InstanceFilter(), null, 10_000).stream())
                .map(InstanceRow::id)
                .collect(Collectors.toSet());
        for (Document kept : world.store.scanDocuments(Shelf.LATE_EVENTS, "", null, 100_000)) {
            Promise.NO_ORPHANS.require(
                    ids.contains(kept.body())
                            || ids.stream()
                                    .anyMatch(id -> kept.id()
                                            .startsWith(LateEvents.allOf(id).id())),
                    "%s outlives its instance",
                    kept);
            world.totals.add("instances with late events", kept.id().endsWith("/events") ? 1 : 0);
        }
    }
}
