package dev.sluice.acceptance.simulation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The version that a {@link FlowGenerator} is making. Every choice is drawn from the seed, the place in the flow and the
 * number of times that this choice has been edited; a new version edits a few, and so is like the last in all else.
 */
final class FlowDraft {
    /** Whether it may have scopes, undo and what came with them. The others take paths that those would crowd out. */
    final boolean isRich;

    private final long seed;
    private final Map<String, Integer> edits = new HashMap<>();
    private final List<String> choices = new ArrayList<>();
    private final List<String> features = new ArrayList<>();
    private ObjectNode steps;

    /** Whether what is added lies in a branch, from which only that branch may lead to its join. */
    boolean isInBranch;

    FlowDraft(long seed) {
        this.seed = seed;
        this.isRich = new Dice(seed + 1).chance(0.65);
    }

    void beginVersion(ObjectNode flow, Dice dice) {
        for (int left = choices.isEmpty() ? 0 : dice.between(1, 5); left > 0; left--) {
            List<String> favoured = switch (dice.between(1, 7)) {
                case 1, 2 -> endingIn("/time", choices);
                case 3 -> endingIn("?", choices);
                case 4 -> endingIn(dice.oneOf("?", "/wrap?"), features);
                default -> choices;
            };
            edits.merge(dice.pick(favoured.isEmpty() ? choices : favoured), 1, Integer::sum);
        }
        choices.clear();
        features.clear();
        steps = flow.putObject("steps");
    }

    Dice dice(String place, String aspect) {
        String choice = place + "/" + aspect;
        choices.add(choice);
        return diceOf(choice, edits.getOrDefault(choice, 0));
    }

    /** A feature of a rich flow. Each edit adds or drops it. */
    boolean has(String place, String feature, double probability) {
        String choice = place + "/" + feature + "?";
        if (isRich) {
            choices.add(choice);
        }
        boolean has = isRich && diceOf(choice, 0).chance(probability) == (edits.getOrDefault(choice, 0) % 2 == 0);
        if (has) {
            features.add(choice);
        }
        return has;
    }

    /** The steps that {@code add} makes go into the scope. */
    String inside(ObjectNode scope, Supplier<String> add) {
        ObjectNode outer = steps;
        boolean wasInBranch = isInBranch;
        steps = scope.withObjectProperty("steps");
        isInBranch = false;
        String first = add.get();
        steps = outer;
        isInBranch = wasInBranch;
        return first;
    }

    ObjectNode step(String place, String type) {
        choices.add(place + "/name");
        ObjectNode step = steps.putObject(name(place)).put("type", type);
        for (int earlier = 0; earlier < renamings(place); earlier++) {
            step.withArrayProperty("formerly").add(name(place, earlier));
        }
        return step;
    }

    String end(String place, double abrupt) {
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

    String name(String place) {
        return name(place, renamings(place));
    }

    private static List<String> endingIn(String aspect, List<String> all) {
        return all.stream().filter(choice -> choice.endsWith(aspect)).toList();
    }

    private Dice diceOf(String choice, int edit) {
        return new Dice(new Dice(seed + choice.hashCode()).nextSeed() + edit);
    }

    private int renamings(String place) {
        return edits.getOrDefault(place + "/name", 0);
    }

    private static String name(String place, int renamings) {
        return renamings == 0 ? place : place + "_" + renamings;
    }
}
