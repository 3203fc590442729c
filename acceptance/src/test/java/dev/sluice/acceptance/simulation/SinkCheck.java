package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.SINKS;

import dev.sluice.OutgoingEvent;
import dev.sluice.Sink;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** A slow sink that breaks off at times. Repeats aside, it must get each stream's events just as they were committed. */
final class SinkCheck implements Sink {
    static final String NAME = "listener";

    private record Expected(String type, String step, long time) {}

    private final World world;
    private final Map<String, Deque<Expected>> owed = new TreeMap<>();
    private final Set<String> delivered = new HashSet<>();

    /** Only some seeds have a sink, as its commits crowd out the others. */
    final boolean isInUse;

    SinkCheck(World world) {
        this.world = world;
        this.isInUse = world.dice.chance(0.1);
    }

    void expect(String flow, String instance, Transition.Entry entry) {
        if (isInUse) {
            String type = entry.is("event.emitted") ? entry.text("type") : entry.type();
            owed.computeIfAbsent(stream(flow, instance, type, entry.text("id")), stream -> new ArrayDeque<>())
                    .add(new Expected(type, entry.step(), entry.time()));
        }
    }

    @Override
    public void deliver(List<OutgoingEvent> events) throws IOException {
        world.baton.pause();
        boolean breaksOff = world.dice.chance(world.weather.handlerFaults());
        List<OutgoingEvent> taken = breaksOff ? events.subList(0, world.dice.between(0, events.size())) : events;
        world.check(() -> taken.forEach(this::take));
        if (breaksOff) {
            throw new IOException("The line went dead");
        }
    }

    void requireAllDelivered() {
        owed.forEach(
                (stream, events) -> SINKS.require(events.isEmpty(), "the sink never gets %s of %s", events, stream));
    }

    private void take(OutgoingEvent event) {
        if (!delivered.add(event.id())) {
            world.totals.count("events that a sink got again");
            return;
        }
        world.totals.count("events that a sink got");
        String eventId = event.data() instanceof Map<?, ?> data ? String.valueOf(data.get("id")) : "";
        Expected next = owed.getOrDefault(
                        stream(event.flow(), event.instanceId(), event.type(), eventId), new ArrayDeque<>())
                .poll();
        Expected found = new Expected(
                event.type(),
                Objects.requireNonNullElse(event.step(), ""),
                event.time().toEpochMilli());
        SINKS.require(found.equals(next), "the sink gets %s, where %s comes next", event, next);
    }

    /** Dropped events are in no order. */
    private static String stream(String flow, String instance, String type, String eventId) {
        return flow + "/" + (type.equals("event.dropped") ? eventId : instance);
    }
}
