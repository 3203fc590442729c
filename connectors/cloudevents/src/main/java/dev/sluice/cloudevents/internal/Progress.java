package dev.sluice.cloudevents.internal;

import dev.sluice.OutgoingEvent;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.stream.Collectors;

/**
 * What a sink has already passed on of batches that then failed. Such a batch is offered again whole, and without this
 * a receiver that refuses one event would get its neighbours over and over.
 */
public final class Progress {
    /** Several failed batches' worth. To forget costs only a repeat. */
    private static final int MOST_REMEMBERED = 50_000;

    private final SequencedSet<String> passedOn = new LinkedHashSet<>();

    /** The events still to pass on, as runs that must each keep their order: one for an instance, one for a flow. */
    public synchronized Collection<List<OutgoingEvent>> remainingRuns(List<OutgoingEvent> batch) {
        return batch.stream()
                .filter(event -> !passedOn.contains(OutgoingEvents.transportId(event)))
                .collect(Collectors.groupingBy(
                        event -> event.flow() + "/" + Objects.requireNonNullElse(event.instanceId(), ""),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values();
    }

    public synchronized void passedOn(OutgoingEvent event) {
        passedOn.add(OutgoingEvents.transportId(event));
        if (passedOn.size() > MOST_REMEMBERED) {
            passedOn.removeFirst();
        }
    }

    public synchronized void finished(List<OutgoingEvent> batch) {
        batch.forEach(event -> passedOn.remove(OutgoingEvents.transportId(event)));
    }
}
