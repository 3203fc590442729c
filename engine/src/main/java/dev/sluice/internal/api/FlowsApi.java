package dev.sluice.internal.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Activity;
import dev.sluice.BlockedInstance;
import dev.sluice.Change;
import dev.sluice.Drafts;
import dev.sluice.Flow;
import dev.sluice.FlowFile;
import dev.sluice.FlowMetrics;
import dev.sluice.FlowVersion;
import dev.sluice.Flows;
import dev.sluice.HeldWork;
import dev.sluice.InFlight;
import dev.sluice.Page;
import dev.sluice.Preview;
import dev.sluice.Publication;
import dev.sluice.Rehearsals;
import dev.sluice.Rollout;
import dev.sluice.SluiceException;
import dev.sluice.internal.api.gauges.FlowCounts;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.api.request.LargePages;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.draft.DraftDecisions;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.format.FlowDiff;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.lookup.Scans;
import dev.sluice.internal.publish.FlowDecisions;
import dev.sluice.internal.publish.FlowFeatures;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.search.HeldInstances;
import dev.sluice.internal.runtime.upkeep.ActivityLog;
import dev.sluice.internal.runtime.upkeep.FlowCounters;
import dev.sluice.internal.state.Counters;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.StoredVersion;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.warning.Warnings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@link Flows} on a node. */
final class FlowsApi implements Flows {
    private static final Logger LOG = LoggerFactory.getLogger(FlowsApi.class);

    private final Caller caller;
    private final Node node;

    FlowsApi(Caller caller) {
        this.caller = caller;
        this.node = caller.node();
    }

    @Override
    public List<Publication> load(Path fileOrFolder) {
        return load(FlowFiles.under(fileOrFolder));
    }

    @Override
    public List<Publication> load(List<FlowFile> files) {
        List<Publication> loaded = new ArrayList<>();
        for (FlowDefinition definition : FlowFiles.readAll(node.catalog.reader(), files).stream()
                .map(this::inReach)
                .toList()) {
            if (node.settings.flowFilesWin) {
                loaded.add(publish(definition, InFlight.KEEP, null));
                continue;
            }
            Publication publication = caller.decide(facts ->
                    FlowDecisions.load(facts, definition, unit -> DraftDecisions.follow(facts, unit, definition)));
            int current = stateOf(definition.key()).version();
            if (publication.version() != current) {
                LOG.warn(
                        "The file of flow {} is its version {}, but version {} was published later and stays current."
                                + " To have files win, set flowFilesWin",
                        definition.key(),
                        publication.version(),
                        current);
            }
            loaded.add(publication);
        }
        return loaded;
    }

    @Override
    public Publication publish(FlowFile file, InFlight inFlight) {
        return withWarnings(publish(read(file), inFlight, null));
    }

    @Override
    public Publication publish(FlowFile file, InFlight inFlight, int ifVersion) {
        return withWarnings(publish(read(file), inFlight, ifVersion));
    }

    @Override
    public Preview preview(FlowFile file, InFlight inFlight) {
        return preview(read(file), inFlight, null);
    }

    @Override
    public Preview preview(FlowFile file, InFlight inFlight, int ifVersion) {
        return preview(read(file), inFlight, ifVersion);
    }

    @Override
    public Publication rollBack(String key, int version, InFlight inFlight) {
        return withWarnings(publish(read(key, version), inFlight, null));
    }

    @Override
    public Publication rollBack(String key, int version, InFlight inFlight, int ifVersion) {
        return withWarnings(publish(read(key, version), inFlight, ifVersion));
    }

    @Override
    public Preview beginPreview(FlowFile file, InFlight inFlight) {
        return preview(read(file), inFlight, null, true);
    }

    @Override
    public Preview getPreview(String key, String id) {
        return node.previews.get(stateOf(key), id);
    }

    @Override
    public void delete(String key, boolean eraseInstances) {
        new FlowDeletion(caller, stateOf(key).key()).run(eraseInstances);
    }

    @Override
    public Drafts drafts() {
        return new DraftsApi(caller, this);
    }

    @Override
    public Rehearsals rehearsals() {
        return new RehearsalsApi(caller, this);
    }

