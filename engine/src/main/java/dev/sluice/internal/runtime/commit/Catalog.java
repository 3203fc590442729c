package dev.sluice.internal.runtime.commit;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sluice.HistoryLevel;
import dev.sluice.Limits;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.format.FlowReader;
import dev.sluice.internal.json.NotUnderstood;
import dev.sluice.internal.runtime.support.FormatGate;
import dev.sluice.internal.runtime.support.Lanes;
import dev.sluice.internal.runtime.support.NodeSettings;
import dev.sluice.internal.runtime.support.Threads;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.StoredVersion;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Parcel;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A node's cache of flows. Versions never change, and a stale state is caught by the generation guard. */
public final class Catalog implements Facts.Surroundings {
    /** Old versions fall out of use but are never told so; past this many, the cache starts again. */
    private static final long MOST_DEFINITION_BYTES = Runtime.getRuntime().maxMemory() / 8;

    /** What a definition with its parsed expressions takes, for each character of its text. */
    private static final int BYTES_PER_CHAR = 12;

    /** {@code firstGeneration} tells it from that of a deleted flow with the same key. */
    private record Version(String flow, long firstGeneration, int number) {}

    private final QueryRepository store;
    private final NodeSettings settings;
    private final FormatGate format;
    private final FlowReader reader;
    private final Map<String, FlowState> states = new ConcurrentHashMap<>();
    private final Cache<Version, FlowDefinition> definitions = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(MOST_DEFINITION_BYTES)
            // However large one is, it is not parsed again for each step.
            .<Version, FlowDefinition>weigher((version, definition) -> (int) Math.min(
                    4_096L + (long) BYTES_PER_CHAR * definition.content().length(), MOST_DEFINITION_BYTES / 2))
            .build();
    private final Lanes loading;
    private final boolean isPartitioned;

    public Catalog(QueryRepository store, NodeSettings settings, FormatGate format, Threads threads) {
        this.loading = new Lanes(threads::newLock);
        this.format = format;
        this.store = store;
        this.isPartitioned = store.isPartitioned();
        this.settings = settings;
        this.reader = new FlowReader(settings.limits);
    }

    public FlowReader reader() {
        return reader;
    }

    /** Reads the flow's state from the store. */
    public Optional<FlowState> refresh(String key) {
        return key.equals(Parcel.SINKS)
                ? Optional.empty()
                : store.findDocument(Names.flow(key)).map(this::remember).filter(FlowState::exists);
    }

    /** Forgets a flow whose state it does not understand, so that none of its work is claimed. */
    public void refreshAll(Collection<String> keys) {
        if (keys.isEmpty()) {
            return;
        }
        for (Document document : store.findDocuments(Shelf.FLOW_STATES, keys)) {
            try {
                remember(document);
            } catch (NotUnderstood e) {
                states.remove(document.id());
            }
        }
    }

    public FlowState remember(Document document) {
        FlowState known = states.get(document.id());
        if (known != null && known.generation() >= document.revision()) {
            return known;
        }
        return Objects.requireNonNull(
                states.merge(document.id(), FlowState.of(document), (a, b) -> a.generation() > b.generation() ? a : b));
    }

    /** It may be what is left of a deleted flow, whose last chores are claimed under that. */
    @Nullable
    public FlowState cached(String key) {
        return states.get(key);
    }

    public boolean isKnownToRun(String key) {
        FlowState state = states.get(key);
        return state != null && !state.stopped();
    }

    /** Whether the unit may create the task already leased. Only its guard on the flow's generation keeps that from slipping past a stop. */
    public boolean mayLeaseIn(UnitOfWork unit, TaskRow task) {
        FlowState flow = cached(unit.flow());
        return flow != null
                && !flow.stopped()
                && task.flow().equals(flow.key())
                && unit.guards().contains(new Guard.Generation(flow.key(), flow.generation()));
    }

    public FlowDefinition definition(String flow, int version) {
        return definition(flow, version, store);
    }

    /** Reads it from there, if it is not at hand. */
    public FlowDefinition definition(String flow, int version, QueryRepository from) {
        FlowDefinition definition = definitionAtHand(flow, version);
        return definition != null
                ? definition
                : loading.inside(
                        flow + "/" + version,
                        () -> Objects.requireNonNullElseGet(
                                definitionAtHand(flow, version), () -> load(flow, version, from)));
    }

    private FlowDefinition load(String flow, int version, QueryRepository from) {
        Version name = nameOf(flow, version);
        Document document = from.findDocument(Names.definition(flow, version))
                .orElseThrow(() -> Rejections.notFound("Flow " + flow + " has no version " + version));
        // Its steps may store what only the format that it was published at allows.
        format.refreshIfBehind();
        StoredVersion stored = StoredVersion.of(document);
        FlowDefinition definition =
                settings.storedFlows.apply(stored.content()).publishedWithin(new Reach(stored.confinedTo()));
        definitions.put(name, definition);
        return definition;
    }

    private Version nameOf(String flow, int version) {
        FlowState state = states.get(flow);
        return new Version(flow, state == null ? 1 : state.firstGeneration(), version);
    }

    @Override
    public @Nullable FlowDefinition definitionAtHand(String flow, int version) {
        return definitions.getIfPresent(nameOf(flow, version));
    }

    @Override
    public Limits limits() {
        return settings.limits;
    }

    @Override
    public StoreFormat format() {
        return format.known();
    }

    @Override
    public boolean keepsFullHistory() {
        return settings.historyLevel == HistoryLevel.FULL;
    }

    @Override
    public boolean isPartitioned() {
        return isPartitioned;
    }

    @Override
    public boolean isTraced() {
        return settings.openTelemetry != null;
    }

    @Override
    public boolean hasHandler(String name) {
        return name.equals(NodeSettings.LOG_HANDLER) || settings.handlers.containsKey(name);
    }

    @Override
    public boolean mayRunInline(String handler) {
        return hasHandler(handler) && !settings.neverInline.contains(handler);
    }
}
