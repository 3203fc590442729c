package dev.sluice.internal.publish;

import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.event.TickDecisions;
import dev.sluice.internal.history.FlowEntry;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The first and the last commit of a flow's deletion. */
public final class DeletionDecisions {
    private DeletionDecisions() {}

    public static Decision<FlowState> setDeleting(Facts facts, String key, boolean deleting) {
        facts.requireFormat(StoreFormat.V0_2, "Deleting a flow");
        FlowState after = facts.flow(key).withDeleting(deleting);
        return new Decision.Commit<>(
                UnitOfWork.builder(key, facts.now())
                        .putNext(Names.flow(key), after.generation() - 1, null, Json.write(after))
                        .build(),
                after);
    }

    /** Removes a flow that has had no instance since it was {@code shut}. {@code alsoWrite} removes what others keep of it. */
    public static Decision<Boolean> remove(
            Facts facts, FlowState shut, List<DocumentKey> routes, Consumer<UnitOfWork.Builder> alsoWrite) {
        String key = shut.key();
        FlowState flow = facts.flow(key);
        if (!Objects.equals(flow.deletingSince(), shut.deletingSince())) {
            throw Rejections.stale("Flow " + key + " was started or published while it was being deleted");
        }
        UnitOfWork.Builder unit = UnitOfWork.builder(key, facts.now());
        FlowDecisions.writeState(facts, unit, flow.afterDeletion(), new FlowEntry.Deleted());
        TickDecisions.unschedule(unit, facts.definition(key, flow.version()));
        routes.forEach(unit::delete);
        Stream.of(
                        Shelf.PROCESS_DEFINITIONS,
                        Shelf.DEFINITION_CHECKSUMS,
                        Shelf.ROLLOUTS,
                        Shelf.VARIABLE_INDEX,
                        Shelf.COUNTER_DELTAS,
                        Shelf.ACTIVITY)
                .forEach(shelf -> unit.deleteAll(shelf.key(key + "/")));
        // A fold of the counters must not write them again.
        DocumentKey totals = Shelf.COUNTER_TOTALS.key(key);
        unit.putNext(
                totals, facts.get(new Read.One(totals)).map(Document::revision).orElse(Document.ABSENT), null, "{}");
        alsoWrite.accept(unit);
        return new Decision.Commit<>(unit.build(), true);
    }
}
