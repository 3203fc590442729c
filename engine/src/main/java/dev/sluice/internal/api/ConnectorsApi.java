package dev.sluice.internal.api;

import dev.sluice.Connectors;
import dev.sluice.Page;
import dev.sluice.ParkedEvent;
import dev.sluice.Source;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.api.request.LargePages;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.relay.Parking;
import dev.sluice.internal.runtime.relay.Relay;
import dev.sluice.internal.state.ParcelBody;
import dev.sluice.internal.state.ParkedStream;
import dev.sluice.internal.state.SinkList;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Parcel;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@link Connectors} on a node. */
final class ConnectorsApi implements Connectors {
    private final Node node;

    /** Sources and sinks carry the events of all flows, so to a confined caller there are none. */
    private final boolean isConfined;

    ConnectorsApi(Caller caller) {
        this.node = caller.node();
        this.isConfined = caller.rights().reach().isConfined();
    }

    @Override
    public Map<String, Source.Status> sources() {
        Map<String, Source.Status> statuses = new TreeMap<>();
        node.settings.sources.forEach((name, source) -> statuses.put(name, source.status()));
        return isConfined ? Map.of() : statuses;
    }

    @Override
    public Map<String, SinkStatus> sinks() {
        Map<String, SinkStatus> statuses = new TreeMap<>();
        Set<String> names = sinkNames();
        Map<String, Long> pending = names.isEmpty() ? Map.of() : node.counters.read(Parcel.SINKS);
        for (String name : names) {
            Relay relay = node.relays.get(name);
            long count = pending.getOrDefault(name, 0L);
            statuses.put(
                    name,
                    new SinkStatus(
                            count,
                            count == 0 ? Duration.ZERO : lagOf(name),
                            relay == null ? null : relay.failure(),
                            pending.getOrDefault(ParkedStream.counter(name), 0L)));
        }
        return statuses;
    }

    @Override
    public void removeSink(String name) {
        if (!isConfined && node.relays.containsKey(name)) {
            throw Rejections.badRequest("This node has the sink " + Rejections.quote(name)
                    + "; take it out of every node's settings first");
        }
        Parking parking = parkingOf(name);
        node.registerSink(name, null);
        parking.clear();
        boolean more = true;
        while (more) {
            more = node.decider.decide(Request.ofEngine(), facts -> dropSome(facts, name));
        }
    }

    @Override
    public Page<ParkedEvent> parked(String sink, int limit, @Nullable String cursor) {
        Parking parking = parkingOf(sink);
        return LargePages.documents(new Caller(node, null), ParkedStream.all(sink), limit, cursor, parking::show);
    }

    @Override
    public long replayParked(String sink) {
        return parkingOf(sink).replay();
    }

    @Override
    public void discardParked(String sink, String id) {
        parkingOf(sink).discard(id);
    }

    private Set<String> sinkNames() {
        return isConfined ? Set.of() : node.outbox.refresh().typesBySink().keySet();
    }

    private Parking parkingOf(String sink) {
        if (!sinkNames().contains(sink)) {
            throw Rejections.notFound("There is no sink " + Rejections.quote(sink));
        }
        return new Parking(node, node.decider, sink);
    }

    /** The first parcel of a share is its oldest instance's, as ids that the engine makes go by time. */
    private Duration lagOf(String sink) {
        long now = node.now();
        long oldest = IntStream.range(0, SinkList.SHARES)
                .mapToObj(share -> node.store.scanDocuments(
                        Shelf.DELIVERIES, SinkList.parcels(sink, share).id(), null, 1))
                .flatMap(List::stream)
                .mapToLong(parcel -> ParcelBody.of(parcel).time())
                .min()
                .orElse(now);
        return Duration.ofMillis(Math.max(0, now - oldest));
    }

    private static Decision<Boolean> dropSome(Facts facts, String sink) {
        List<Document> parcels = facts.get(new Read.Scan(SinkList.parcels(sink), null, 500));
        UnitOfWork.Builder unit = UnitOfWork.builder(Parcel.SINKS, facts.now());
        parcels.forEach(parcel ->
                unit.consume(parcel).count(sink, -ParcelBody.of(parcel).items().size()));
        return parcels.isEmpty() ? new Decision.Answer<>(false) : new Decision.Commit<>(unit.build(), true);
    }
}
