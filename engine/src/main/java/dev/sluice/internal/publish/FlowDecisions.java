package dev.sluice.internal.publish;

import dev.sluice.InFlight;
import dev.sluice.Publication;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.decision.Renames;
import dev.sluice.internal.event.TickDecisions;
import dev.sluice.internal.flow.EventWait;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.flow.Trigger;
import dev.sluice.internal.history.FlowEntry;
import dev.sluice.internal.history.Recorded;
import dev.sluice.internal.instance.Subscriptions;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.operation.IndexDecisions;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.EventRoute;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.StoredVersion;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Publishing, stopping and starting. Each is one small unit, whatever the number of instances. */
public final class FlowDecisions {
    /**
     * A flow to publish.
     *
     * @param activeByVersion the flow's live instances, from which a rollout's size is estimated
     */
    public record Publish(FlowDefinition definition, InFlight inFlight, Map<Integer, Long> activeByVersion) {}

    private FlowDecisions() {}

    /** Publishes with {@code keep}, unless some version already has this content. */
    public static Decision<Publication> load(
            Facts facts, FlowDefinition definition, Consumer<UnitOfWork.Builder> alsoWrite) {
        FlowState flow = stateOf(facts, definition.key());
        Optional<Document> known = facts.get(new Read.One(Names.checksum(definition.key(), definition.checksum())));
        if (known.isPresent()) {
            return new Decision.Answer<>(
                    new Publication(flow.key(), Integer.parseInt(known.get().body()), false));
        }
        return publish(facts, new Publish(definition, InFlight.KEEP, Map.of()), alsoWrite);
    }

    /** {@code alsoWrite} adds what must be committed with the publish or not at all. */
    public static Decision<Publication> publish(Facts facts, Publish request, Consumer<UnitOfWork.Builder> alsoWrite) {
        FlowDefinition definition = request.definition();
        FlowState before = stateOf(facts, definition.key());
        FlowState after = stateAfter(before, request);
        UnitOfWork.Builder unit = UnitOfWork.builder(before.key(), facts.now());
        boolean added = after.version() > before.version();
        boolean rollsOut = after.rollouts().size() > before.rollouts().size();
        if (added) {
            requireRights(facts, definition);
            FlowFeatures.require(facts, definition);
            addVersion(facts, unit, before, definition);
            IndexDecisions.follow(facts, unit, before, after);
        } else {
            saveLayout(facts, unit, before, definition);
        }
        if (rollsOut) {
            unit.createTask(new Chore.RollOut(after.rollouts().size(), null)
                    .row(TaskTable.EXECUTABLE.taskId(facts.uniqueId()), before.key(), facts.now(), facts.now()));
        }
        if (added || rollsOut || !before.takesNewWork()) {
            String inFlight = request.inFlight().name().toLowerCase(Locale.ROOT);
            writeState(facts, unit, after, new FlowEntry.Published(after.version(), inFlight));
        } else {
            unit.guard(new Guard.Generation(before.key(), before.generation()));
        }
        alsoWrite.accept(unit);
        return new Decision.Commit<>(unit.build(), new Publication(before.key(), after.version(), added));
    }

    /** Refuses a new version that names what has been granted to other flows. */
    public static void requireRights(Facts facts, FlowDefinition definition) {
        if (facts.rights().reach().isConfined()) {
            facts.requireFormat(StoreFormat.V0_2, "Publishing as a confined caller");
        }
        SharedNames.requireGranted(facts, definition);
    }

    /** The flow as it would be once published. */
    public static FlowState stateAfter(FlowState before, Publish request) {
        FlowDefinition definition = request.definition();
        int version = definition.checksum().equals(before.checksum()) ? before.version() : before.version() + 1;
        List<FlowState.RolloutOrder> rollouts = new ArrayList<>(before.rollouts());
        if (request.inFlight() != InFlight.KEEP && version > 1) {
            long total = request.activeByVersion().entrySet().stream()
                    .filter(active -> active.getKey() < version)
                    .mapToLong(Map.Entry::getValue)
                    .sum();
            rollouts.add(new FlowState.RolloutOrder(
                    version, request.inFlight() == InFlight.MIGRATE, total, before.broadcastsUnderWay()));
        }
        Set<String> awaited = new TreeSet<>(before.awaitedEvents());
        awaited.addAll(awaitedBy(definition));
        return before.afterPublish(definition, version, rollouts, List.copyOf(awaited));
    }

