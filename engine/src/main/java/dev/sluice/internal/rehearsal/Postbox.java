package dev.sluice.internal.rehearsal;

import dev.sluice.Rehearsal;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.instance.Subscriptions;
import dev.sluice.internal.state.Subscription;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands a rerun the events at the times at which they came, and keeps those that no wait takes, as a mailbox would. */
final class Postbox {
    private final Deque<Mail.Letter> coming;
    private final List<Mail.Letter> kept = new ArrayList<>();
    private final Consumer<Rerun.Gap> stop;

    Postbox(List<Mail.Letter> letters, Consumer<Rerun.Gap> stop) {
        this.coming = new ArrayDeque<>(letters);
        this.stop = stop;
    }

    Optional<Mail.Letter> next() {
        return Optional.ofNullable(coming.peek());
    }

    /** Of those that wait for it, the one that really took it, or else the one that has waited longest. */
    @Nullable
    Stay takerOf(Mail.Letter letter, Collection<Stay> open) {
        return open.stream()
                .filter(stay ->
                        !stay.isLate && waitFor(letter, stay.subscriptions).isPresent())
                // A broadcast is on record once for each wait that it reached.
                .filter(stay -> !letter.broadcast() || stay.original.equals(letter.takenBy()))
                .min(Comparator.comparing(stay -> !stay.original.equals(letter.takenBy())))
                .orElse(null);
    }

    void deliverNext(InstanceEdit edit, @Nullable OpenVisit taker) {
        Mail.Letter letter = coming.remove();
        if ((taker == null || !deliver(edit, taker, List.of(letter))) && !letter.broadcast()) {
            kept.add(letter);
        }
    }

    /** Oldest first, until the visit ends. Those whose data goes into one variable come together, as they do from a store. */
    void handKeptTo(InstanceEdit edit, OpenVisit visit) {
        while (!visit.ended && !visit.visit.isLate()) {
            List<Mail.Letter> together = new ArrayList<>();
            Set<Subscription> served = new HashSet<>();
            for (Mail.Letter letter : kept) {
                Subscription wait = waitFor(letter, visit.visit.subscriptions).orElse(null);

                if (wait == null
                        || letter.at().time() < wait.notBefore()
                        || edit.now() >= letter.usableUntil()
                        || !served.add(wait)) {
                    continue;
                }
                boolean gathers = Subscriptions.gathers(edit, visit, wait);
                if (gathers || together.isEmpty()) {
                    together.add(letter);
                }
                if (!gathers) {
                    break;
                }
            }
            if (together.isEmpty() || !deliver(edit, visit, together)) {
                return;
            }
            together.forEach(kept::remove);
        }
    }

    private boolean deliver(InstanceEdit edit, OpenVisit visit, List<Mail.Letter> letters) {
        if (letters.stream().anyMatch(letter -> letter.data() == null)) {
            stop.accept(new Rerun.Gap(Rehearsal.Reason.NOT_RECORDED, visit.visit.step));
            return false;
        }
        return Subscriptions.deliver(
                edit,
                visit,
                letters.stream()
                        .map(letter -> new Subscriptions.Arrival(
                                waitFor(letter, visit.visit.subscriptions).orElseThrow(), letter.event(), null))
                        .toList());
    }

    private static Optional<Subscription> waitFor(Mail.Letter letter, List<Subscription> waits) {

        return waits.stream()
                .filter(letter::isFor)
                .min(Comparator.comparing(wait -> !wait.catchId().equals(letter.catchId())));
    }
}
