package dev.sluice.internal.instance;

import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.LateEvents;
import dev.sluice.internal.state.Mailbox;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the events that come too late for a wait, which under another version of the flow they might have ended. An
 * instance leaves a note at each mailbox at which it waits, and an event that finds no wait there is copied to those it names.
 */
public final class Latecomers {
    /** Of a key that many instances share, an event is copied to the newest. */
    private static final int MOST_WAITERS = 4;

    private static final int LISTS_AT_ONCE = 16;

    private final InstanceEdit edit;
    private final Set<Mailbox> noted = new LinkedHashSet<>();

    /** The digests of those that do not follow from the business key, and so must be listed to be erased. */
    private final Set<String> listed = new LinkedHashSet<>();

    Latecomers(InstanceEdit edit) {
        this.edit = edit;
    }

    void expect(String type, @Nullable String key) {
        if (key != null && edit.facts().recordsInputs()) {
            Mailbox mailbox = Mailbox.of(edit.flow().key(), type, key);
            noted.add(mailbox);
            if (!key.equals(edit.before().businessKey())) {
                listed.add(mailbox.digest());
            }
        }
    }

    void write() {
        noted.forEach(mailbox ->
                edit.unit().put(new Document(LateEvents.noteOf(mailbox, edit.before()), 1, null, edit.id())));
        if (!listed.isEmpty()) {
            DocumentKey list =
                    Names.within(LateEvents.allOf(edit.id()), "keys-" + Names.digest(listed.toArray(String[]::new)));
            edit.unit().put(new Document(list, 1, null, Json.write(listed)));
        }
    }

    /** Has the unit keep a copy of an event that has found no wait at the mailbox. */
    public static void remember(Facts facts, UnitOfWork.Builder unit, Mailbox mailbox, SentEvent event) {
        if (!facts.recordsInputs()) {
            return;
        }
        for (Document note : facts.get(new Read.Scan(LateEvents.waitersAt(mailbox), null, MOST_WAITERS))) {
            DocumentKey key = LateEvents.keyOf(note.body());
            Optional<Document> stored = facts.get(new Read.One(key));
            LateEvents before = LateEvents.of(stored);
            if (before.fullSince() == null) {
                // The note's guard fails if the instance is erased first, and the other guard fails the erasure if it
                // is not.
                unit.putNext(note.key(), note.revision(), null, note.body())
                        .putNext(
                                key,
                                stored.map(Document::revision).orElse(Document.ABSENT),
                                null,
                                Json.write(before.with(event, facts.now())));
            }
        }
    }

    /** Has the unit delete a finished instance's notes and late events. Gives false if some are left for another unit. */
    public static boolean forget(Facts facts, UnitOfWork.Builder unit, InstanceRow row) {
        List<String> types =
                facts.findFlow(row.flow()).map(FlowState::awaitedEvents).orElse(List.of());
        facts.findFlow(row.flow()).ifPresent(flow -> unit.guard(new Guard.Generation(flow.key(), flow.generation())));
        if (types.isEmpty()) {
            return true;
        }
        String businessKey = row.businessKey();
        Set<Mailbox> mailboxes = new LinkedHashSet<>();
        if (businessKey != null) {
            types.forEach(type -> mailboxes.add(Mailbox.of(row.flow(), type, businessKey)));
        }
        DocumentKey events = LateEvents.keyOf(row.id());
        long revision = Document.ABSENT;
        List<Document> own = facts.get(new Read.Scan(LateEvents.allOf(row.id()), null, LISTS_AT_ONCE));
        for (Document document : own) {
            if (document.key().equals(events)) {
                revision = document.revision();
            } else {
                Stream.of(Json.read(document.body(), String[].class))
                        .forEach(digest -> mailboxes.add(new Mailbox(row.flow(), digest)));
                unit.delete(document.key());
            }
        }
        mailboxes.forEach(mailbox -> unit.delete(LateEvents.noteOf(mailbox, row)));
        unit.guard(new Guard.DocumentRevision(events, revision)).delete(events);
        return !Batch.isFull(own, LISTS_AT_ONCE);
    }
}
