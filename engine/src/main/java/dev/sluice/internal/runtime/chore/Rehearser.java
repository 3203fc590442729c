package dev.sluice.internal.runtime.chore;

import dev.sluice.Rehearsal;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.history.Entry;
import dev.sluice.internal.history.FlowEntry;
import dev.sluice.internal.history.StoredHistory;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.operation.ChoreDecisions;
import dev.sluice.internal.rehearsal.Comparison;
import dev.sluice.internal.rehearsal.Finding;
import dev.sluice.internal.rehearsal.Staging;
import dev.sluice.internal.rehearsal.StoredRehearsal;
import dev.sluice.internal.replay.Versions;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.LateEvents;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.step.ChoreContext;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a rehearsal through its instances, a page at a time. */
public final class Rehearser {
    private static final Logger LOG = LoggerFactory.getLogger(Rehearser.class);

    /** One reads while another computes. */
    private static final int WORKERS = 3;

    private static final int ROWS_AT_ONCE = 64;
    private static final int MOST_COMMITS = 5_000;
    private static final int MOST_FLOW_EVENTS = 10_000;
    private static final long LONGEST_REST_NANOS = Duration.ofSeconds(2).toNanos();

    private final NodeBase node;
    private final Catalog catalog;
    private final Decider decider;

    public Rehearser(NodeBase node, Catalog catalog, Decider decider) {
        this.node = node;
        this.catalog = catalog;
        this.decider = decider;
    }

    /** Empty if the rehearsal has expired, or the flow has no such instance. */
    public Optional<Comparison> compare(StoredRehearsal rehearsal, String instanceId) {
        return stage(rehearsal)
                .flatMap(staging -> rowsOf(rehearsal, List.of(instanceId)).stream()
                        .findFirst()
                        .map(row -> compare(staging, row)));
    }

    /** Does one page. Gives false if the chore's lease was lost. */
    boolean advance(ChoreContext run, Chore.Rehearse chore) {
        StoredRehearsal rehearsal = node.store
                .findDocument(StoredRehearsal.keyOf(run.task().flow(), chore.rehearsal()))
                .map(StoredRehearsal::of)
                .orElse(null);
        Optional<Document> page = rehearsal == null
                ? Optional.empty()
                : node.store.findDocument(rehearsal.pageKey(rehearsal.pagesDone()));
        Optional<Staging> staging = page.flatMap(found -> stage(Objects.requireNonNull(rehearsal)));
        if (rehearsal == null || staging.isEmpty()) {
            return run.finish();
        }
        List<String> ids = List.of(Json.read(page.orElseThrow().body(), String[].class));
        // One page at a time bounds the memory and the processors that all rehearsals take of a node.
        Map<String, Finding> findings =
                run.inTurn("rehearsals", () -> findingsOf(staging.get(), rowsOf(rehearsal, ids)));
        ids.stream().map(findings::get).filter(Objects::nonNull).forEach(rehearsal.tally()::add);
        rehearsal.tally().gone += ids.size() - findings.size();
        StoredRehearsal after = rehearsal.afterPage();
        return run.conclude(facts -> {
            if (ChoreDecisions.isLost(facts, run.task())) {
                return new Decision.Answer<>(false);
            }
            UnitOfWork.Builder unit = after.isDone()
                    ? ChoreDecisions.ending(facts, run.task())
                    : ChoreDecisions.requeue(
                            UnitOfWork.builder(after.flow(), facts.now()), run.task(), chore, facts.now());
            return new Decision.Commit<>(
                    unit.put(after.document()).delete(page.orElseThrow().key()).build(), true);
        });
    }

