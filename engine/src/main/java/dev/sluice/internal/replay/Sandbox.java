package dev.sluice.internal.replay;

import dev.sluice.Limits;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.StartRequest;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.history.RawJson;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.operation.StartDecisions;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.memory.MemoryRepository;
import dev.sluice.internal.store.memory.MemoryStore;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One instance on an empty store of its own. Nothing runs by itself here: no handler, timer or chore. */
public final class Sandbox implements Facts.Surroundings {
    private final MemoryRepository store = new MemoryStore().open();
    private final Versions versions;
    private final InstanceRow real;
    private final List<FlowState.RolloutOrder> rollouts = new ArrayList<>();
    private int firstVersion;
    private int commits;

    /** Of {@code real} it takes only what is fixed at the start. */
    public Sandbox(Versions versions, InstanceRow real) {
        this.versions = versions;
        this.real = real;
    }

    public QueryRepository store() {
        return store;
    }

    /** Begins the instance's first commit. {@code failure} opens an incident at its first step. */
    public InstanceEdit start(long time, InstanceEntry.Started started, @Nullable String failure) {
        firstVersion = started.version();
        StartRequest request = new StartRequest(
                real.flow(),
                real.id(),
                false,
                started.businessKey(),
                RawJson.textsOf(started.variables()),
                InstanceBody.of(real).parent(),
                StartRequest.Origin.of(started));
        return StartDecisions.create(factsAt(time), request, started.trigger(), failure);
    }

    /** Begins a commit, unless the instance has ended. */
    public Optional<InstanceEdit> edit(long time) {
        Facts facts = factsAt(time);
        return facts.get(new Read.LiveInstance(real.id())).map(row -> new InstanceEdit(facts, row));
    }

    public UnitOfWork commit(InstanceEdit edit) {
        UnitOfWork unit = edit.build();
        CommitResult result = store.commitWork(unit);
        if (!(result instanceof CommitResult.Committed)) {
            throw new IllegalStateException("Running " + real.id() + " again gets " + result);
        }
        return unit;
    }

    /** It holds from the next commit on. */
    void order(Input.RolledOut rollout) {
        rollouts.add(new FlowState.RolloutOrder(rollout.version(), rollout.migrated(), 0, Map.of()));
    }

    private Facts factsAt(long time) {
        Facts facts = new Facts(this, time, Names.ordered(commits++), null, new Facts.Memory());
        facts.learnFlow(
                real.flow(),
                Optional.of(new FlowState(
                        real.flow(),
                        Document.ABSENT,
                        null,
                        firstVersion,
                        "",
                        null,
                        null,
                        0,
                        0,
                        rollouts,
                        List.of(),
                        Map.of(),
                        versions.canUndo() ? true : null)));
        facts.learn(new Read.One(Names.renames(real.flow())), versions.renames());
        return facts;
    }

    @Override
    public <T> T answerAtHand(Read<T> read) {
        return read.from(store);
    }

    @Override
    public Limits limits() {
        return versions.limits();
    }

    @Override
    public boolean hasHandler(String name) {
        return false;
    }

    @Override
    public boolean isTraced() {
        return false;
    }

    @Override
    public StoreFormat format() {
        return StoreFormat.NEWEST;
    }

    @Override
    public FlowDefinition definitionAtHand(String flow, int version) {
        return versions.definitions().apply(version);
    }
}
