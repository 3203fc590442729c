package dev.sluice.internal.api.transaction;

import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Missing;
import dev.sluice.internal.decision.Rights;
import dev.sluice.internal.decision.StartRequest;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Parcel;
import dev.sluice.internal.store.row.StoreException;
import java.util.Optional;
import java.util.function.Function;

/** Makes decisions on what a caller's transaction sees, through its connection alone, and commits none. */
final class TrialRun {
    private final Node node;
    private final Rights rights;
    private final QueryRepository reads;
    private final Facts.Memory memory = new Facts.Memory();
    private Facts facts;

    TrialRun(Caller caller, QueryRepository reads) {
        this.node = caller.node();
        this.rights = caller.rights();
        this.reads = reads;
        this.facts = noFacts();
    }

    /** Facts are read one by one and may not fit together, so a fault counts only if fresh ones lead to it again. */
    <T> T of(Function<Facts, T> decision) {
        try {
            return withFacts(decision);
        } catch (StoreException e) {
            throw e;
        } catch (RuntimeException e) {
            facts = noFacts();
            return withFacts(decision);
        }
    }

    private <T> T withFacts(Function<Facts, T> decision) {
        while (true) {
            try {
                return decision.apply(facts);
            } catch (Missing missing) {
                supply(missing.need());
            }
        }
    }

    private Facts noFacts() {
        Facts none = new Facts(node.catalog, node.now(), node.ids.next(), null, memory);
        none.runNothingInline();
        none.actWith(rights);
        return none;
    }

    private void supply(Missing.Need need) {
        switch (need) {
            case Missing.Reads wanted -> wanted.reads().forEach(this::read);
            case Missing.FlowByKey(String key) ->
                facts.learnFlow(
                        key,
                        key.equals(Parcel.SINKS)
                                ? Optional.empty()
                                : reads.findDocument(Names.flow(key)).map(FlowState::of));
            case Missing.Definition(String flow, int version) ->
                facts.learnDefinition(version, node.catalog.definition(flow, version, reads));
            case Missing.Trace(StartRequest start) -> memory.traces.put(start.id(), Optional.empty());
            case Missing.InlineRun run -> throw new IllegalStateException("A trial run runs no handler");
        }
    }

    private <T> void read(Read<T> read) {
        facts.learn(read, read.from(reads));
    }
}
