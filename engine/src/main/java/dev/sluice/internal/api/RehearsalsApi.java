package dev.sluice.internal.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.FlowFile;
import dev.sluice.InstanceQuery;
import dev.sluice.Rehearsal;
import dev.sluice.Rehearsals;
import dev.sluice.RehearsedInstance;
import dev.sluice.internal.api.instance.InstancesApi;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.draft.DraftDecisions;
import dev.sluice.internal.draft.StoredDraft;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.rehearsal.StoredRehearsal;
import dev.sluice.internal.rehearsal.Tally;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** {@link Rehearsals} on a node. */
final class RehearsalsApi implements Rehearsals {
    private static final int MOST_INSTANCES = 20_000;
    private static final int LONGEST_NOUN = 40;
    private static final long LONGEST_PAUSE_NANOS = Duration.ofMillis(100).toNanos();

    private final Caller caller;
    private final FlowsApi flows;

    RehearsalsApi(Caller caller, FlowsApi flows) {
        this.caller = caller;
        this.flows = flows;
    }

    @Override
    public Rehearsal start(String flow, FlowFile file, @Nullable InstanceQuery among, int limit) {
        String key = flows.stateOf(flow).key();
        FlowDefinition definition = flows.read(file);
        if (!definition.key().equals(key)) {
            throw Rejections.badRequest("The file is of flow " + definition.key() + ", not of " + key);
        }
        return start(definition, among, limit);
    }

    @Override
    public Rehearsal run(FlowFile file) {
        Rehearsal begun = start(flows.read(file), null, StoredRehearsal.USUAL_LIMIT);
        return await(begun.flow(), begun.id(), Duration.ofMinutes(10));
    }

    @Override
    public Rehearsal startDraft(String flow, long revision, @Nullable InstanceQuery among, int limit) {
        String key = flows.stateOf(flow).key();
        StoredDraft draft =
                caller.decide(facts -> new Decision.Answer<>(DraftDecisions.unchangedSince(facts, key, revision)));
        return start(caller.node().catalog.reader().read(draft.tree(), "draft"), among, limit);
    }

    @Override
    public Rehearsal get(String flow, String id) {
        return stored(flow, id).show();
    }

    @Override
    public Rehearsal await(String flow, String id, Duration atMost) {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(caller.millis("wait", atMost, 0));
        StoredRehearsal rehearsal = stored(flow, id);
        for (long pause = 2_000_000;
                !rehearsal.isDone()
                        && deadline - System.nanoTime() > 0
                        && !Thread.currentThread().isInterrupted();
                pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS)) {
            caller.node().threads.rest(pause);
            rehearsal = stored(flow, id);
        }
        return rehearsal.show();
    }

    @Override
    public RehearsedInstance instance(String flow, String id, String instanceId) {
        return caller.node()
                .rehearser
                .compare(stored(flow, id), Caller.existing(instanceId, Rejections::noInstance))
                .orElseThrow(() -> Rejections.noInstance(instanceId))
                .show();
    }

    private Rehearsal start(FlowDefinition definition, @Nullable InstanceQuery among, int limit) {
        if (limit < 1 || limit > MOST_INSTANCES) {
            throw Rejections.badRequest(
                    "A rehearsal takes from 1 to " + MOST_INSTANCES + " instances, but the limit is " + limit);
        }
        FlowState flow = flows.stateOf(definition.key());
        List<String> ids =
                InstancesApi.latestIds(among == null ? new InstancesApi(caller).query() : among, flow.key(), limit);
        return caller.decide(facts -> {
            facts.requireFormat(StoreFormat.V0_2, "A rehearsal");
            StoredRehearsal rehearsal = new StoredRehearsal(
                    facts.uniqueId(),
                    flow.key(),
                    facts.flow(flow.key()).version() + 1,
                    facts.now(),
                    facts.author(),
                    nounOf(definition),
                    among == null,
                    ids.size(),
                    0,
                    new Tally());
            UnitOfWork.Builder unit = UnitOfWork.builder(flow.key(), facts.now())
                    .guard(new Guard.Generation(
                            flow.key(), facts.flow(flow.key()).generation()))
                    .put(rehearsal.document())
                    .put(rehearsal.beside(rehearsal.contentKey(), definition.content()));
            for (int from = 0; from < ids.size(); from += StoredRehearsal.PAGE) {
                unit.put(rehearsal.beside(
                        rehearsal.pageKey(from / StoredRehearsal.PAGE),
                        Json.write(ids.subList(from, Math.min(ids.size(), from + StoredRehearsal.PAGE)))));
            }
            if (!ids.isEmpty()) {
                unit.createTask(new Chore.Rehearse(rehearsal.id())
                        .row(TaskTable.EXECUTABLE.taskId(rehearsal.id()), flow.key(), facts.now(), facts.now()));
            }
            return new Decision.Commit<>(unit.build(), rehearsal.show());
        });
    }

    private StoredRehearsal stored(String flow, String id) {
        String key = flows.stateOf(flow).key();
        return Optional.of(id)
                .filter(text -> text.matches("[0-9a-z]{1,64}"))
                .flatMap(text -> caller.store().findDocument(StoredRehearsal.keyOf(key, text)))
                .map(StoredRehearsal::of)
                .orElseThrow(() -> Rejections.notFound(
                        "Flow " + key + " has no rehearsal " + Rejections.quote(id) + "; one is kept for a day"));
    }

    private static String nounOf(FlowDefinition definition) {
        String noun = Json.read(definition.content(), JsonNode.class)
                .path("metadata")
                .path("instances")
                .asText("");
        return noun.isBlank() || noun.length() > LONGEST_NOUN ? "instances" : noun;
    }
}
