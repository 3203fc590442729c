package dev.sluice.acceptance.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.testkit.ManualClock;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Random fields for each type of step and catch. */
final class StepFields {
    static final String PROBLEM = "problem";

    /** The error that only a {@code raise} step has. */
    static final String WARNING = "warning";

    /** The variables that are some step's or catch's {@code result}. None is set in any other way. */
    static final Set<String> RESULTS = Set.of("attempts", "heard", "counts", "outcome", PROBLEM, DecisionCheck.RESULT);

    private StepFields() {}

    static void task(ObjectNode step, Dice dice) {
        String handler = dice.pick(ScriptedHandler.NAMES);
        step.put("handler", handler).put("inline", handler.equals(ScriptedHandler.INLINE));
        retry(step, dice);
        if (dice.chance(0.1)) {
            step.put("timeLimit", "1m");
        }
        if (dice.chance(0.2)) {
            step.put("input", "= n").put("result", "attempts");
        }
    }

    static void external(ObjectNode step, Dice dice) {
        if (dice.chance(0.5)) {
            step.put("topic", FlowGenerator.TOPIC);
            retry(step, dice);
            return;
        }
        if (dice.chance(0.3)) {
            step.put("assignee", "clerk");
        }
        switch (dice.between(1, 8)) {
            case 1 -> step.putArray("candidates").add("audit");
            case 2 -> step.putArray("candidates").add("sales").add("audit");
            case 3 -> step.put("candidates", "= [\"audit\", \"sales\"]");
            case 4 ->
                step.putObject("form")
                        .putObject("properties")
                        .putObject(WorkCheck.COMPLETION)
                        .put("type", "string");
            default -> {}
        }
        if (dice.chance(0.3)) {
            step.put("due", dice.between(1, 60) + "s");
        }
    }

    /** Its URL names no host, so the attempt ends in an incident and nothing leaves the process. */
    static void http(ObjectNode step) {
        step.put("method", "GET").put("url", "= \"nowhere\"");
    }

    static void set(ObjectNode step, Dice dice) {
        step.putObject("set").put(FlowGenerator.COUNT, "= if n = null then 1 else n + 1");
        if (dice.chance(0.2)) {
            step.putArray("unset").add("note");
        }
    }

    /** The variable {@code patience} is often missing, and then the expression fails. */
    static void time(ObjectNode timer, Dice dice) {
        if (dice.chance(0.1)) {
            timer.put("at", ManualClock.START.plusSeconds(dice.between(0, 200)).toString());
        } else {
            timer.put(
                    "after",
                    dice.chance(0.06) ? "= patience" : duration(dice.between(1, dice.oneOf(5, 20, 120)), dice));
        }
    }

    static void repeat(ObjectNode timer, Dice dice) {
        time(timer, dice);
        if (dice.chance(0.7)) {
            timer.put("every", duration(dice.between(5, 30), dice));
            if (dice.chance(0.7)) {
                timer.put("times", dice.between(1, 3));
            }
        }
    }

    private static String duration(int seconds, Dice dice) {
        return seconds + (dice.chance(0.2) ? " working seconds" : "s");
    }

    /** A simulation lasts some minutes from a Monday's midnight, so the calendar opens and closes by the minute. */
    static void calendar(ObjectNode calendar, Dice dice) {
        calendar.put(
                "hours",
                dice.oneOf(
                        "00:00-00:01, 00:02-24:00",
                        "00:01-00:02, 00:03-12:00",
                        "23:00-00:01, 00:02-09:00",
                        "00:00-24:00"));
        ArrayNode days = calendar.putArray("days").add("mon").add("wed");
        if (dice.chance(0.5)) {
            days.add("sun");
        }
        if (dice.chance(0.15)) {
            calendar.putArray("holidays").add(dice.oneOf("2027-01-03", "2027-01-04"));
        }
    }

    /** They have ticks in common, which a change from one to another must not run twice. */
    static void schedule(ObjectNode trigger, Dice dice) {
        String kind = dice.oneOf("cron", "at", "every", "at every", "at every");
        if (kind.equals("cron")) {
            trigger.put("cron", "*/2 * * * *");
        }
        if (kind.contains("at")) {
            trigger.put(
                    "at",
                    ManualClock.START.plusSeconds(dice.oneOf(20, 20, 40, 120)).toString());
        }
        if (kind.contains("every")) {
            trigger.put("every", duration(dice.oneOf(40, 60, 100), dice));
        }
    }

    static void decide(ObjectNode step, Dice dice) {
        step.put("hit", dice.oneOf("first", "unique", "any", "priority", "collect", "sum"))
                .put("result", DecisionCheck.RESULT);
        step.putObject("inputs").put("count", "= n").put("hurry", "= urgent");
        for (int left = dice.between(1, 4); left > 0; left--) {
            ObjectNode rule = step.withArrayProperty("rules").addObject();
            rule.putObject("when")
                    .put("count", dice.pick(List.copyOf(DecisionCheck.ON_COUNT.keySet())))
                    .put("hurry", dice.oneOf("-", "-", "true", "false"));
            rule.putObject("then").put("points", dice.between(1, 3));
        }
        if (step.path("hit").asText().equals("priority")) {
            step.putArray("priorities")
                    .addObject()
                    .put("output", "points")
                    .putArray("values")
                    .add(3)
                    .add(2)
                    .add(1);
        }
    }

