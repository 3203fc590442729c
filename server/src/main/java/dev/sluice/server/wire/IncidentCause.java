package dev.sluice.server.wire;

import dev.sluice.Incident;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Names;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The open incidents of one step whose messages differ only in numbers and ids.
 *
 * @param message that of the latest
 * @param instanceIds those of the latest few
 */
public record IncidentCause(
        String id,
        String flow,
        String step,
        String message,
        long incidents,
        Instant firstOpenedAt,
        Instant lastOpenedAt,
        List<String> instanceIds) {

    private static final Pattern WORD = Pattern.compile("[\\w-]+");
    private static final int SAMPLES = 3;

    public static IncidentCause of(Incident incident) {
        String wording = WORD.matcher(incident.message())
                .replaceAll(word -> word.group().chars().anyMatch(Character::isDigit) ? "#" : "$0");
        // An error code such as http-404 tells causes apart, digits and all.
        String id = Names.digest(incident.flow(), incident.step(), Json.write(incident.error()), Json.write(wording));
        return new IncidentCause(
                id,
                incident.flow(),
                incident.step(),
                incident.message(),
                1,
                incident.openedAt(),
                incident.openedAt(),
                List.of(incident.instanceId()));
    }

    public IncidentCause withEarlier(IncidentCause earlier) {
        return new IncidentCause(
                id,
                flow,
                step,
                message,
                incidents + earlier.incidents,
                earlier.firstOpenedAt,
                lastOpenedAt,
                Stream.concat(instanceIds.stream(), earlier.instanceIds.stream())
                        .distinct()
                        .limit(SAMPLES)
                        .toList());
    }
}