    @Override
    public Flow get(String key) {
        return show(stateOf(key));
    }

    @Override
    public List<Flow> list() {
        return Scans.flows(caller.store())
                .filter(flow -> caller.reaches(flow.key()))
                .map(this::show)
                .toList();
    }

    @Override
    public Page<FlowVersion> versions(String key, int limit, @Nullable String cursor) {
        return documents(
                Names.definitions(stateOf(key).key()),
                limit,
                cursor,
                document -> show(key, StoredVersion.of(document)));
    }

    @Override
    public FlowVersion version(String key, int version) {
        return show(
                key,
                caller.answer(
                        () -> stored(key, version), found -> found.content().length()));
    }

    @Override
    public List<Change> difference(String key, int from, int to) {
        return FlowDiff.between(
                tree(stored(key, from).content()), tree(stored(key, to).content()));
    }

    @Override
    public Page<BlockedInstance> blocked(String key, int limit, @Nullable String cursor) {
        return documents(
                Names.blocked(key, stateOf(key).rollouts().size()),
                limit,
                cursor,
                document -> Json.read(document.body(), BlockedInstance.class));
    }

    @Override
    public FlowMetrics metrics(String key) {
        FlowState flow = stateOf(key);
        return FlowCounts.of(
                node.counters.read(key),
                node.catalog.definition(key, flow.version()).steps().keySet());
    }

    @Override
    public HeldWork held(String key) {
        return new HeldInstances(caller.node()).summary(stateOf(key).key());
    }

    @Override
    public List<Activity> activity(String key, Duration span, Duration slice) {
        if (span.compareTo(ActivityLog.KEPT) > 0
                || slice.compareTo(span) > 0
                || slice.toMinutes() < 1
                || !slice.equals(Duration.ofMinutes(slice.toMinutes()))) {
            throw Rejections.badRequest(
                    "The span may be 7 days at most, and a slice is a whole number of minutes within"
                            + " it, but they are " + span + " and " + slice);
        }
        int slices = (int) Math.ceilDiv(span.toMillis(), slice.toMillis());
        return node.activity.read(stateOf(key).key(), node.now(), slices, slice.toMinutes());
    }

    @Override
    public Flow stop(String key) {
        return setStopped(key, true);
    }

    @Override
    public Flow start(String key) {
        return setStopped(key, false);
    }

    /** The live instances from which the size of a publish's rollout is estimated. */
    Map<Integer, Long> activeByVersion(String key, InFlight inFlight) {
        Map<Integer, Long> active = new HashMap<>();
        if (inFlight != InFlight.KEEP) {
            FlowCounters.under(Counters.VERSION_ACTIVE, node.counters.read(key))
                    .forEach((version, count) -> active.put(Integer.parseInt(version), count));
        }
        return active;
    }

    Preview preview(FlowDefinition definition, InFlight inFlight, @Nullable Integer ifVersion) {
        return preview(definition, inFlight, ifVersion, false);
    }

    private Preview preview(
            FlowDefinition definition, InFlight inFlight, @Nullable Integer ifVersion, boolean mayGoOnAlone) {
        FlowState before =
                node.catalog.refresh(definition.key()).orElseGet(() -> FlowState.unpublished(definition.key()));
        FlowDecisions.requireVersion(before, ifVersion);
        JsonNode current = before.version() == 0
                ? null
                : tree(node.catalog.definition(before.key(), before.version()).content());
        List<Change> changes = FlowDiff.between(current, tree(definition.content()));
        FlowDecisions.Publish publish =
                new FlowDecisions.Publish(definition, inFlight, activeByVersion(definition.key(), inFlight));
        if (FlowDecisions.stateAfter(before, publish).version() > before.version()) {
            node.decider.evaluate(assumed -> {}, facts -> {
                FlowDecisions.requireRights(facts, definition);
                FlowFeatures.require(facts, definition);
                return true;
            });
        }
        return node.previews.begin(before, publish, changes, Warnings.of(node, definition), mayGoOnAlone);
    }

