package dev.sluice;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Conditions on incidents, all of which must hold. */
public interface IncidentQuery extends Query<Incident> {
    IncidentQuery flow(String key);

    IncidentQuery instance(String id);

    IncidentQuery atStep(String step);

    IncidentQuery state(Incident.State state);

    IncidentQuery opened(@Nullable Instant from, @Nullable Instant before);

    /** See {@link Incident#cause}. It has no index, so name the flow and the step as well. */
    default IncidentQuery cause(String id) {
        throw new UnsupportedOperationException("Causes of incidents");
    }

    /** The 200 largest causes among the newest 20,000 that match, the largest first. */
    default List<IncidentCause> causes() {
        throw new UnsupportedOperationException("Causes of incidents");
    }

    /** Retries each that matches and is open now, once, and gives their number. */
    long retry();
}
