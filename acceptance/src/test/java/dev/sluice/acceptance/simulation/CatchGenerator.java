package dev.sluice.acceptance.simulation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Set;
import java.util.function.Supplier;

/** Adds random catches to one step, or to the flow, with the steps that only they lead to. */
record CatchGenerator(FlowDraft draft, BlockGenerator blocks, String place, ObjectNode owner, Supplier<String> next) {
    private static final Set<String> ATTEMPTED = Set.of("task", "http", "external");
    private static final Set<String> WAITING =
            Set.of("task", "http", "external", "timer", "receive", "call", "scope", "undo", "wait");

    void addAll() {
        String type = owner.path("type").asText("scope");
        if (!WAITING.contains(type)) {
            return;
        }
        Dice dice = draft.dice(place, "catches");
        double often = type.equals("undo") ? 0.5 : 1;
        double ifInterruptible = draft.isRich || !(type.equals("task") || type.equals("http")) ? often : 0;
        if (dice.chance(0.4 * ifInterruptible) || type.equals("wait")) {
            StepFields.time(add("late", true), draft.dice(place + "late", "time"));
        }
        if (dice.chance(0.2 * often)) {
            StepFields.repeat(add("nudge", false), draft.dice(place + "nudge", "time"));
        }
        if (dice.chance(0.25 * ifInterruptible)) {
            StepFields.event(add("told", dice.chance(0.6)), dice);
        }
        if (draft.isRich && dice.chance(0.12)) {
            // With a text for a condition, an incident opens. Loops and undo steps would stand still unseen.
            boolean fails = dice.chance(0.1) && !owner.has("forEach") && !type.equals("undo");
            add("when", dice.chance(0.5)).put("when", fails ? "= patience" : StepFields.condition(dice));
        }
        boolean holdsSteps = type.equals("scope") || type.equals("call");
        if ((holdsSteps || ATTEMPTED.contains(type)) && dice.chance(0.4)) {
            add("failed", true).put("error", dice.oneOf("declined", "cancelled", "*", "*"));
        }
        if ((type.equals("scope") || ATTEMPTED.contains(type)) && dice.chance(0.3)) {
            add("spent", true).put("failed", true).put("result", StepFields.PROBLEM);
        }
        if (holdsSteps && draft.isRich && dice.chance(0.4)) {
            add("warned", dice.chance(0.3)).put("error", StepFields.WARNING);
        }
        if (owner.has("start") && owner.has("type") && dice.chance(0.2)) {
            // It never leads inside, or two could hand each other their errors for ever.
            owner.withObjectProperty("catch")
                    .putObject("odd")
                    .put("error", "odd")
                    .put("result", StepFields.PROBLEM)
                    .put("next", next.get());
        }
    }

    private ObjectNode add(String id, boolean interrupt) {
        String own = place + "k" + id;
        Dice dice = draft.dice(own, "way");
        boolean isFlow = !owner.has("type");
        boolean undoes = interrupt && draft.isRich && dice.chance(owner.has("undo") || owner.has("steps") ? 0.6 : 0.1);
        String first;
        if (isFlow || (owner.has("steps") && dice.chance(0.45))) {
            Supplier<String> handling =
                    () -> undoes ? blocks.undo(own, null, draft.end(own + "z", 0.2)) : blocks.sidePath(own);
            first = isFlow ? handling.get() : draft.inside(owner, handling);
        } else if (!interrupt) {
            first = blocks.sidePath(own);
        } else {
            String onward =
                    id.equals("late") && dice.chance(0.2) && owner.has("next") ? draft.end(own + "z", 0.2) : next.get();
            first = undoes ? blocks.undo(own, draft.name(place), onward) : onward;
        }
        ObjectNode caught = owner.withObjectProperty("catch").putObject(id).put("next", first);
        return interrupt ? caught : caught.put("interrupt", false);
    }
}
