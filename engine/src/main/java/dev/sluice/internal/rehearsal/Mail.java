package dev.sluice.internal.rehearsal;

import dev.sluice.internal.history.Entry;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.replay.ReplayedInput;
import dev.sluice.internal.state.LateEvents;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.state.Subscription;
import dev.sluice.internal.state.TimerState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The events that came for an instance, and how far it is known that no others did. */
final class Mail {
    /**
     * One event.
     *
     * @param data JSON text, or null if it is not on record
     * @param usableUntil it has expired by then. It never does if it was sent to the instance.
     * @param takenBy the stay that really took it, with {@code catchId}
     */
    record Letter(
            String type,
            @Nullable String key,
            @Nullable String data,
            boolean broadcast,
            Moment at,
            long usableUntil,
            @Nullable Stay takenBy,
            String catchId) {
        SentEvent event() {
            return new SentEvent(
                    "", "", false, type, key, Objects.requireNonNullElse(data, "null"), 0, null, broadcast);
        }

        boolean isFor(Subscription wait) {
            return wait.takes(event()) && (broadcast || wait.key() != null || usableUntil == Long.MAX_VALUE);
        }
    }

    private record Address(String type, @Nullable String key) {}

    /** When the first wait for an address began, and how early an event may have come to count for any. */
    private record Heard(long since, long notBefore) {}

    private final List<Letter> taken = new ArrayList<>();
    private final Set<String> takenIds = new HashSet<>();

    /** By id, those that were sent to the instance and found no wait. */
    private final Map<String, Letter> kept = new LinkedHashMap<>();

    private final Map<Address, Heard> heard = new HashMap<>();
    private final LateEvents late;

    Mail(LateEvents late) {
        this.late = late;
    }

    /** In the order of their coming. */
    List<Letter> all() {
        return Stream.of(taken, List.copyOf(kept.values()), tooLate())
                .flatMap(List::stream)
                .sorted(Comparator.comparing(Letter::at))
                .toList();
    }

    List<Letter> tooLate() {
        return late.events().stream()
                .filter(event -> !takenIds.contains(event.id()))
                .map(event -> new Letter(
                        event.type(),
                        event.key(),
                        event.data(),
                        false,
                        Moment.of(event.acceptedAt(), Long.MAX_VALUE - 1),
                        event.acceptedAt() + event.timeToLiveMillis(),
                        null,
                        TimerState.OWN))
                .toList();
    }

    /** {@code at} is the moment of the input during which they were taken. */
    void arrived(ReplayedInput input, Input.Arrived arrived, Stay taker, Moment at) {
        Iterator<StepEntry.EventReceived> receipts = input.effects().stream()
                .filter(StepEntry.EventReceived.class::isInstance)
                .map(StepEntry.EventReceived.class::cast)
                .iterator();
        for (Input.Arrival event : arrived.events()) {
            Long since = event.keptSince();
            Moment came = since == null ? at : since < at.latest() ? Moment.of(since, at.order() - 1) : at.justBefore();
            long lasts = Objects.requireNonNullElse(event.timeToLiveMillis(), Input.Arrival.USUAL_TIME_TO_LIVE_MILLIS);
            // It may have outlived that, as the time for which a flow is stopped does not count.
            long usableUntil = lasts == Long.MAX_VALUE ? lasts : Math.max(came.time() + lasts, at.latest() + 1);
            taken.add(new Letter(
                    event.type(),
                    receipts.next().key(),
                    input.textOf(event.data()),
                    event.broadcast(),
                    came,
                    usableUntil,
                    taker,
                    Objects.requireNonNullElse(event.catchId(), TimerState.OWN)));
        }
    }

    void saw(Entry entry, Moment at) {
        switch (entry) {
            case InstanceEntry.EventKept event ->
                kept.put(
                        event.id(),
                        new Letter(event.type(), event.key(), null, false, at, Long.MAX_VALUE, null, TimerState.OWN));
            case InstanceEntry.EventWithdrawn event -> kept.remove(event.id());
            case StepEntry.EventReceived event -> {
                kept.remove(event.id());
                takenIds.add(event.id());
            }
            default -> {}
        }
    }

    void awaited(String type, @Nullable String key, long since, long notBefore) {
        heard.merge(
                new Address(type, key),
                new Heard(since, notBefore),
                (first, next) -> new Heard(first.since, Math.min(first.notBefore, next.notBefore)));
    }

    /**
     * For a wait that begins at {@code time}: the moment from which an event may have come for it and not be on record.
     *
     * @param end of the original run
     */
    Moment knownUntil(Subscription wait, long time, @Nullable Moment end) {
        if (wait.key() == null) {
            // Only the instance can be sent such an event, and once it has ended the sender is refused.
            return end == null ? Moment.endOf(Long.MAX_VALUE) : Moment.endOf(end.latest());
        }
        Heard first = heard.get(new Address(wait.type(), wait.key()));
        // One that came long before the first wait has expired without a trace.
        if (first == null
                || wait.notBefore() < first.notBefore
                || time <= first.since - Input.Arrival.USUAL_TIME_TO_LIVE_MILLIS) {
            return Moment.startOf(time);
        }
        return Moment.endOf(Objects.requireNonNullElse(late.fullSince(), Long.MAX_VALUE));
    }
}
