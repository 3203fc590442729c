package dev.sluice.internal.api.instance;

import dev.sluice.Instance;
import dev.sluice.Wait;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.api.request.LargePages;
import dev.sluice.internal.json.Unparsed;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceSnapshot;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.unit.InstanceChange;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Turns rows into {@link Instance}s for one request. */
final class InstanceViews {
    private final WaitViews waits;
    private final Node node;
    private final Map<String, String> restarts = new HashMap<>();

    InstanceViews(Caller caller) {
        this.node = caller.node();
        this.waits = new WaitViews(node, caller.rights().reach());
    }

    /** Looks up, in one read, what those that have finished were restarted as. To be called before they are shown. */
    List<InstanceSnapshot> withRestarts(List<InstanceSnapshot> found) {
        List<String> notes = found.stream()
                .map(InstanceSnapshot::row)
                .filter(row -> row.endedAt() != null)
                .map(row -> Names.restart(row).id())
                .toList();
        if (!notes.isEmpty()) {
            node.store.findDocuments(Shelf.UNIQUE_KEYS, notes).forEach(note -> restarts.put(note.id(), note.body()));
        }
        return found;
    }

    /** The instance as its first commit left it, which takes no read. */
    Instance created(UnitOfWork unit) {
        InstanceRow row = ((InstanceChange.Create) Objects.requireNonNull(unit.instance())).row();
        return show(row, unit.rows().createdTasks(), true);
    }

    LargePages.Shown<Instance> show(InstanceSnapshot snapshot) {
        Instance instance = show(snapshot.row(), snapshot.tasks(), false);
        long keyBytes = instance.waits().stream()
                .flatMap(wait -> wait.events().stream())
                .mapToLong(event -> 64 + String.valueOf(event.key()).length())
                .sum();
        return new LargePages.Shown<>(snapshot.row().position(), instance, snapshot.bytes() + keyBytes);
    }

    private Instance show(InstanceRow row, List<TaskRow> tasks, boolean justStarted) {
        InstanceBody body = InstanceBody.of(row);
        InstanceStatus status = row.head().status();
        Instance.State state =
                status == InstanceStatus.CANCELLING ? Instance.State.CANCELLED : Instance.State.valueOf(status.name());
        boolean isLive = state == Instance.State.ACTIVE || state == Instance.State.PAUSED;
        List<Wait> waiting = isLive ? waits.of(row, tasks, justStarted) : List.of();
        return new Instance(
                row.id(),
                row.flow(),
                row.head().version(),
                row.businessKey(),
                state,
                Instant.ofEpochMilli(row.startedAt()),
                row.endedAt() == null ? null : Instant.ofEpochMilli(row.endedAt()),
                body.parent() == null ? null : body.parent().instanceId(),
                body.error(),
                Unparsed.values(row.variables(), Collections::unmodifiableMap),
                waiting,
                waiting.stream().anyMatch(wait -> wait.incidentId() != null),
                isLive && !tasks.isEmpty() ? waits.heldAt(row, tasks, justStarted) : List.of(),
                body.restartOf(),
                restarts.isEmpty() ? null : restarts.get(Names.restart(row).id()));
    }
}
