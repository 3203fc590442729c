package dev.sluice.internal.draft;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.DraftConflictException;
import dev.sluice.DraftConflictException.Conflict;
import dev.sluice.DraftEdit.Kind;
import dev.sluice.InvalidFlowException;
import dev.sluice.Limits;
import dev.sluice.Problem;
import dev.sluice.Publication;
import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.format.FlowReader;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.publish.FlowDecisions;
import dev.sluice.internal.publish.FlowFeatures;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.StoredVersion;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Every change of a draft. Each writes its next revision, guarded by the one before, with an entry of history. */
public final class DraftDecisions {
    private static final int REVISIONS_KEPT = 10_000;
    private static final long PRESENCE_MILLIS = 30_000;
    private static final Patch NO_CHANGE = Patch.of(Map.of(), List.of());

    private DraftDecisions() {}

    public static StoredDraft existing(Facts facts, String key) {
        StoredDraft draft = find(facts, key);
        if (draft.flow() == null) {
            throw noDraft(key);
        }
        return draft;
    }

    public static SluiceException noDraft(String key) {
        return Rejections.notFound("There is no flow or draft " + Rejections.quote(key));
    }

    public static Decision<StoredDraft> edit(
            Facts facts, String key, long baseRevision, Patch patch, @Nullable String id) {
        StoredDraft before = baseRevision == 0 ? find(facts, key) : existing(facts, key);
        if (baseRevision < 0 || baseRevision > before.revision()) {
            throw Rejections.badRequest("The draft is at revision " + before.revision()
                    + ", so an edit cannot be based on " + baseRevision);
        }
        JsonNode flow = before.tree();
        List<Conflict> conflicts = new Clashes(before.touches().since(baseRevision), flow, id != null).of(patch);
        if (!conflicts.isEmpty()) {
            throw new DraftConflictException(
                    "Since revision " + baseRevision + ", another edit has changed "
                            + Rejections.quote(conflicts.getFirst().path())
                            + (conflicts.size() > 1 ? " and " + (conflicts.size() - 1) + " more" : "")
                            + "; the draft is at revision " + before.revision(),
                    conflicts);
        }
        StoredDraft after = before.afterEdit(storable(patch.applyTo(flow), before, facts.limits()), facts.author());
        FlowFeatures.requireFields(facts, key, after::tree);
        UnitOfWork.Builder unit = UnitOfWork.builder(key, facts.now());
        write(facts, unit, after, Kind.EDITED, patch, id);
        markPresent(facts, unit, key);
        return new Decision.Commit<>(unit.build(), after);
    }

    /** The draft, provided that no more than its layout has been edited since the revision. */
    public static StoredDraft unchangedSince(Facts facts, String key, long revision) {
        StoredDraft draft = existing(facts, key);
        if (revision < draft.contentRevision() || revision > draft.revision()) {
            throw movedOn(draft, revision);
        }
        return draft;
    }

    /** Publishes the revision that was reviewed. Repeating a publish that went through is no error. */
    public static Decision<Publication> publish(
            Facts facts, String key, long revision, Function<FlowDefinition, FlowDecisions.Publish> request) {
        StoredDraft draft = unchangedSince(facts, key, revision);
        if (revision != draft.revision() && draft.edited()) {
            throw movedOn(draft, revision);
        }
        FlowDefinition definition = new FlowReader(facts.limits()).read(draft.tree(), "draft");
        return FlowDecisions.publish(facts, request.apply(definition), unit -> {
            StoredDraft after = draft.afterReset(draft.tree(), versionOf(facts, definition));
            write(facts, unit, after, Kind.PUBLISHED, NO_CHANGE, null);
        });
    }

    /** Adds to the publish of a file what becomes of the draft: it follows unless it has edits of its own. */
    public static void follow(Facts facts, UnitOfWork.Builder unit, FlowDefinition definition) {
        StoredDraft draft = find(facts, definition.key());
        Optional<StoredVersion> current = currentVersion(facts, definition.key());
        int version = versionOf(facts, definition);
        ObjectNode file = Json.read(definition.content(), ObjectNode.class);
        boolean hasOwnEdits = draft.edited()
                && !draft.hasContentOf(file)
                && current.filter(stored -> draft.hasContentOf(Json.read(stored.content(), JsonNode.class)))
                        .isEmpty();
        boolean addsVersion =
                current.filter(stored -> stored.version() == version).isEmpty();
        if (hasOwnEdits) {
            if (addsVersion) {
                write(facts, unit, draft.afterOutdating(), Kind.OUTDATED, NO_CHANGE, null);
            }
            return;
        }
        JsonNode layout = definition.layout() == null
                ? draft.tree().path("layout")
                : Json.read(definition.layout(), JsonNode.class);
        if (!layout.isMissingNode()) {
            file.set("layout", layout);
        }
        if (addsVersion || !file.equals(draft.tree())) {
            write(
                    facts,
                    unit,
                    draft.afterReset(file, version),
                    Kind.PUBLISHED,
                    Patch.between(draft.tree(), file),
                    null);
        }
    }

