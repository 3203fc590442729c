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
import dev.sluice.internal.runtime.observe.Telemetry;
import dev.sluice.internal.runtime.relay.Parking;
import dev.sluice.internal.runtime.relay.Relay;
import dev.sluice.internal.state.ParcelBody;
import dev.sluice.internal.state.ParkedStream;
import dev.sluice.internal.state.SinkList;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Parcel;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.unit.UnitOfWork;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.metrics.ObservableLongMeasurement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@link Connectors} on a node. */
final class ConnectorsApi implements Connectors {
    private static final AttributeKey<String> SOURCE = AttributeKey.stringKey("source");

    private final Node node;

    ConnectorsApi(Node node) {
        this.node = node;
    }

    @Override
    public Map<String, Source.Status> sources() {
        Map<String, Source.Status> statuses = new TreeMap<>();
        node.settings.sources.forEach((name, source) -> statuses.put(name, source.status()));
        return statuses;
    }

    @Override
    public Map<String, SinkStatus> sinks() {
        Map<String, SinkStatus> statuses = new TreeMap<>();
        Set<String> names = node.outbox.refresh().typesBySink().keySet();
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
        if (node.relays.containsKey(name)) {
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

    private Parking parkingOf(String sink) {
        if (!node.outbox.refresh().typesBySink().containsKey(sink)) {
            throw Rejections.notFound("There is no sink " + Rejections.quote(sink));
        }
        return new Parking(node, node.decider, sink);
    }

    /** Reports the same as metrics, until the result is run. */
    Runnable observe() {
        Meter meter = node.telemetry.meter;
        ObservableLongMeasurement healthy = meter.gaugeBuilder("sluice.source.healthy")
                .setDescription("1 while a source takes events")
                .ofLongs()
                .buildObserver();
        ObservableLongMeasurement accepted = meter.counterBuilder("sluice.source.accepted")
                .setDescription("Messages that a source has handed in")
                .buildObserver();
        ObservableLongMeasurement dead = meter.counterBuilder("sluice.source.dead_lettered")
                .setDescription("Messages that a source has dead-lettered")
                .buildObserver();
        ObservableLongMeasurement pending = meter.gaugeBuilder("sluice.sink.pending")
                .setDescription("Events that a sink has yet to get")
                .ofLongs()
                .buildObserver();
        ObservableLongMeasurement parked = meter.gaugeBuilder("sluice.sink.parked")
                .setDescription("Events that a sink refuses, with those that wait behind them")
                .ofLongs()
                .buildObserver();
        ObservableLongMeasurement lag = meter.gaugeBuilder("sluice.sink.lag")
                .setDescription("How long the oldest of them has waited")
                .setUnit("s")
                .ofLongs()
                .buildObserver();
        return meter.batchCallback(
                () -> {
                    sources().forEach((name, status) -> {
                        Attributes source = Attributes.of(SOURCE, name);
                        healthy.record(status.healthy() ? 1 : 0, source);
                        accepted.record(status.accepted(), source);
                        dead.record(status.deadLettered(), source);
                    });
                    sinksIfKnown().forEach((name, status) -> {
                        pending.record(status.pending(), Attributes.of(Telemetry.SINK, name));
                        parked.record(status.parked(), Attributes.of(Telemetry.SINK, name));
                        lag.record(status.lag().toSeconds(), Attributes.of(Telemetry.SINK, name));
                    });
                },
                healthy,
                accepted,
                dead,
                pending,
                parked,
                lag)::close;
    }

    private Map<String, SinkStatus> sinksIfKnown() {
        try {
            return sinks();
        } catch (StoreException away) {
            return Map.of();
        }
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