    /** While the node has other work, it takes a third of the time at most, as a sweep does. */
    private Map<String, Finding> findingsOf(Staging staging, List<InstanceRow> rows) {
        long began = System.nanoTime();
        long commits = decider.commits();
        Queue<InstanceRow> left = new ConcurrentLinkedQueue<>(rows);
        Map<String, Finding> findings = new ConcurrentHashMap<>();
        node.threads.forEach(IntStream.range(0, WORKERS).boxed().toList(), worker -> {
            for (InstanceRow row = left.poll(); row != null; row = left.poll()) {
                findings.put(row.id(), compare(staging, row).finding());
                // Nothing pre-empts a virtual thread, and some stores are read without waiting.
                node.threads.rest(1);
            }
        });
        if (decider.commits() - commits > rows.size() / 16) {
            node.threads.rest(Math.min(2 * (System.nanoTime() - began), LONGEST_REST_NANOS));
        }
        return findings;
    }

    private Comparison compare(Staging staging, InstanceRow row) {
        List<OutboxRow> history = new ArrayList<>();
        for (boolean hasMore = true; hasMore; ) {
            List<OutboxRow> rows = node.store.findOutbox(
                    row.id(), history.isEmpty() ? 0 : history.getLast().position() + 1, ROWS_AT_ONCE);
            history.addAll(rows);
            hasMore = Batch.isFull(rows, ROWS_AT_ONCE);
            if (history.size() > MOST_COMMITS || Batch.mayBeCut(history)) {
                return Comparison.unknown(row, Rehearsal.Reason.TOO_LONG);
            }
        }
        LateEvents late = staging.awaitsEvents()
                ? LateEvents.of(node.store.findDocument(LateEvents.keyOf(row.id())))
                : LateEvents.NONE;
        try {
            return Comparison.of(staging, row, history, late);
        } catch (StoreException e) {
            throw e;
        } catch (RuntimeException e) {
            // As when part of its history was kept at another level, or by another release.
            LOG.debug("Instance {} of flow {} cannot be run again", row.id(), row.flow(), e);
            return Comparison.unknown(row, Rehearsal.Reason.NO_HISTORY);
        }
    }

    /** One that finishes between the two reads is in both. */
    private List<InstanceRow> rowsOf(StoredRehearsal rehearsal, List<String> ids) {
        Map<String, InstanceRow> rows = new LinkedHashMap<>();
        for (InstanceTable table : List.of(InstanceTable.LIVE, InstanceTable.FINISHED)) {
            node.store.skimInstances(table, ids, Skim.MANY).stream()
                    .filter(row -> row.flow().equals(rehearsal.flow()))
                    .forEach(row -> rows.put(row.id(), row));
        }
        return List.copyOf(rows.values());
    }

    private Optional<Staging> stage(StoredRehearsal rehearsal) {
        String key = rehearsal.flow();
        return catalog.refresh(key)
                .flatMap(flow -> node.store.findDocument(rehearsal.contentKey()).map(content -> {
                    FlowDefinition rehearsed = catalog.reader().readStored(content.body());
                    Versions versions = new Versions(
                            key,
                            node.settings.limits,
                            version -> version == rehearsal.version() ? rehearsed : catalog.definition(key, version),
                            node.store.findDocument(Names.renames(key)),
                            flow.canUndo() || rehearsed.implied().hasUndo());
                    return new Staging(versions, rehearsal.version(), rehearsal.startedAt(), stopsOf(flow), flow);
                }));
    }

    private List<Staging.Hold> stopsOf(FlowState flow) {
        List<Staging.Hold> stops = new ArrayList<>();
        for (OutboxRow row : node.store.findOutbox(Names.flowStream(flow.key()), 0, MOST_FLOW_EVENTS)) {
            Entry event = StoredHistory.read(row.body()).getFirst().entry();
            if (event instanceof FlowEntry.Stopped) {
                stops.add(new Staging.Hold(row.time(), Long.MAX_VALUE));
            } else if (event instanceof FlowEntry.Started && !stops.isEmpty()) {
                stops.add(new Staging.Hold(stops.removeLast().from(), row.time()));
            }
        }
        return stops;
    }
}