    public static Decision<StoredDraft> discard(Facts facts, String key, long revision) {
        StoredDraft draft = existing(facts, key);
        if (revision != draft.revision()) {
            throw movedOn(draft, revision);
        }
        StoredDraft after = currentVersion(facts, key)
                .map(current ->
                        draft.afterReset(Json.read(Json.write(current.flow()), JsonNode.class), current.version()))
                .orElseGet(() -> StoredDraft.absent(key, revision + 1));
        UnitOfWork.Builder unit = UnitOfWork.builder(key, facts.now());
        facts.findFlow(key).ifPresent(flow -> unit.guard(new Guard.Generation(key, flow.generation())));
        write(facts, unit, after, Kind.DISCARDED, Patch.between(draft.tree(), after.tree()), null);
        return new Decision.Commit<>(unit.build(), after);
    }

    public static Decision<StoredDraft> setPresent(Facts facts, String key, boolean present) {
        String author = facts.author();
        if (author == null) {
            throw Rejections.badRequest("Only a named author can be listed as editing");
        }
        StoredDraft draft = existing(facts, key);
        UnitOfWork.Builder unit = UnitOfWork.builder(key, facts.now());
        if (present) {
            markPresent(facts, unit, key);
        } else {
            unit.delete(DraftNames.editor(key, author));
        }
        return new Decision.Commit<>(unit.build(), draft);
    }

    /** Adds to the deletion of a flow that of its draft. The revisions go on, so that whoever follows it learns of that. */
    public static void erase(Facts facts, UnitOfWork.Builder unit, String key) {
        StoredDraft draft = find(facts, key);
        StoredDraft after = StoredDraft.absent(key, draft.revision() + 1);
        unit.deleteAll(DraftNames.edits(key)).deleteAll(DraftNames.editors(key));
        write(facts, unit, after, Kind.DISCARDED, Patch.between(draft.tree(), after.tree()), null);
    }

    private static StoredDraft find(Facts facts, String key) {
        return facts.get(new Read.One(DraftNames.draft(key)))
                .map(StoredDraft::of)
                .orElseGet(() -> StoredDraft.absent(key, Document.ABSENT));
    }

    private static Optional<StoredVersion> currentVersion(Facts facts, String key) {
        return facts.findFlow(key)
                .flatMap(flow -> facts.get(new Read.One(Names.definition(key, flow.version()))))
                .map(StoredVersion::of);
    }

    /** The number that the definition has once it is published. */
    private static int versionOf(Facts facts, FlowDefinition definition) {
        return facts.findFlow(definition.key())
                .map(flow -> flow.version() + (flow.checksum().equals(definition.checksum()) ? 0 : 1))
                .orElse(1);
    }

    /** Refuses what not even an unfinished flow may be. */
    private static JsonNode storable(JsonNode flow, StoredDraft before, Limits limits) {
        FlowReader reader = new FlowReader(limits);
        List<Problem> problems = new ArrayList<>(reader.schemaViolations(flow));
        if (before.flow() == null) {
            reader.problems(before.tree()).stream()
                    .filter(problem -> problem.path().equals("/key"))
                    .forEach(problems::add);
        }
        if (!before.key().equals(flow.path("key").textValue())) {
            problems.add(new Problem(
                    "/key",
                    "The key must stay " + Rejections.quote(before.key()) + "; begin a new flow for another",
                    0));
        }
        if (!problems.isEmpty()) {
            throw new InvalidFlowException("draft", problems);
        }
        new Bounds(limits)
                .atMost(
                        Limits.Name.FLOW_FILE_BYTES,
                        Json.write(flow).getBytes(StandardCharsets.UTF_8).length,
                        "bytes in the draft");
        return flow;
    }

    private static void write(
            Facts facts, UnitOfWork.Builder unit, StoredDraft after, Kind kind, Patch patch, @Nullable String id) {
        StoredEdit edit =
                new StoredEdit(after.revision(), kind, facts.author(), facts.now(), patch.set(), patch.unset(), id);
        unit.putNext(DraftNames.draft(after.key()), after.revision() - 1, null, Json.write(after))
                .put(new Document(DraftNames.edit(after.key(), after.revision()), 1, null, Json.write(edit)));
        if (after.revision() > REVISIONS_KEPT) {
            unit.delete(DraftNames.edit(after.key(), after.revision() - REVISIONS_KEPT));
        }
    }

    private static void markPresent(Facts facts, UnitOfWork.Builder unit, String key) {
        String author = facts.author();
        if (author != null) {
            // As the revision, the time keeps a cleanup that saw the entry expire from deleting its renewal.
            long until = facts.now() + PRESENCE_MILLIS;
            unit.put(new Document(DraftNames.editor(key, author), until, until, Json.write(author)));
        }
    }

    private static DraftConflictException movedOn(StoredDraft draft, long revision) {
        return new DraftConflictException(
                "The draft of " + draft.key() + " is at revision " + draft.revision() + ", not " + revision
                        + ": review it again",
                List.of());
    }
}