    public static Decision<FlowState> setStopped(Facts facts, String key, boolean stopped) {
        FlowState before = facts.flow(key);
        if (before.stopped() == stopped) {
            return stopped || before.takesNewWork()
                    ? new Decision.Answer<>(before)
                    : DeletionDecisions.setDeleting(facts, key, false);
        }
        FlowState after = stopped ? before.afterStop(facts.now(), facts.author()) : before.afterStart(facts.now());
        UnitOfWork.Builder unit = UnitOfWork.builder(key, facts.now());
        writeState(facts, unit, after, stopped ? new FlowEntry.Stopped() : new FlowEntry.Started());
        return new Decision.Commit<>(unit.build(), after);
    }

    /** Refuses to go on if the caller saw a current version, and that is no longer the one. */
    public static void requireVersion(FlowState flow, @Nullable Integer seen) {
        if (seen != null && seen != flow.version()) {
            throw Rejections.stale("Flow " + flow.key() + " is at version " + flow.version() + ", not " + seen
                    + ": review the change again");
        }
    }

    public static FlowState stateOf(Facts facts, String key) {
        // One that was deleted has left its generation.
        return facts.findFlow(key)
                .or(() -> facts.get(new Read.One(Names.flow(key))).map(FlowState::of))
                .orElseGet(() -> FlowState.unpublished(key));
    }

    static void writeState(Facts facts, UnitOfWork.Builder unit, FlowState after, FlowEntry event) {
        unit.putNext(Names.flow(after.key()), after.generation() - 1, null, Json.write(after))
                .record(Names.flowStream(after.key()), after.generation(), new Recorded(event, facts.author()));
    }

    private static void addVersion(Facts facts, UnitOfWork.Builder unit, FlowState before, FlowDefinition definition) {
        String key = before.key();
        int version = before.version() + 1;
        Reach publishers = definition.reach().within(facts.rights().reach());
        StoredVersion stored = new StoredVersion(
                version,
                definition.checksum(),
                facts.now(),
                facts.author(),
                definition.content(),
                definition.layout(),
                publishers.patterns());
        unit.put(new Document(Names.definition(key, version), 1, null, Json.write(stored)))
                .put(new Document(Names.checksum(key, definition.checksum()), 1, null, Integer.toString(version)));
        Renames.remember(facts, unit, definition, version);
        Set<String> eventTypes = eventTypesOf(definition);
        eventTypes.forEach(type -> unit.put(new EventRoute(key, publishers.isConfined()).forType(type)));
        TickDecisions.reschedule(
                facts, unit, before.version() == 0 ? null : facts.definition(key, before.version()), definition);
    }

    private static void saveLayout(Facts facts, UnitOfWork.Builder unit, FlowState flow, FlowDefinition definition) {
        Document document = facts.get(new Read.One(Names.definition(flow.key(), flow.version())))
                .orElseThrow();
        StoredVersion stored = StoredVersion.of(document);
        if (definition.layout() != null && !definition.layout().equals(stored.layout())) {
            unit.putNext(document.key(), document.revision(), null, Json.write(stored.withLayout(definition.layout())));
        }
    }

    /** Those that it waits for or is triggered by. */
    public static Set<String> eventTypesOf(FlowDefinition definition) {
        Set<String> eventTypes = awaitedBy(definition);
        for (Trigger trigger : definition.triggers()) {
            if (trigger instanceof Trigger.OnEvent onEvent) {
                eventTypes.add(onEvent.event());
            }
        }
        return eventTypes;
    }

    private static Set<String> awaitedBy(FlowDefinition definition) {
        return definition
                .stepsAndSelf()
                .flatMap(step -> Subscriptions.waitsOf(step).values().stream())
                .map(EventWait::type)
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
