package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.HISTORY;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.row.OutboxRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** An instance's state and variables are what its history adds up to. */
final class HistoryCheck {
    private HistoryCheck() {}

    /** Each unit raises the revision by one. An instance has one unit in a transaction, unless they all end branches. */
    static List<Transition.Entry> entriesOf(Changes changes, Snapshot before, Snapshot after) {
        List<OutboxRow> rows = changes.rows().outbox().stream()
                .filter(row -> row.stream().equals(after.id()))
                .toList();
        long branchEnds = changes.rows().pulls().stream()
                .filter(pull ->
                        before.tasks().stream().anyMatch(task -> task.id().equals(pull.joinId())))
                .count();
        long revision = before.row() == null ? 0 : before.row().head().revision();
        long units = after.row().head().revision() - revision;
        HISTORY.require(
                units == 1 || (units > 1 && units <= branchEnds),
                "%s goes from %s to %s",
                after.id(),
                before.row(),
                after.row().head());
        List<Transition.Entry> entries = new ArrayList<>();
        for (OutboxRow row : rows) {
            HISTORY.require(
                    row.position() > revision
                            && row.position() <= after.row().head().revision(),
                    "%s is out of order",
                    row);
            revision = row.position();
            entries.addAll(Transition.Entry.of(row));
        }
        return entries;
    }

    static void check(Transition transition) {
        InstanceRow before = transition.before().row();
        InstanceRow after = transition.after().row();

        InstanceStatus status = before == null ? null : before.head().status();
        Map<String, String> variables = new HashMap<>(before == null ? Map.of() : before.variables());
        for (Transition.Entry entry : transition.history()) {
            status = statusAfter(entry, status);
            if (entry.is("instance.started")
                    || (entry.is("variables.changed") && !entry.data().has("scope"))) {
                JsonNode set = entry.data().path(entry.is("instance.started") ? "variables" : "set");
                set.properties().forEach(field -> variables.put(field.getKey(), Json.write(field.getValue())));
                entry.data().path("unset").forEach(name -> variables.remove(name.asText()));
            }
        }
        HISTORY.require(
                status == after.head().status(),
                "%s is %s, but its history says %s",
                after.id(),
                after.head().status(),
                status);
        HISTORY.require(
                variables.equals(after.variables()),
                "%s has %s, but its history says %s",
                after.id(),
                after.variables(),
                variables);
    }

    private static InstanceStatus statusAfter(Transition.Entry entry, InstanceStatus status) {
        return switch (entry.type()) {
            case "instance.started", "instance.resumed" -> InstanceStatus.ACTIVE;
            case "instance.paused" -> InstanceStatus.PAUSED;
            case "instance.cancelled" -> entry.data().has("undo") ? InstanceStatus.ACTIVE : InstanceStatus.CANCELLING;
            case "instance.finished" ->
                InstanceStatus.valueOf(entry.text("state").toUpperCase(Locale.ROOT));
            default -> status;
        };
    }
}
