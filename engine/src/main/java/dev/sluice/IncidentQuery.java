package dev.sluice;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Conditions on incidents, all of which must hold. */
public interface IncidentQuery extends Query<Incident> {
    IncidentQuery flow(String key);

    IncidentQuery instance(String id);

    IncidentQuery atStep(String step);

    IncidentQuery state(Incident.State state);

    IncidentQuery opened(@Nullable Instant from, @Nullable Instant before);

    /** Retries each that matches and is open now, once, and gives their number. */
    long retry();
}
