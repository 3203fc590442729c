package dev.sluice.internal.decision;

import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Counters;
import dev.sluice.internal.state.IncidentBody;
import dev.sluice.internal.store.IncidentRow;
import dev.sluice.internal.store.TaskKind;
import dev.sluice.internal.store.TaskStatus;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The incidents that one decision opens and resolves. */
final class IncidentLog {
    private static final int LONGEST_MESSAGE = 4_000;

    private final InstanceEdit edit;
    private final Map<String, IncidentRow> byId = new LinkedHashMap<>();

    IncidentLog(InstanceEdit edit) {
        this.edit = edit;
    }

    /** Cuts a message, so that recording a failure cannot itself fail. */
    static String brief(@Nullable String message) {
        String text = Objects.requireNonNullElse(message, "no message");
        return text.length() <= LONGEST_MESSAGE
                ? text
                : text.substring(0, text.offsetByCodePoints(LONGEST_MESSAGE, -1)) + "…";
    }

    void open(OpenVisit open, @Nullable String message) {
        open(open, message, null);
    }

    void open(OpenVisit open, @Nullable String message, @Nullable String error) {
        resolve(open);
        IncidentBody body = new IncidentBody(open.id, brief(message), error);
        IncidentRow incident = new IncidentRow(
                edit.newId(), edit.flow.key(), edit.id(), open.visit.step, edit.now, null, Json.write(body));
        open.visit.incident = incident;
        // A timer step's task is its alarm, which must go on.
        if (open.kind != TaskKind.TIMER) {
            open.become(TaskStatus.FAILED, edit.now);
        }
        byId.put(incident.id(), incident);
        edit.unit.count(Counters.STEP_INCIDENTS + incident.step(), 1);
        edit.history.add(new StepEntry.IncidentOpened(incident.step(), incident.id(), body.message(), error));
    }

    void resolve(OpenVisit open) {
        IncidentRow incident = open.visit.incident;
        if (incident == null) {
            return;
        }
        open.visit.incident = null;
        byId.put(
                incident.id(),
                new IncidentRow(
                        incident.id(),
                        incident.flow(),
                        incident.instanceId(),
                        incident.step(),
                        incident.openedAt(),
                        edit.now,
                        incident.body()));
        edit.unit.count(Counters.STEP_INCIDENTS + incident.step(), -1);
        edit.history.add(new StepEntry.IncidentResolved(open.visit.step, incident.id()), edit.facts.author());
    }

    void write() {
        byId.values().forEach(edit.unit::putIncident);
    }
}
