package dev.sluice.internal.runtime.chore;

import dev.sluice.Change;
import dev.sluice.InFlight;
import dev.sluice.Preview;
import dev.sluice.Warning;
import dev.sluice.internal.batch.StoredBatch;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.GivenEvents;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.format.FlowReader;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.lookup.Slice;
import dev.sluice.internal.operation.ChoreDecisions;
import dev.sluice.internal.publish.FlowDecisions;
import dev.sluice.internal.rollout.CatchUp;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.Reasons;
import dev.sluice.internal.step.ChoreContext;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tells what a rollout would do, by running its own decision on each instance. A long preview goes on as a chore. */
public final class Previews {
    private static final long KEPT_MILLIS = Duration.ofHours(1).toMillis();

    /** Whoever asks for the same preview this soon after its end has most likely left it running. */
    private static final long FRESH_MILLIS = Duration.ofMinutes(1).toMillis();

    private static final Preview.Impact NO_IMPACT = new Preview.Impact(0, 0, 0, 0, 0);

    /**
     * A preview as far as it has come, which is what is stored of a long one.
     *
     * @param content of the flow, as JSON text
     * @param onVersion the flow's current version when it began
     * @param after null once it has ended
     */
    private record Stored(
            String content,
            @Nullable List<String> confinedTo,
            InFlight inFlight,
            int onVersion,
            Preview soFar,
            long examined,
            @Nullable Position after) {
        Stored at(Preview newSoFar, long newExamined, @Nullable Position newAfter) {
            return new Stored(content, confinedTo, inFlight, onVersion, newSoFar, newExamined, newAfter);
        }

        FlowDecisions.Publish publish(FlowReader reader) {
            return new FlowDecisions.Publish(
                    reader.readStored(content).publishedWithin(new Reach(confinedTo)), inFlight, Map.of());
        }
    }

    private final NodeBase node;
    private final Catalog catalog;
    private final Decider decider;

    public Previews(NodeBase node, Catalog catalog, Decider decider) {
        this.node = node;
        this.catalog = catalog;
        this.decider = decider;
    }

    /**
     * Adds what would become of the instances to a preview's changes and warnings.
     *
     * @param mayGoOnAlone one stretch is enough, if the store can keep the rest for a chore
     */
    public Preview begin(
            FlowState flow,
            FlowDecisions.Publish publish,
            List<Change> changes,
            List<Warning> warnings,
            boolean mayGoOnAlone) {
        Preview empty = new Preview(changes, NO_IMPACT, List.of(), warnings);
        if (FlowDecisions.stateAfter(flow, publish).rollouts().size()
                == flow.rollouts().size()) {
            return empty;
        }
        Stored begun = new Stored(
                publish.definition().content(),
                publish.definition().reach().patterns(),
                publish.inFlight(),
                flow.version(),
                empty,
                0,
                null);
        if (!mayGoOnAlone || !node.format.known().allows(StoreFormat.V0_2)) {
            return stretch(flow, publish, begun, Integer.MAX_VALUE).soFar;
        }
        String id = Names.digest(
                publish.definition().checksum(), publish.inFlight().name(), Integer.toString(flow.version()));
        Optional<Document> earlier = node.store.findDocument(key(flow.key(), id));
        if (earlier.filter(
                        kept -> kept.expiresAt() == null || kept.expiresAt() > node.now() + KEPT_MILLIS - FRESH_MILLIS)
                .isEmpty()) {
            Stored first = stretch(flow, publish, begun, Sweep.BATCHES_PER_STRETCH);
            if (first.after == null) {
                return first.soFar;
            }
            long total = publish.activeByVersion().values().stream()
                    .mapToLong(Long::longValue)
                    .sum();
            Stored kept = first.at(
                    with(first.soFar, new Preview.Progress(flow.key(), id, first.examined, total)),
                    first.examined,
                    first.after);
            decider.decide(
                    Request.ofEngine(),
                    facts -> !facts.get(new Read.One(key(flow.key(), id))).equals(earlier)
                            ? new Decision.Answer<>(false)
                            : new Decision.Commit<>(
                                    UnitOfWork.builder(flow.key(), facts.now())
                                            .putNext(
                                                    key(flow.key(), id),
                                                    earlier.map(Document::revision)
                                                            .orElse(Document.ABSENT),
                                                    null,
                                                    Json.write(kept))
                                            .createTask(new Chore.RunPreview(id)
                                                    .row(
                                                            TaskTable.EXECUTABLE.taskId(facts.uniqueId()),
                                                            flow.key(),
                                                            facts.now(),
                                                            facts.now()))
                                            .build(),
                                    true));
            return kept.soFar;
        }
        return get(flow, id);
    }

    public Preview get(FlowState flow, String id) {
        Stored stored = Optional.of(id)
                .filter(known -> known.matches("[0-9a-f]{32}"))
                .flatMap(known -> find(flow.key(), known))
                .orElseThrow(
                        () -> Rejections.notFound("Flow " + flow.key() + " has no preview " + Rejections.quote(id)));
        FlowDecisions.requireVersion(flow, stored.onVersion);
        return stored.soFar;
    }

