package dev.sluice.internal.rehearsal;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Says when the engine does its own work in a rerun. What is due at the same time as in the original run is done at the moment at
 * which it really was, however late; so what a change does not touch comes out alike, to the millisecond.
 */
record Timetable(Original original, List<Staging.Hold> stops) {
    /** Where history does not say, the engine enters steps first, does its other work next, and then takes what comes in. */
    private static final long ENTERING = -2;

    private static final long OWN_WORK = -1;

    /** Empty if the original run still has it to do. */
    Optional<Moment> momentOf(Stay stay, Stay.Due due, Moment now) {
        List<Moment> recorded = original.scriptOf(stay.original).due.get(due);
        if (recorded == null || walksOn(stay, due, recorded)) {
            return Optional.of(Moment.of(
                    unheld(Math.max(due.at(), now.latest())), due.kind() == Stay.Due.Kind.ENTER ? ENTERING : OWN_WORK));
        }
        // If it was never done, something else came first.
        return recorded.stream()
                .skip(Collections.frequency(stay.done, due))
                .findFirst()
                .or(() -> Optional.ofNullable(stay.original.ended)
                        .map(end -> end.latest() < due.at() ? Moment.of(unheld(due.at()), OWN_WORK) : end.justAfter()));
    }

    /** A path that comes another way, in the same millisecond as the original's, must not wait for what brought that one. */
    private static boolean walksOn(Stay stay, Stay.Due due, List<Moment> recorded) {
        return stay.isOffRecord
                && due.kind() == Stay.Due.Kind.ENTER
                && recorded.stream().anyMatch(at -> at.latest() == due.at());
    }

    /** The first time from then on at which the flow was running, and the instance not paused. */
    private long unheld(long time) {
        return Stream.concat(stops.stream(), original.pauses.stream())
                .filter(hold -> hold.from() <= time && time < hold.until())
                .findAny()
                .map(hold -> unheld(hold.until()))
                .orElse(time);
    }
}
