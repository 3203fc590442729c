package dev.sluice.acceptance.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.row.OutboxRow;
import java.util.ArrayList;
import java.util.List;

/** What one commit did to one instance, and what its history says of that. */
record Transition(
        String node, PublishedFlow flow, Snapshot before, Snapshot after, List<Entry> recorded, List<Entry> history) {
    /** {@code recorded} has the inputs too, which {@code history} leaves out. */
    Transition(String node, PublishedFlow flow, Snapshot before, Snapshot after, List<Entry> recorded) {
        this(
                node,
                flow,
                before,
                after,
                recorded,
                recorded.stream().filter(entry -> !entry.isInput()).toList());
    }

    /** One event of history, with the time of its decision. */
    record Entry(String type, String step, JsonNode data, long time) {
        static List<Entry> of(OutboxRow row) {
            return Json.read(row.body(), JsonNode.class)
                    .valueStream()
                    .map(entry -> new Entry(
                            entry.path("type").asText(), entry.path("step").asText(), entry.path("data"), row.time()))
                    .toList();
        }

        boolean isInput() {
            return type.startsWith(Input.PREFIX);
        }

        boolean is(String wanted) {
            return type.equals(wanted);
        }

        /** Empty if it has no such field. */
        String text(String field) {
            return data.path(field).asText();
        }
    }

    String id() {
        return after.id();
    }

    boolean isStart() {
        return before.row() == null;
    }

    List<Entry> entries(String type) {
        List<Entry> entries = new ArrayList<>();
        for (Entry entry : history) {
            if (entry.is(type)) {
                entries.add(entry);
            }
        }
        return entries;
    }

    boolean has(String type) {
        return !entries(type).isEmpty();
    }

    /** The step as the instance's version now has it. */
    JsonNode step(String id) {
        return flow.step(after.version(), id);
    }
}
