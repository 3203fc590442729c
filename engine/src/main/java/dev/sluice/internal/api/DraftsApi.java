package dev.sluice.internal.api;

import dev.sluice.Draft;
import dev.sluice.DraftEdit;
import dev.sluice.Drafts;
import dev.sluice.InFlight;
import dev.sluice.Page;
import dev.sluice.Publication;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.api.request.LargePages;
import dev.sluice.internal.api.request.Pages;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.draft.DraftDecisions;
import dev.sluice.internal.draft.DraftNames;
import dev.sluice.internal.draft.Patch;
import dev.sluice.internal.draft.StoredDraft;
import dev.sluice.internal.draft.StoredEdit;
import dev.sluice.internal.format.FlowReader;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.lookup.Scans;
import dev.sluice.internal.publish.FlowDecisions;
import dev.sluice.internal.store.row.Shelf;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@link Drafts} on a node. */
final class DraftsApi implements Drafts {
    private final Caller caller;
    private final FlowsApi flows;
    private final FlowReader reader;

    DraftsApi(Caller caller, FlowsApi flows) {
        this.caller = caller;
        this.flows = flows;
        this.reader = caller.node().catalog.reader();
    }

    @Override
    public Draft get(String key) {
        return caller.answer(
                        () -> stored(key), draft -> String.valueOf(draft.flow()).length())
                .show(reader);
    }

    @Override
    public List<Draft> unpublished() {
        return Pages.all(this::unpublished);
    }

    @Override
    public Page<Draft> unpublished(int limit, @Nullable String cursor) {
        return LargePages.documents(
                caller,
                DraftNames.DRAFTS,
                limit,
                cursor,
                document -> Optional.of(StoredDraft.of(document))
                        .filter(draft -> draft.edited() && caller.reaches(draft.key()))
                        .map(draft -> draft.show(reader)));
    }

    @Override
    public Draft edit(
            String key, long baseRevision, Map<String, ? extends @Nullable Object> set, Collection<String> unset) {
        return edit(key, baseRevision, Patch.of(set, unset), null);
    }

    @Override
    public Draft edit(
            String key,
            long baseRevision,
            Map<String, ? extends @Nullable Object> set,
            Collection<String> unset,
            String id) {
        return edit(key, baseRevision, Patch.of(set, unset), caller.bounds().name("edit's id", id));
    }

    private Draft edit(String key, long baseRevision, Patch patch, @Nullable String id) {
        checked(caller.bounds().name("flow's key", key));
        return caller.node()
                .decider
                .inTurn(key, () -> caller.decide(facts -> DraftDecisions.edit(facts, key, baseRevision, patch, id)))
                .show(reader);
    }

    @Override
    public List<DraftEdit> history(String key, long afterRevision, int limit) {
        List<DraftEdit> edits = caller
                .store()
                .scanDocuments(
                        Shelf.DRAFTS,
                        DraftNames.edits(checked(key)).id(),
                        DraftNames.edit(key, afterRevision).id(),
                        Pages.checked(limit))
                .stream()
                .map(StoredEdit::show)
                .toList();
        if (edits.isEmpty() && afterRevision <= 0) {
            throw DraftDecisions.noDraft(key);
        }
        return edits;
    }

    @Override
    public Review preview(String key, long revision, InFlight inFlight) {
        StoredDraft draft = caller.decide(
                facts -> new Decision.Answer<>(DraftDecisions.unchangedSince(facts, checked(key), revision)));
        return new Review(
                draft.show(reader), flows.preview(flows.inReach(reader.read(draft.tree(), "draft")), inFlight, null));
    }

    @Override
    public Publication publish(String key, long revision, InFlight inFlight) {
        Map<Integer, Long> active = flows.activeByVersion(checked(key), inFlight);
        return flows.withWarnings(caller.decide(facts -> DraftDecisions.publish(
                facts, key, revision, definition -> new FlowDecisions.Publish(definition, inFlight, active))));
    }

    @Override
    public void discard(String key, long revision) {
        caller.decide(facts -> DraftDecisions.discard(facts, checked(key), revision));
    }

    @Override
    public void join(String key) {
        caller.decide(facts -> DraftDecisions.setPresent(facts, checked(key), true));
    }

    @Override
    public void leave(String key) {
        caller.decide(facts -> DraftDecisions.setPresent(facts, checked(key), false));
    }

    @Override
    public List<String> editors(String key) {
        long now = caller.node().now();
        return Scans.all(caller.store(), DraftNames.editors(checked(key)))
                .filter(entry -> Objects.requireNonNull(entry.expiresAt()) > now)
                .map(entry -> Json.read(entry.body(), String.class))
                .sorted()
                .toList();
    }

    private StoredDraft stored(String key) {
        return caller.decide(facts -> new Decision.Answer<>(DraftDecisions.existing(facts, checked(key))));
    }

    private String checked(String key) {
        return caller.flow(key, DraftDecisions::noDraft);
    }
}