    static void event(ObjectNode wait, Dice dice) {
        wait.put("event", dice.oneOf(FlowGenerator.ORDER, FlowGenerator.REPLY));
        wait.put("since", dice.oneOf("instance", "instance", "step", "any"));
        if (dice.chance(0.5)) {
            wait.put("key", dice.pick(FlowGenerator.KEYS));
        }
        if (dice.chance(0.3)) {
            wait.put("result", "heard");
        }
    }

    static void receive(ObjectNode step, Dice dice) {
        event(step, dice);
        if (dice.chance(0.2)) {
            step.put("match", dice.oneOf("all", "any"))
                    .putArray("key")
                    .add("k1")
                    .add("k2");
        }
    }

    static void emit(ObjectNode step, Dice dice, List<String> laterFlows) {
        boolean opens = !laterFlows.isEmpty() && dice.chance(0.3);
        step.put("event", opens ? FlowGenerator.opening(dice.pick(laterFlows)) : FlowGenerator.REPLY);
        step.putObject("data").put("urgent", dice.chance(0.5));
        if (dice.chance(0.35)) {
            step.put("broadcast", true);
        }
        if (dice.chance(0.7)) {
            step.put("key", dice.pick(FlowGenerator.KEYS));
        }
    }

    static void call(ObjectNode step, Dice dice, List<String> laterFlows, boolean isRich) {
        step.put("flow", dice.pick(laterFlows));
        if (dice.chance(0.4)) {
            ArrayNode items = step.put("parallelism", dice.between(1, 3)).putArray("forEach");
            IntStream.range(0, dice.between(0, 3)).forEach(items::add);
        } else if (dice.chance(0.3)) {
            step.putObject("input").put("urgent", "= urgent");
        }
        if (dice.chance(0.3)) {
            step.put("businessKey", dice.pick(FlowGenerator.KEYS));
        }
        if (dice.chance(0.5)) {
            step.put("result", "counts").put("output", "= n");
        } else if (isRich && !step.has("forEach") && dice.chance(0.6)) {
            step.put("merge", true).putObject("output").put("merged", "= n");
        }
        if (isRich && dice.chance(0.5)) {
            step.put("propagate", true);
        }
        if (isRich && step.has("forEach") && dice.chance(0.4)) {
            step.put("onError", "collect");
        }
    }

    static String condition(Dice dice) {
        return dice.oneOf("= n = 1", "= n = 1", "= n = 2", "= urgent = true", "= urgent = false");
    }

    static void with(ObjectNode scope, Dice dice, double probability) {
        if (dice.chance(probability)) {
            ObjectNode with = scope.putObject("with");
            switch (dice.between(1, 4)) {
                case 1 -> with.put(FlowGenerator.COUNT, 0);
                case 2 -> with.put(FlowGenerator.COUNT, "= n");
                case 3 -> with.put("urgent", dice.chance(0.5));
                default -> with.put(WorkCheck.NOTE, 0).put(FlowGenerator.COUNT, "= n");
            }
        }
    }

    static void scope(ObjectNode scope, Dice dice) {
        with(scope, dice, 0.4);
        if (dice.chance(0.5)) {
            scope.put("result", "outcome");
        }
        if (dice.chance(0.3)) {
            scope.put("output", dice.oneOf("= n", "= item"));
        }
        if (dice.chance(0.45)) {
            int items = dice.oneOf(0, 1, 2, 2, 2, 2, 3, 3, 5);
            IntStream.range(0, items)
                    .forEach(scope.put("parallelism", items > 3 ? items : dice.between(1, 3))
                            .putArray("forEach")::add);
            if (dice.chance(0.3)) {
                scope.put("until", dice.oneOf("= item = 0", "= item = 1", "= n = 2"));
            }
            if (dice.chance(0.4)) {
                scope.put("onError", "collect");
            }
        }
    }

    /** Without dice for {@code conditions}, all of them run. */
    static void branches(ObjectNode fork, List<String> firsts, Dice conditions, String otherwise) {
        ArrayNode branches = fork.putArray("branches");
        for (String first : firsts) {
            if (conditions == null || (!branches.isEmpty() && conditions.chance(0.3))) {
                branches.add(first);
            } else {
                branches.addObject().put("when", condition(conditions)).put("next", first);
            }
        }
        if (branches.valueStream().allMatch(JsonNode::isObject) && conditions.chance(0.85)) {
            fork.put("default", otherwise);
        }
    }

    private static void retry(ObjectNode step, Dice dice) {
        step.putObject("retry").put("attempts", dice.between(1, 3)).put("delay", dice.between(1, 5) + "s");
    }
}
