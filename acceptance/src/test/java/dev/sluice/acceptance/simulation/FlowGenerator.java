package dev.sluice.acceptance.simulation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.internal.json.Json;
import java.util.List;

/**
 * Makes the versions of one random, valid flow.
 *
 * <p>Every flow comes to rest: loops count up to a bound, and a flow calls and triggers only later flows.
 */
final class FlowGenerator {
    /** Sent only from outside, so it may also be a trigger. */
    static final String ORDER = "order";

    static final String REPLY = "reply";
    static final String TOPIC = "jobs";
    static final List<String> KEYS = List.of("k1", "k2", "k3");

    /** Counts the {@code set} steps that an instance has finished. */
    static final String COUNT = "n";

    final String key;
    private final long seed;
    private final List<String> laterFlows;
    private final FlowDraft draft;

    FlowGenerator(long seed, String key, List<String> laterFlows) {
        this.seed = seed;
        this.draft = new FlowDraft(seed);
        this.key = key;
        this.laterFlows = laterFlows;
    }

    static String opening(String flow) {
        return "open-" + flow;
    }

    String nextVersion(Dice dice) {

        ObjectNode flow = Json.MAPPER.createObjectNode().put("key", key);
        draft.beginVersion(flow, dice);
        BlockGenerator blocks = new BlockGenerator(draft, laterFlows);
        flow.put("uniqueBusinessKey", new Dice(seed).chance(0.15));
        StepFields.calendar(flow.putObject("calendar"), draft.dice("calendar", "time"));
        PriorityCheck.addField(flow, draft.dice("flow", "priority"));
        IndexCheck.addField(flow, new Dice(~seed), dice);

        String end = draft.end("z", laterFlows.isEmpty() ? 0.4 : 0.15);
        String start =
                blocks.sequence("s", 0, draft.dice("flow", "ending").chance(0.1) ? blocks.twoEnds("y", end) : end);
        if (draft.dice("flow", "opening").chance(0.2)) {
            // It runs before anything of its instance is stored.
            draft.step("s0", "task")
                    .put("handler", ScriptedHandler.INLINE)
                    .put("inline", true)
                    .put("next", start);
            start = draft.name("s0");
        }
        flow.put("start", start);
        addTriggers(flow, blocks, start);
        if (draft.has("flow", "catches", 0.25)) {
            new CatchGenerator(draft, blocks, "f", flow, null).addAll();
        }
        blocks.finish();
        return flow.toString();
    }

    private void addTriggers(ObjectNode flow, BlockGenerator blocks, String start) {
        Dice dice = draft.dice("flow", "triggers");
        ObjectNode triggers = flow.putObject("triggers");
        ObjectNode opened = triggers.putObject("opened").put("event", dice.chance(0.25) ? ORDER : opening(key));
        opened.put("whenStopped", dice.oneOf("hold", "dead-letter", "drop"));
        if (dice.chance(0.15)) {
            opened.put("when", "= urgent");
        }
        if (dice.chance(0.2)) {
            // Only a broadcast starts both.
            triggers.putObject("again").set("event", opened.get("event"));
        }
        if (dice.chance(0.2)) {
            ObjectNode tick = triggers.putObject("tick").put("missed", dice.oneOf("skip", "last", "all"));
            StepFields.schedule(tick, draft.dice("tick", "time"));
        }
        if (dice.chance(0.2)) {
            blocks.aside("t", dice.chance(0.7) ? start : draft.end("tz", 0.1));
            triggers.withObjectProperty(triggers.has("tick") ? "tick" : "opened")
                    .put("start", draft.name("t"));
        }
    }
}
