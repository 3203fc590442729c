package dev.sluice.internal.api;

import dev.sluice.Incident;
import dev.sluice.IncidentQuery;
import dev.sluice.Incidents;
import dev.sluice.SluiceException;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.state.IncidentBody;
import dev.sluice.internal.store.row.IncidentRow;
import java.time.Instant;

/** {@link Incidents} on a node. */
final class IncidentsApi implements Incidents {
    private final Caller caller;

    IncidentsApi(Caller caller) {
        this.caller = caller;
    }

    @Override
    public Incident get(String id) {
        return show(rowOf(id));
    }

    @Override
    public Incident retry(String id) {
        IncidentRow row = rowOf(id);
        caller.decide(facts -> InstanceDecisions.retry(facts, row));
        return get(id);
    }

    @Override
    public IncidentQuery query() {
        return new IncidentSearch(caller);
    }

    static Incident show(IncidentRow row) {
        IncidentBody body = IncidentBody.of(row);
        Instant resolvedAt = row.resolvedAt() == null ? null : Instant.ofEpochMilli(row.resolvedAt());
        return new Incident(
                row.id(),
                row.instanceId(),
                row.flow(),
                row.step(),
                body.message(),
                body.error(),
                resolvedAt == null ? Incident.State.OPEN : Incident.State.RESOLVED,
                Instant.ofEpochMilli(row.openedAt()),
                resolvedAt,
                IncidentCauses.idOf(row));
    }

    private IncidentRow rowOf(String id) {
        return caller.store()
                .findIncident(Caller.existing(id, IncidentsApi::notFound))
                .filter(row -> caller.reaches(row.flow()))
                .orElseThrow(() -> notFound(id));
    }

    private static SluiceException notFound(String id) {
        return Rejections.notFound("There is no incident " + Rejections.quote(id));
    }
}