    /** Does one stretch. Gives false if the chore's lease was lost. */
    boolean advance(ChoreContext run, Chore.RunPreview chore) {
        TaskRow task = run.task();
        Stored before = find(task.flow(), chore.id()).orElse(null);
        FlowState flow = catalog.refresh(task.flow()).orElse(null);
        if (before == null || flow == null) {
            return run.finish();
        }
        boolean isOutdated = flow.version() != before.onVersion;
        Stored after = isOutdated
                ? before
                : stretch(flow, before.publish(catalog.reader()), before, Sweep.BATCHES_PER_STRETCH);
        return run.conclude(facts -> {
            Optional<Document> stored = facts.get(new Read.One(key(task.flow(), chore.id())));
            if (stored.isEmpty() || ChoreDecisions.isLost(facts, task)) {
                return ChoreDecisions.finish(facts, task, unit -> {});
            }
            boolean ends = isOutdated || after.after == null;
            UnitOfWork.Builder unit = ends
                    ? ChoreDecisions.ending(facts, task)
                    : ChoreDecisions.requeue(UnitOfWork.builder(task.flow(), facts.now()), task, chore, facts.now());
            unit.putNext(
                    stored.get().key(),
                    stored.get().revision(),
                    ends ? Long.valueOf(facts.now() + KEPT_MILLIS) : null,
                    Json.write(after));
            return new Decision.Commit<>(unit.build(), true);
        });
    }

    private Stored stretch(FlowState flow, FlowDecisions.Publish publish, Stored from, int mostBatches) {
        FlowState published = FlowDecisions.stateAfter(flow, publish);
        Consumer<Facts> pretend = facts -> {
            facts.learnFlow(published.key(), Optional.of(published));
            facts.learnDefinition(published.version(), publish.definition());
        };
        Sweep.Source source = Sweep.over(
                node.store,
                InstanceTable.LIVE,
                Rollouts.behind(flow.key(), published.rollouts().size()));
        GivenEvents given = new GivenEvents();
        Reasons blocked = new Reasons(from.soFar.details());
        Preview.Impact impact = from.soFar.impact();
        long examined = from.examined;
        Position after = from.after;
        for (int batches = 0; batches < mostBatches && (batches == 0 || after != null); batches++) {
            Slice<InstanceRow> batch = source.after(after);
            List<InstanceRow> earlier = batch.rows().stream()
                    .filter(row -> row.head().version() < published.version())
                    .toList();
            Function<InstanceRow, Consumer<Facts>> known = Sweep.withTasks(node.store, earlier);
            for (InstanceRow row : earlier) {
                CatchUp.Effect effect =
                        effectOn(row, pretend.andThen(known.apply(row)), given).orElse(null);
                if (effect != null) {
                    impact = plus(impact, effect);
                    Optional.ofNullable(effect.blocked()).ifPresent(reason -> blocked.add(reason, row.id()));
                }
            }
            examined += batch.rows().size();
            after = batch.next();
        }
        Preview.Progress progress = from.soFar.progress();
        Preview soFar = new Preview(
                from.soFar.changes(),
                impact,
                blocked.details(),
                from.soFar.warnings(),
                progress == null || after == null
                        ? null
                        : new Preview.Progress(
                                flow.key(), progress.id(), examined, Math.max(examined, progress.total())));
        return from.at(soFar, examined, after);
    }

    private Optional<CatchUp.Effect> effectOn(InstanceRow row, Consumer<Facts> known, GivenEvents given) {
        try {
            return decider.evaluate(
                    known,
                    facts -> facts.get(new Read.LiveInstance(row.id()))
                            .map(whole -> CatchUp.preview(facts, whole, given)));
        } catch (RuntimeException e) {
            // An instance that moved between the two reads is left out; a preview of a live flow is a moment's picture.
            if (node.store
                    .findInstance(InstanceTable.LIVE, row.id())
                    .filter(now -> now.head().equals(row.head()))
                    .isPresent()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private static Preview.Impact plus(Preview.Impact sum, CatchUp.Effect effect) {
        return new Preview.Impact(
                sum.instances() + (effect.affected() ? 1 : 0),
                sum.later() + effect.later(),
                sum.earlier() + effect.earlier(),
                sum.dueNow() + effect.dueNow(),
                sum.blocked() + (effect.blocked() == null ? 0 : 1));
    }

    private static Preview with(Preview preview, Preview.Progress progress) {
        return new Preview(preview.changes(), preview.impact(), preview.details(), preview.warnings(), progress);
    }

    private Optional<Stored> find(String flow, String id) {
        return node.store.findDocument(key(flow, id)).map(document -> Json.read(document.body(), Stored.class));
    }

    private static DocumentKey key(String flow, String id) {
        return Names.within(StoredBatch.ofFlow(flow), "previews/" + id);
    }
}
