package dev.sluice.internal.runtime.commit;

import dev.sluice.HistoryLevel;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.history.FlowEntry;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.history.Recorded;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.history.StoredHistory;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.Unparsed;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.ParcelBody;
import dev.sluice.internal.state.SinkList;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Parcel;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds each sink's parcel to a unit, and cuts its history down to the level that is kept. */
public final class Outbox {
    private static final Set<Class<?>> OF_THE_OUTCOME = Set.of(
            InstanceEntry.Started.class,
            InstanceEntry.Finished.class,
            StepEntry.IncidentOpened.class,
            StepEntry.IncidentResolved.class,
            StepEntry.AttemptLate.class);

    private final NodeBase node;
    private volatile SinkList sinks = SinkList.of(Optional.empty());

    public Outbox(NodeBase node) {
        this.node = node;
    }

    public SinkList refresh() {
        SinkList stored = SinkList.of(node.store.findDocument(SinkList.KEY));
        sinks = stored;
        return stored;
    }

    /** Has every node keep events of those types for the sink or, with null, none. */
    public static Decision<Boolean> register(Facts facts, String sink, @Nullable List<String> types) {
        SinkList before = SinkList.of(facts.get(new Read.One(SinkList.KEY)));
        if (Objects.equals(before.typesBySink().get(sink), types)) {
            return new Decision.Answer<>(false);
        }
        return new Decision.Commit<>(
                UnitOfWork.builder(Parcel.SINKS, facts.now())
                        .putNext(SinkList.KEY, before.generation(), null, Json.write(before.with(sink, types)))
                        .build(),
                true);
    }

    /** {@code instance} is the unit's, if it has history. */
    UnitOfWork pack(UnitOfWork unit, @Nullable InstanceRow instance) {
        if (unit.events().isEmpty()) {
            return unit;
        }
        SinkList list = sinks;
        List<Parcel> parcels = list.typesBySink().isEmpty() ? List.of() : parcelsOf(unit, instance, list);
        String history = unit.history();
        if (history != null && node.settings.historyLevel != HistoryLevel.FULL) {
            List<Recorded> kept = unit.events().stream().filter(this::isKept).toList();
            history = kept.isEmpty() ? null : StoredHistory.write(kept);
        }
        return unit.withParcels(new Guard.Generation(Parcel.SINKS, list.generation()), parcels, history);
    }

    private boolean isKept(Recorded event) {
        return node.settings.historyLevel == HistoryLevel.FULL
                || event.entry() instanceof FlowEntry
                || OF_THE_OUTCOME.contains(event.entry().getClass());
    }

    private List<Parcel> parcelsOf(UnitOfWork unit, @Nullable InstanceRow instance, SinkList list) {
        OutboxRow row = unit.history() == null ? unit.rows().outbox().getFirst() : null;
        if (instance == null) {
            OutboxRow own = Objects.requireNonNull(row);
            String stem = own.stream().substring(1) + "." + own.position();
            return split(
                    list,
                    own.stream(),
                    Names.ordered(own.position()),
                    new ParcelBody(stem, unit.flow(), null, unit.time(), null, itemsOf(unit.events(), null, null)));
        }
        String stem = Names.eventStem(instance);
        // No revision will give its id and its place to an event that is added to a finished instance.
        String lateId = row == null ? null : Names.eventId(stem, row.position(), 0);
        String order = Names.ordered(instance.startedAt()) + (row == null ? "" : Names.ordered(row.position()));
        return split(
                list,
                instance.id(),
                order,
                new ParcelBody(
                        stem,
                        unit.flow(),
                        instance.id(),
                        unit.time(),
                        InstanceBody.of(instance).trace(),
                        itemsOf(unit.events(), instance.businessKey(), lateId)));
    }

    /** A parcel for each sink that takes some of the events. */
    private static List<Parcel> split(SinkList list, String stream, String order, ParcelBody all) {
        List<Parcel> parcels = new ArrayList<>();
        list.typesBySink().forEach((sink, types) -> {
            List<ParcelBody.Item> items = all.items().stream()
                    .filter(item -> SinkList.takes(types, item.type()))
                    .toList();
            if (!items.isEmpty()) {

                String idStem =
                        SinkList.parcels(sink, SinkList.shareOf(stream)).id() + stream + SinkList.SEPARATOR + order;
                parcels.add(new Parcel(sink, idStem, Json.write(all.with(items)), items.size()));
            }
        });
        return parcels;
    }

    /** An event's id holds its place in the stored row, so those that are not stored are numbered after those that are. */
    private List<ParcelBody.Item> itemsOf(List<Recorded> all, @Nullable String businessKey, @Nullable String id) {
        List<Recorded> events =
                all.stream().filter(event -> !(event.entry() instanceof Input)).toList();
        List<ParcelBody.Item> items = new ArrayList<>();
        int kept = 0;
        int notKept = (int) events.stream().filter(this::isKept).count();
        for (Recorded event : events) {
            int index = isKept(event) ? kept++ : notKept++;
            // An emitted event goes out as itself, under its own type.
            items.add(
                    event.entry() instanceof StepEntry.EventEmitted emitted
                            ? new ParcelBody.Item(
                                    emitted.id(),
                                    index,
                                    emitted.type(),
                                    emitted.step(),
                                    emitted.key(),
                                    Unparsed.value(emitted.data().text()))
                            : new ParcelBody.Item(
                                    id,
                                    index,
                                    event.type(),
                                    event.entry().step(),
                                    businessKey,
                                    StoredHistory.dataOf(event)));
        }
        return items;
    }
}
