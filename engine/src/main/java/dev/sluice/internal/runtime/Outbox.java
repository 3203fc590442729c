package dev.sluice.internal.runtime;

import dev.sluice.HistoryLevel;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.LateOutcomes;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.HistoryEntry;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.ParcelBody;
import dev.sluice.internal.state.SinkList;
import dev.sluice.internal.store.Guard;
import dev.sluice.internal.store.InstanceRow;
import dev.sluice.internal.store.OutboxRow;
import dev.sluice.internal.store.Parcel;
import dev.sluice.internal.store.Read;
import dev.sluice.internal.store.UnitOfWork;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Adds each sink's parcel to a unit, and cuts its history down to the level that is kept. */
public final class Outbox {
    private static final Set<String> OUTCOME_TYPES =
            Set.of("instance.started", "instance.finished", "incident.opened", "incident.resolved", LateOutcomes.TYPE);

    private final Node node;
    private volatile SinkList sinks = SinkList.of(Optional.empty());

    Outbox(Node node) {
        this.node = node;
    }

    public SinkList refresh() {
        SinkList stored = SinkList.of(node.store.findDocument(SinkList.KEY));
        sinks = stored;
        return stored;
    }

    /** From the moment that this returns, every node keeps events of those types for the sink, or with null none. */
    public void register(String sink, @Nullable List<String> types) {
        node.decider.decide(Request.ofEngine(), facts -> {
            SinkList before = SinkList.of(facts.get(new Read.One(SinkList.KEY)));
            if (Objects.equals(before.typesBySink().get(sink), types)) {
                return new Decision.Answer<>(false);
            }
            return new Decision.Commit<>(
                    UnitOfWork.builder(Parcel.SINKS, facts.now())
                            .putNext(SinkList.KEY, before.generation(), null, Json.write(before.with(sink, types)))
                            .build(),
                    true);
        });
        refresh();
    }

    /** {@code instance} is the unit's, if it has history. */
    UnitOfWork pack(UnitOfWork unit, @Nullable InstanceRow instance) {
        if (unit.history() == null && unit.rows().outbox().isEmpty()) {
            return unit;
        }
        SinkList list = sinks;
        List<Parcel> parcels = new ArrayList<>();
        String history = unit.history();
        if (history != null
                && instance != null
                && (!list.typesBySink().isEmpty() || node.settings.historyLevel != HistoryLevel.FULL)) {
            List<HistoryEntry> entries = HistoryEntry.listOf(history);
            Predicate<HistoryEntry> isKept =
                    entry -> node.settings.historyLevel == HistoryLevel.FULL || OUTCOME_TYPES.contains(entry.type());
            ParcelBody all = new ParcelBody(
                    Names.eventStem(instance),
                    unit.flow(),
                    instance.id(),
                    unit.time(),
                    InstanceBody.of(instance).trace(),
                    itemsOf(entries, isKept, instance.businessKey()));
            addParcels(parcels, list, instance.id(), Names.ordered(instance.startedAt()), all);
            history = node.settings.historyLevel == HistoryLevel.FULL ? history : outcomeOf(entries);
        }
        for (OutboxRow row : unit.rows().outbox()) {
            if (instance != null && row.stream().equals(instance.id())) {
                addParcels(
                        parcels,
                        list,
                        instance.id(),
                        Names.ordered(instance.startedAt()) + Names.ordered(row.position()),
                        afterEnd(instance, row));
                continue;
            }
            String stem = row.stream().substring(1) + "." + row.position();
            addParcels(
                    parcels,
                    list,
                    row.stream(),
                    Names.ordered(row.position()),
                    new ParcelBody(
                            stem,
                            row.flow(),
                            null,
                            row.time(),
                            null,
                            itemsOf(HistoryEntry.listOf(row.body()), entry -> true, null)));
        }
        return unit.withParcels(new Guard.Generation(Parcel.SINKS, list.generation()), parcels, history);
    }

    /** Of the one event in a row that is added to a finished instance. No revision will give it its id. */
    private static ParcelBody afterEnd(InstanceRow instance, OutboxRow row) {
        HistoryEntry entry = HistoryEntry.listOf(row.body()).getFirst();
        String stem = Names.eventStem(instance);
        ParcelBody.Item item = new ParcelBody.Item(
                Names.eventId(stem, row.position(), 0),
                0,
                entry.type(),
                entry.step(),
                instance.businessKey(),
                entry.fields());
        return new ParcelBody(
                stem,
                row.flow(),
                instance.id(),
                row.time(),
                InstanceBody.of(instance).trace(),
                List.of(item));
    }

    private static void addParcels(List<Parcel> parcels, SinkList list, String stream, String order, ParcelBody all) {
        list.typesBySink().forEach((sink, types) -> {
            List<ParcelBody.Item> items = all.items().stream()
                    .filter(item -> SinkList.takes(types, item.type()))
                    .toList();
            if (!items.isEmpty()) {

                String idStem =
                        SinkList.parcels(sink, SinkList.shareOf(stream)).id() + stream + Parcels.SEPARATOR + order;
                parcels.add(new Parcel(sink, idStem, Json.write(all.with(items)), items.size()));
            }
        });
    }

    /** An event's id holds its place in the stored row, so those that are not stored are numbered after those that are. */
    private static List<ParcelBody.Item> itemsOf(
            List<HistoryEntry> entries, Predicate<HistoryEntry> isKept, @Nullable String businessKey) {
        List<ParcelBody.Item> items = new ArrayList<>();
        int kept = 0;
        int notKept = (int) entries.stream().filter(isKept).count();
        for (HistoryEntry entry : entries) {
            int index = isKept.test(entry) ? kept++ : notKept++;
            // An emitted event goes out as itself, under its own type.
            items.add(
                    entry.type().equals("event.emitted")
                            ? new ParcelBody.Item(
                                    entry.text("id"),
                                    index,
                                    Objects.requireNonNull(entry.text("type")),
                                    entry.step(),
                                    entry.text("key"),
                                    entry.fields().get("data"))
                            : new ParcelBody.Item(
                                    null, index, entry.type(), entry.step(), businessKey, entry.fields()));
        }
        return items;
    }

    private static @Nullable String outcomeOf(List<HistoryEntry> entries) {
        List<HistoryEntry> kept = entries.stream()
                .filter(entry -> OUTCOME_TYPES.contains(entry.type()))
                .toList();
        return kept.isEmpty() ? null : Json.write(kept);
    }
}
