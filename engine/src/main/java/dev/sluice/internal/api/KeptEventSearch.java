package dev.sluice.internal.api;

import dev.sluice.Events;
import dev.sluice.KeptEventQuery;
import dev.sluice.Page;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.api.request.FlowStates;
import dev.sluice.internal.api.request.LargePages;
import dev.sluice.internal.api.request.LargePages.Shown;
import dev.sluice.internal.api.request.Pages;
import dev.sluice.internal.json.Unparsed;
import dev.sluice.internal.lookup.Slice;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.KeptEvent;
import dev.sluice.internal.state.Mailbox;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoredRow;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@link KeptEventQuery} on the inboxes. Only an instance, or a flow with a type and a key, has one of its own. */
final class KeptEventSearch implements KeptEventQuery {
    private static final int AT_ONCE = 250;

    private record Found(Position place, KeptEvent kept) {}

    private final Caller caller;
    private @Nullable String flow;
    private @Nullable String instanceId;
    private @Nullable String type;
    private @Nullable String key;

    KeptEventSearch(Caller caller) {
        this.caller = caller;
    }

    @Override
    public KeptEventQuery flow(String flowKey) {
        flow = caller.bounds().name("flow's key", flowKey);
        return this;
    }

    @Override
    public KeptEventQuery instance(String id) {
        instanceId = caller.bounds().name("instance id", id);
        return this;
    }

    @Override
    public KeptEventQuery type(String eventType) {
        type = caller.bounds().name("event's type", eventType);
        return this;
    }

    @Override
    public KeptEventQuery key(String eventKey) {
        key = caller.bounds().name("event's key", eventKey);
        return this;
    }

    @Override
    public List<Events.Kept> list() {
        return Pages.all(this::page);
    }

    @Override
    public Page<Events.Kept> page(int limit, @Nullable String cursor) {
        FlowStates flows = new FlowStates(caller.node());
        return LargePages.<Found, Events.Kept>read(
                caller,
                limit,
                cursor,
                (after, most) -> matches(after, flows),
                found -> new Shown<>(
                        found.place(),
                        show(found, flows),
                        StoredRow.OVERHEAD_BYTES
                                + (long) found.kept().event().data().length()));
    }

    @Override
    public long count() {
        FlowStates flows = new FlowStates(caller.node());
        long count = 0;
        Position after = null;
        do {
            Slice<Found> slice = matches(after, flows);
            count += slice.rows().size();
            after = slice.next();
        } while (after != null);
        return count;
    }

    private Slice<Found> matches(@Nullable Position after, FlowStates flows) {
        String root = KeptEventId.inboxOf(instanceId).id();
        String prefix = instanceId == null && flow != null && type != null && key != null
                ? Mailbox.of(flow, type, key).inbox().id()
                : root;
        Function<Document, Position> placeOf =
                document -> new Position(0, document.id().substring(root.length()));
        List<Document> batch =
                caller.store().scanDocuments(Shelf.INBOX, prefix, after == null ? null : root + after.id(), AT_ONCE);
        return Slice.of(batch, AT_ONCE, placeOf)
                .flatMap(document -> Stream.of(new Found(placeOf.apply(document), KeptEvent.of(document)))
                        .filter(found -> isWanted(found.kept(), flows)));
    }

    private boolean isWanted(KeptEvent kept, FlowStates flows) {
        return caller.reaches(kept.flow())
                && (flow == null || flow.equals(kept.flow()))
                && (type == null || type.equals(kept.event().type()))
                && (key == null || key.equals(kept.event().key()))
                && kept.liveUntil()
                        > flows.of(kept.flow()).runningTime(caller.node().now());
    }

    private Events.Kept show(Found found, FlowStates flows) {
        KeptEvent kept = found.kept();
        SentEvent event = kept.event();
        FlowState state = flows.of(kept.flow());
        return new Events.Kept(
                new KeptEventId(instanceId, found.place().id()).text(),
                event.id(),
                kept.flow(),
                instanceId,
                event.type(),
                event.key(),
                Unparsed.value(event.data()),
                Instant.ofEpochMilli(kept.acceptedAt()),
                instanceId != null || state.stopped()
                        ? null
                        : Instant.ofEpochMilli(kept.liveUntil() + state.stoppedMillis()));
    }
}
