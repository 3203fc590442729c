package dev.sluice.acceptance.simulation;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.internal.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes the versions of one random, valid flow. Every choice is drawn from the seed, the place in the flow and the
 * number of times that this choice has been edited; a new version edits a few, and so is like the last in all else.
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

    private static final List<String> SIDE_KINDS = List.of("task", "set", "timer", "external");
    private static final List<String> PLAIN_KINDS = List.of(
            "task",
            "task",
            "task",
            "set",
            "set",
            "timer",
            "timer",
            "timer",
            "external",
            "external",
            "receive",
            "receive",
            "receive",
            "emit",
            "decide",
            "call",
            "call");
    private static final List<String> NESTING_KINDS = List.of("fork", "fork", "fork", "choice", "loop");

    final String key;
    private final long seed;
    private final List<String> laterFlows;
    private final Map<String, Integer> edits = new HashMap<>();
    private final List<String> choices = new ArrayList<>();
    private ObjectNode steps;

    FlowGenerator(long seed, String key, List<String> laterFlows) {
        this.seed = seed;
        this.key = key;
        this.laterFlows = laterFlows;
    }

    static String opening(String flow) {
        return "open-" + flow;
    }

    String nextVersion(Dice dice) {
        List<String> times =
                choices.stream().filter(choice -> choice.endsWith("/time")).toList();
        for (int left = choices.isEmpty() ? 0 : dice.between(1, 5); left > 0; left--) {
            edits.merge(dice.pick(times.isEmpty() || dice.chance(0.5) ? choices : times), 1, Integer::sum);
        }
        choices.clear();
        ObjectNode flow = Json.MAPPER.createObjectNode().put("key", key);
        flow.put("uniqueBusinessKey", new Dice(seed).chance(0.15));
        StepFields.calendar(flow.putObject("calendar"), dice("calendar", "time"));
        PriorityCheck.addField(flow, dice("flow", "priority"));
        steps = flow.putObject("steps");
        String start = sequence("s", 0, end("z", laterFlows.isEmpty() ? 0.4 : 0.15));
        if (dice("flow", "opening").chance(0.2)) {
            // It runs before anything of its instance is stored.
            step("s0", "task")
                    .put("handler", ScriptedHandler.INLINE)
                    .put("inline", true)
                    .put("next", start);
            start = name("s0");
        }
        flow.put("start", start);
        addTriggers(flow, start);
        return flow.toString();
    }

    private Dice dice(String place, String aspect) {
        String choice = place + "/" + aspect;
        choices.add(choice);
        return new Dice(new Dice(seed + choice.hashCode()).nextSeed() + edits.getOrDefault(choice, 0));
    }

    private void addTriggers(ObjectNode flow, String start) {
        Dice dice = dice("flow", "triggers");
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
            StepFields.schedule(tick, dice("tick", "time"));
        }
        if (dice.chance(0.2)) {
            plain("t", dice("t", "kind").pick(SIDE_KINDS), dice.chance(0.7) ? start : end("tz", 0.1));
            triggers.withObjectProperty(triggers.has("tick") ? "tick" : "opened")
                    .put("start", name("t"));
        }
    }

    /** Each of these methods adds steps that lead to {@code next}, and gives the first. */
    private String sequence(String place, int depth, String next) {
        String first = next;
        for (int i = dice(place, "length").between(depth == 0 ? 2 : 1, depth == 0 ? 3 : 2); i > 0; i--) {
            Dice dice = dice(place + i, "kind");
            String kind = dice.pick(dice.chance(0.35 - 0.16 * depth) ? NESTING_KINDS : PLAIN_KINDS);
            first = block(place + i, dice.chance(0.015) ? "http" : kind, depth, first);
        }
        return first;
    }

    private String block(String place, String kind, int depth, String next) {
        return switch (kind) {
            case "fork" -> fork(place, depth + 1, next);
            case "choice" -> choice(place, depth + 1, next);
            case "loop" -> loop(place, depth + 1, next);
            default -> {
                String type = kind.equals("call") && laterFlows.isEmpty() ? "receive" : kind;
                addCatches(place, type, plain(place, type, next), next);
                yield name(place);
            }
        };
    }

    private String fork(String place, int depth, String next) {
        Dice dice = dice(place, "fields");
        step(place + "j", "join").put("wait", dice.chance(0.3) ? "any" : "all").put("next", next);
        String join = name(place + "j");
        String shared = dice.chance(0.2) ? block(place + "t", dice.pick(PLAIN_KINDS), depth, join) : join;
        ArrayNode branches = step(place, "fork").put("join", join).putArray("branches");
        for (int branch = dice(place, "width").between(2, 3); branch > 0; branch--) {
            String own = place + "b" + branch;
            branches.add(sequence(own + "s", depth, branch > 1 && dice.chance(0.15) ? end(own + "z", 0.2) : shared));
        }
        return name(place);
    }

    private String choice(String place, int depth, String next) {
        Dice dice = dice(place, "fields");
        ObjectNode choice = step(place, "choice");
        ArrayNode cases = choice.putArray("cases");
        cases.addObject().put("when", "= urgent = true").put("next", sequence(place + "c", depth, next));
        if (dice.chance(0.4)) {
            cases.addObject().put("when", "= n = 1").put("next", end(place + "z", 0.5));
        }
        if (dice.chance(0.9)) {
            choice.put("default", next);
        }
        return name(place);
    }

    private String loop(String place, int depth, String next) {
        plain(place + "n", "set", name(place));
        plain(place + "w", "task", name(place + "n"));
        String body = sequence(place + "l", depth, name(place + "w"));
        step(place, "choice")
                .put("default", next)
                .putArray("cases")
                .addObject()
                .put("when", "= n < 3")
                .put("next", body);
        return body;
    }

    private String end(String place, double abrupt) {
        Dice dice = dice(place, "fields");
        ObjectNode end = step(place, "end");
        if (dice.chance(abrupt)) {
            if (dice.chance(0.5)) {
                end.put("terminate", true);
            } else {
                end.put("error", dice.oneOf("declined", "odd"));
            }
        }
        return name(place);
    }

    private ObjectNode plain(String place, String type, String next) {
        Dice dice = dice(place, "fields");
        ObjectNode step = step(place, type).put("next", next);
        switch (type) {
            case "task" -> StepFields.task(step, dice);
            case "external" -> StepFields.external(step, dice);
            case "http" -> StepFields.http(step);
            case "set" -> StepFields.set(step, dice);
            case "decide" -> StepFields.decide(step, dice);
            case "timer" -> StepFields.time(step, dice(place, "time"));
            case "receive" -> StepFields.receive(step, dice);
            case "emit" -> StepFields.emit(step, dice, laterFlows);
            case "call" -> StepFields.call(step, dice, laterFlows);
            default -> throw new IllegalArgumentException(type);
        }
        ThrottleCheck.addField(step, dice(place, "throttle"));
        return step;
    }

    private void addCatches(String place, String type, ObjectNode step, String next) {
        boolean works = type.equals("task") || type.equals("http");
        if (type.equals("set") || type.equals("emit") || type.equals("decide")) {
            return;
        }
        Dice dice = dice(place, "catches");
        if (!works && dice.chance(0.4)) {
            StepFields.time(
                    addCatch(step, "late", dice.chance(0.8) ? next : end(place + "y", 0.2)),
                    dice(place + "late", "time"));
        }
        if (dice.chance(0.2)) {
            ObjectNode nudge = addCatch(step, "nudge", sidePath(place + "p")).put("interrupt", false);
            StepFields.repeat(nudge, dice(place + "nudge", "time"));
        }
        if (!works && dice.chance(0.25)) {
            boolean interrupt = dice.chance(0.6);
            StepFields.event(
                    addCatch(step, "told", interrupt ? next : sidePath(place + "q"))
                            .put("interrupt", interrupt),
                    dice);
        }
        if (!type.equals("timer") && !type.equals("receive") && dice.chance(0.4)) {
            addCatch(step, "failed", next).put("error", dice.oneOf("declined", "cancelled", "*", "*"));
        }
        if ((works || type.equals("external")) && dice.chance(0.3)) {
            addCatch(step, "spent", next).put("failed", true).put("result", "problem");
        }
    }

    private static ObjectNode addCatch(ObjectNode step, String id, String next) {
        return step.withObjectProperty("catch").putObject(id).put("next", next);
    }

    /** It neither emits nor calls, or an event that it sent could start it again. */
    private String sidePath(String place) {
        plain(place, dice(place, "kind").pick(SIDE_KINDS), end(place + "z", 0.1));
        return name(place);
    }

    private ObjectNode step(String place, String type) {
        choices.add(place + "/name");
        ObjectNode step = steps.putObject(name(place)).put("type", type);
        for (int earlier = 0; earlier < renamings(place); earlier++) {
            step.withArrayProperty("formerly").add(name(place, earlier));
        }
        return step;
    }

    private int renamings(String place) {
        return edits.getOrDefault(place + "/name", 0);
    }

    private String name(String place) {
        return name(place, renamings(place));
    }

    private static String name(String place, int renamings) {
        return renamings == 0 ? place : place + "_" + renamings;
    }
}