    /** The publish is committed, so nothing that goes wrong here may pass for its failure. */
    Publication withWarnings(Publication done) {
        try {
            FlowDefinition flow = node.catalog.definition(done.key(), done.version());
            return new Publication(done.key(), done.version(), done.added(), Warnings.of(node, flow));
        } catch (SluiceException e) {
            LOG.warn("Flow {} is published, but could not be looked over for warnings: {}", done.key(), e.getMessage());
            return done;
        }
    }

    private Publication publish(FlowDefinition definition, InFlight inFlight, @Nullable Integer ifVersion) {
        FlowDecisions.Publish request =
                new FlowDecisions.Publish(definition, inFlight, activeByVersion(definition.key(), inFlight));
        return caller.decide(facts -> {
            FlowDecisions.requireVersion(FlowDecisions.stateOf(facts, definition.key()), ifVersion);
            return FlowDecisions.publish(facts, request, unit -> DraftDecisions.follow(facts, unit, definition));
        });
    }

    private Flow setStopped(String key, boolean stopped) {
        FlowState flow = caller.decide(facts -> FlowDecisions.setStopped(facts, caller.flow(key), stopped));
        if (stopped) {
            // Another's stop may be stored and not yet have returned.
            node.store.awaitEarlierGenerations();
        }
        return show(flow);
    }

    FlowDefinition read(FlowFile file) {
        return inReach(node.catalog.reader().read(file.content(), file.name()));
    }

    /** It is refused alike whether or not there is such a flow. */
    FlowDefinition inReach(FlowDefinition definition) {
        if (!caller.reaches(definition.key())) {
            throw Rejections.forbidden("This caller is confined to "
                    + caller.rights().reach() + ", so it cannot publish " + Rejections.quote(definition.key()));
        }
        return definition.publishedWithin(caller.rights().reach());
    }

    /** It stays as confined as it was, whoever brings it back. */
    private FlowDefinition read(String key, int version) {
        StoredVersion stored = stored(key, version);
        return node.catalog
                .reader()
                .readStored(Json.write(stored.flow()))
                .publishedWithin(
                        new Reach(stored.confinedTo()).within(caller.rights().reach()));
    }

    FlowState stateOf(String key) {
        return node.catalog.refresh(caller.flow(key)).orElseThrow(() -> Rejections.noFlow(key));
    }

    private StoredVersion stored(String key, int version) {
        return caller.store()
                .findDocument(Names.definition(stateOf(key).key(), version))
                .map(StoredVersion::of)
                .orElseThrow(() -> Rejections.notFound("Flow " + key + " has no version " + version));
    }

    private <T> Page<T> documents(DocumentKey prefix, int limit, @Nullable String cursor, Function<Document, T> show) {
        return LargePages.documents(caller, prefix, limit, cursor, show.andThen(Optional::of));
    }

    private Flow show(FlowState flow) {
        return new Flow(
                flow.key(),
                flow.name(),
                flow.version(),
                flow.stopped() ? Flow.State.STOPPED : Flow.State.RUNNING,
                flow.stoppedAt() == null ? null : Instant.ofEpochMilli(flow.stoppedAt()),
                flow.stoppedBy(),
                flow.rollouts().isEmpty() ? null : latestRollout(flow));
    }

    private Rollout latestRollout(FlowState flow) {
        int number = flow.rollouts().size();
        FlowState.RolloutOrder order = flow.rollouts().getLast();
        boolean finished = caller.store()
                .findDocument(Names.rolloutDone(flow.key(), number))
                .isPresent();
        Map<String, Long> counts = node.counters.read(flow.key());
        long done = counts.getOrDefault(Counters.rolledOut(number), 0L);
        return new Rollout(
                finished ? Rollout.State.DONE : Rollout.State.RUNNING,
                order.version(),
                order.migrate() ? InFlight.MIGRATE : InFlight.RETIME,
                finished ? done : Math.max(done, order.total()),
                done,
                counts.getOrDefault(Counters.blocked(number), 0L));
    }

    private static FlowVersion show(String key, StoredVersion version) {
        return new FlowVersion(
                key,
                version.version(),
                version.checksum(),
                Instant.ofEpochMilli(version.publishedAt()),
                version.publishedBy(),
                version.flow(),
                version.confinedTo());
    }

    private static JsonNode tree(String json) {
        return Json.read(json, JsonNode.class);
    }
}
