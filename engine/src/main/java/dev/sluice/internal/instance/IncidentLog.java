package dev.sluice.internal.instance;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.NotUnderstood;
import dev.sluice.internal.state.Counters;
import dev.sluice.internal.state.IncidentBody;
import dev.sluice.internal.store.row.IncidentRow;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskStatus;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The incidents that one decision opens and resolves. */
public final class IncidentLog {

    private final InstanceEdit edit;
    private final Map<String, IncidentRow> byId = new LinkedHashMap<>();

    IncidentLog(InstanceEdit edit) {
        this.edit = edit;
    }

    public void open(OpenVisit open, @Nullable String message) {
        open(open, message, null);
    }

    public void open(OpenVisit open, @Nullable String message, @Nullable String error) {
        resolve(open);
        IncidentBody body = new IncidentBody(open.id, Rejections.brief(message), error);
        IncidentRow incident = new IncidentRow(
                edit.newId(), edit.flow().key(), edit.id(), open.visit.step, edit.now(), null, Json.write(body));
        open.visit.incident = incident;
        // Its lease ends here, so nothing more will be heard of the attempt.
        open.visit.mayHaveActed |= open.isOut && edit.facts().mayStore(StoreFormat.V0_2);
        // A timer step's task is its alarm, which must go on.
        if (open.kind != TaskKind.TIMER) {
            open.become(TaskStatus.FAILED, edit.now());
        }
        byId.put(incident.id(), incident);
        edit.unit().count(Counters.STEP_INCIDENTS + incident.step(), 1);
        edit.history().add(new StepEntry.IncidentOpened(incident.step(), incident.id(), body.message(), error));
    }

    /** Work on a visit that computes what can fail before it changes anything. */
    public interface Work {
        void run() throws ExpressionException;
    }

    /** Does the work, or else opens an incident on the visit. */
    public void unlessItFails(OpenVisit open, Work work) {
        try {
            work.run();
        } catch (NotUnderstood e) {
            throw e;
        } catch (ExpressionException | SluiceException e) {
            open(open, e.getMessage());
        }
    }

    public void resolve(OpenVisit open) {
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
                        edit.now(),
                        incident.body()));
        edit.unit().count(Counters.STEP_INCIDENTS + incident.step(), -1);
        edit.history()
                .add(
                        new StepEntry.IncidentResolved(open.visit.step, incident.id()),
                        edit.facts().author());
    }

    void write() {
        byId.values().forEach(edit.unit()::putIncident);
    }
}
