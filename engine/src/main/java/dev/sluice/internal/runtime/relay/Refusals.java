package dev.sluice.internal.runtime.relay;

import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.SequencedMap;

/** Tells an event that a sink refuses from a sink that is down: it fails both before and after the sink takes another. */
final class Refusals {
    private static final int FAILURES_TO_PARK = 3;

    /** To forget one only puts off its parking. */
    private static final int MOST_REMEMBERED = 10_000;

    private record Suspect(String eventId, int failures, long takenBefore, long lastTry) {}

    private final SequencedMap<String, Suspect> byStream = new LinkedHashMap<>();
    private long taken;
    private long tries;

    boolean suspects(String stream) {
        return byStream.containsKey(stream);
    }

    long lastTry(String suspect) {
        return Objects.requireNonNull(byStream.get(suspect)).lastTry();
    }

    /** How many deliveries have gone well so far. */
    long taken() {
        return taken;
    }

    void noteTaken() {
        taken++;
    }

    void forget(String stream) {
        byStream.remove(stream);
    }

    /** Gives whether the event is to be parked. It was first offered when {@link #taken} was {@code takenBefore}. */
    boolean noteFailure(String stream, String eventId, long takenBefore) {
        Suspect known = byStream.remove(stream);
        Suspect suspect = known != null && known.eventId().equals(eventId)
                ? new Suspect(eventId, known.failures() + 1, known.takenBefore(), ++tries)
                : new Suspect(eventId, 1, takenBefore, ++tries);
        byStream.put(stream, suspect);
        if (byStream.size() > MOST_REMEMBERED) {
            byStream.pollFirstEntry();
        }
        return suspect.failures() >= FAILURES_TO_PARK && taken > suspect.takenBefore();
    }
}
