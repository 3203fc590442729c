package dev.sluice.acceptance.simulation;

import dev.sluice.Limits;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Missing;
import dev.sluice.internal.decision.StartRequest;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.format.FlowReader;
import dev.sluice.internal.history.Entry;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.history.RawJson;
import dev.sluice.internal.history.Recorded;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.operation.StartDecisions;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.StoredVersion;
import dev.sluice.internal.store.memory.MemoryRepository;
import dev.sluice.internal.store.memory.MemoryStore;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Runs an instance again with the engine's own steps, commit by commit, on an empty store. Of the real store it reads only
 * the flow's versions. Nothing runs by itself here: no handler, timer or walk, but only what history says came in.
 */
final class Replay implements Facts.Surroundings {
    final MemoryRepository store = new MemoryStore().open();

    private final QueryRepository versions;
    private final String flow;
    private final String id;
    private final Map<DocumentKey, FlowDefinition> definitions;
    private final List<FlowState.RolloutOrder> rollouts = new ArrayList<>();
    private int firstVersion;
    private int commits;

    Replay(QueryRepository versions, Map<DocumentKey, FlowDefinition> definitions, String flow, String id) {
        this.definitions = definitions;
        this.versions = versions;
        this.flow = flow;
        this.id = id;
    }

    /** Takes what one commit recorded, and gives what doing it again records. */
    List<Entry> run(long time, List<Entry> recorded) {
        for (Entry entry : recorded) {
            if (entry instanceof InstanceEntry.Started started) {
                firstVersion = started.version();
            } else if (entry instanceof Input.RolledOut rollout) {
                rollouts.add(new FlowState.RolloutOrder(rollout.version(), rollout.migrated(), 0, Map.of()));
            }
        }
        Facts facts = new Facts(this, time, Names.ordered(commits++), null, new Facts.Memory());
        facts.learnFlow(
                flow,
                Optional.of(new FlowState(
                        flow,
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
                        true)));
        facts.learn(new Read.One(Names.renames(flow)), versions.findDocument(Names.renames(flow)));
        while (true) {
            try {
                Optional<UnitOfWork> unit = decide(facts, recorded);
                unit.map(store::commitWork)
                        .ifPresent(result -> Promise.REPLAY.require(
                                result instanceof CommitResult.Committed, "the replay of %s gets %s", id, result));
                return unit.stream()
                        .flatMap(done -> done.events().stream())
                        .map(Recorded::entry)
                        .toList();
            } catch (Missing missing) {
                ((Missing.Reads) missing.need()).reads().forEach(read -> learn(facts, read));
            }
        }
    }

    private <T> void learn(Facts facts, Read<T> read) {
        facts.learn(read, read.from(store));
    }

    /** Empty for a late outcome after the end. */
    private Optional<UnitOfWork> decide(Facts facts, List<Entry> recorded) {
        Optional<InstanceEdit> edit = recorded.getFirst() instanceof InstanceEntry.Started started
                ? Optional.of(StartDecisions.create(
                        facts,
                        new StartRequest(
                                flow,
                                id,
                                false,
                                started.businessKey(),
                                RawJson.textsOf(started.variables()),
                                parentOf(started)),
                        started.trigger(),
                        null))
                : facts.get(new Read.LiveInstance(id)).map(row -> new InstanceEdit(facts, row));
        return edit.map(open -> {
            Deque<Entry> left = new ArrayDeque<>(recorded);
            open.inbox().replaceWith(visit -> {
                while (nextInput(left).orElse(null) instanceof Input.Arrived arrived
                        && arrived.path() == visit.path()
                        && !visit.ended) {
                    applyNext(open, left);
                }
            });
            while (!left.isEmpty()) {
                applyNext(open, left);
            }
            return open.build();
        });
    }

    private static Optional<Entry> nextInput(Deque<Entry> left) {
        return left.stream().filter(Input.class::isInstance).findFirst();
    }

    private static void applyNext(InstanceEdit edit, Deque<Entry> left) {
        Entry next = left.remove();
        new ReplayedInput(
                        edit,
                        left.stream()
                                .takeWhile(entry -> !(entry instanceof Input))
                                .toList())
                .apply(next);
    }

    /** It matters only that there is one, as a {@code raise} step then waits. */
    private InstanceBody.Parent parentOf(InstanceEntry.Started started) {
        return started.parent() == null
                ? null
                : new InstanceBody.Parent(flow, started.parent(), "call", 0, 1, null, 0, null);
    }

    @Override
    public Limits limits() {
        return SimulatedNode.LIMITS;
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
    public FlowDefinition definitionAtHand(String key, int version) {
        return definitions.computeIfAbsent(
                Names.definition(key, version),
                name -> new FlowReader(limits())
                        .readStored(StoredVersion.of(versions.findDocument(name).orElseThrow())
                                .content()));
    }
}
