package dev.sluice.internal.replay;

import dev.sluice.Limits;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.StartRequest;
import dev.sluice.internal.flow.FlowDefinition;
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
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.memory.MemoryRepository;
import dev.sluice.internal.store.memory.MemoryStore;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One instance on an empty store of its own. Nothing runs by itself here: no handler, timer or chore. Storing costs far more than
 * deciding, so one decision goes on from commit to commit for as long as it makes no difference what is stored.
 */
public final class Sandbox implements Facts.Surroundings {
    /** The other kinds, and any visit that may be undone, behave by whether they are stored. */
    private static final Set<TaskKind> ALIKE_UNSTORED = EnumSet.of(
            TaskKind.ENTRY, TaskKind.HANDLER, TaskKind.TIMER, TaskKind.WORKER, TaskKind.PERSON, TaskKind.RECEIVE);

    private static final int MOST_EVENTS_UNSTORED = 200;

    /** What one commit has recorded, and its unit if it was stored. */
    public record Commit(
            long time, List<Entry> events, @Nullable UnitOfWork unit) {}

    private @Nullable MemoryRepository store;
    private final Versions versions;
    private final InstanceRow real;
    private final List<FlowState.RolloutOrder> rollouts = new ArrayList<>();
    private int firstVersion;
    private int commits;
    private @Nullable InstanceEdit unstored;

    /** How many of that one's events belong to earlier commits. */
    private int eventsBefore;

    /** Of {@code real} it takes only what is fixed at the start. */
    public Sandbox(Versions versions, InstanceRow real) {
        this.versions = versions;
        this.real = real;
    }

    /** With all that has been committed. */
    public QueryRepository store() {
        if (unstored != null) {
            write(unstored);
        }
        return repository();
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
        if (unstored != null) {
            unstored.advanceTo(time);
            return Optional.of(unstored).filter(edit -> !edit.hasEnded());
        }
        Facts facts = factsAt(time);
        return facts.get(new Read.LiveInstance(real.id())).map(row -> new InstanceEdit(facts, row));
    }

    public Commit commit(InstanceEdit edit) {
        edit.completeIfIdle();
        List<Recorded> all = edit.history().events();
        List<Entry> events = all.subList(eventsBefore, all.size()).stream()
                .map(Recorded::entry)
                .toList();
        if (edit.hasEnded() || mayGoOn(edit)) {
            unstored = edit;
            eventsBefore = all.size();
            return new Commit(edit.now(), events, null);
        }
        return new Commit(edit.now(), events, write(edit));
    }

    private boolean mayGoOn(InstanceEdit edit) {
        return !versions.canUndo()
                && edit.history().events().size() < MOST_EVENTS_UNSTORED
                && edit.visits().all().stream().allMatch(visit -> ALIKE_UNSTORED.contains(visit.kind));
    }

    private UnitOfWork write(InstanceEdit edit) {
        unstored = null;
        eventsBefore = 0;
        UnitOfWork unit = edit.build();
        CommitResult result = repository().commitWork(unit);
        if (!(result instanceof CommitResult.Committed)) {
            throw new IllegalStateException("Running " + real.id() + " again gets " + result);
        }
        return unit;
    }

    /** It holds from the next commit on. */
    void order(Input.RolledOut rollout) {
        store();
        rollouts.add(new FlowState.RolloutOrder(rollout.version(), rollout.migrated(), 0, Map.of()));
    }

    private MemoryRepository repository() {
        store = store == null ? new MemoryStore().open() : store;
        return store;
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
        return read.from(repository());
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
