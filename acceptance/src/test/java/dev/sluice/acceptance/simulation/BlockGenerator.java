package dev.sluice.acceptance.simulation;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Makes the steps of one version. Each method that gives an id adds steps that lead to {@code next}, and gives the first. */
final class BlockGenerator {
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

    private static final List<String> RICH_KINDS = List.of(
            "scope", "scope", "scope", "scope", "scope", "spread", "spread", "undo", "saga", "saga", "saga", "abort",
            "abort", "raise", "raise", "wait");
    private static final List<String> UNDO_KINDS =
            List.of("task", "task", "task", "task", "set", "set", "external", "timer", "scope", "scope", "call");

    /** More than an undo step reads at once. */
    private static final int MANY_ITEMS = 70;

    private final FlowDraft draft;
    private final List<String> laterFlows;
    private final List<String> undoable = new ArrayList<>();
    private final List<Runnable> lastTouches = new ArrayList<>();

    BlockGenerator(FlowDraft draft, List<String> laterFlows) {
        this.draft = draft;
        this.laterFlows = laterFlows;
    }

    /** Does what needs all the steps to be there. */
    void finish() {
        lastTouches.forEach(Runnable::run);
    }

    String sequence(String place, int depth, String next) {
        String first = next;
        for (int i = draft.dice(place, "length").between(depth == 0 ? 2 : 1, depth == 0 ? 3 : 2); i > 0; i--) {
            Dice dice = draft.dice(place + i, "kind");
            String kind = dice.pick(dice.chance(0.35 - 0.16 * depth) ? NESTING_KINDS : PLAIN_KINDS);
            if (draft.isRich && dice.chance(0.4 - 0.16 * depth)) {
                kind = dice.chance(0.004) ? "wide" : dice.pick(RICH_KINDS);
            }
            first = perhapsWrapped(place + i, dice.chance(0.015) ? "http" : kind, depth, first);
        }
        return first;
    }

    /** Later versions put this scope around the block, and take it away. */
    private String perhapsWrapped(String place, String kind, int depth, String next) {
        if (!draft.has(place, "wrap", 0.12) && !(kind.equals("spread") && draft.isInBranch)) {
            return block(place, kind, depth, next);
        }
        String own = place + "o";
        ObjectNode scope = draft.step(own, "scope");
        scope.put("start", draft.inside(scope, () -> block(place, kind, depth, draft.end(own + "e", 0))));
        StepFields.with(scope, draft.dice(own, "fields"), 0.15);
        return link(own, scope, 0.15, next);
    }

    private String block(String place, String kind, int depth, String next) {
        return switch (kind) {
            case "fork" -> fork(place, depth + 1, next);
            case "spread" -> spread(place, depth + 1, next);
            case "choice" -> choice(place, depth + 1, next);
            case "loop" -> loop(place, depth + 1, next);
            case "scope" -> link(place, scope(place, depth + 1), 0.25, next);
            case "saga" -> saga(place, next);
            case "abort" -> abort(place, next);
            case "wide" -> wide(place, next);
            case "undo" -> undo(place, null, next);
            case "wait" -> {
                new CatchGenerator(draft, this, place, draft.step(place, kind), () -> next).addAll();
                yield draft.name(place);
            }
            case "raise" -> {
                plain(place, kind).put("next", next);
                yield draft.name(place);
            }
            default ->
                link(place, plain(place, kind), kind.equals("task") || kind.equals("external") ? 0.65 : 0.35, next);
        };
    }

    /** Gives the step its way on, its catches and perhaps an undo. */
    private String link(String place, ObjectNode step, double undoChance, String next) {
        step.put("next", next);
        if (draft.has(place, "undo", undoChance)) {
            step.put("undo", undoOf(place, step));
        }
        if (step.has("undo") || step.has("steps")) {
            undoable.add(draft.name(place));
        }
        new CatchGenerator(draft, this, place, step, () -> next).addAll();
        return draft.name(place);
    }

    private ObjectNode scope(String place, int depth) {
        ObjectNode scope = draft.step(place, "scope");
        scope.put("start", draft.inside(scope, () -> sequence(place + "i", depth, draft.end(place + "e", 0.25))));
        StepFields.scope(scope, draft.dice(place, "fields"));
        return scope;
    }

    /** Tasks that end at about the same time, and are then taken back: perhaps by two steps at once, or while one still runs. */
    private String saga(String place, String next) {
        Dice dice = draft.dice(place, "fields");
        String back = draft.name(place + "r");
        draft.step(place + "rj", "join").put("next", next);
        String join = draft.name(place + "rj");
        boolean isScope = dice.chance(0.6);
        String of = isScope ? draft.name(place) : null;
        ArrayNode rivals = draft.step(place + "r", "fork")
                .put("join", join)
                .putArray("branches")
                .add(undo(place + "ra", of, join));
        if (dice.chance(0.6)) {
            rivals.add(
                    dice.chance(0.6)
                            ? quickTask(place + "rt", undo(place + "rb", of, join))
                            : undo(place + "rb", of, join));
        }
        if (!isScope) {
            return quickTasks(place, back);
        }
        ObjectNode scope = draft.step(place, "scope");
        if (dice.chance(0.4)) {
            IntStream.range(0, dice.oneOf(2, 6)).forEach(scope.putArray("forEach")::add);
            scope.put("start", draft.inside(scope, () -> quickTask(place + "i", draft.end(place + "e", 0))));
        } else {
            scope.put("start", draft.inside(scope, () -> quickTasks(place + "i", draft.end(place + "e", 0))));
        }
        return link(place, scope, 0.4, back);
    }

    /** One branch fails its scope while attempts of the others are out, and perhaps a broadcast. Then all is taken back. */
    private String abort(String place, String next) {
        ObjectNode scope = draft.step(place, "scope").put("next", next);
        scope.put("start", draft.inside(scope, () -> {
            draft.step(place + "j", "join").put("next", draft.end(place + "e", 0));
            draft.step(place + "x", "end").put("error", "declined");
            String join = draft.name(place + "j");
            ArrayNode branches =
                    draft.step(place + "f", "fork").put("join", join).putArray("branches");
            for (String branch : List.of("a", "b", "c")) {
                branches.add(bareTask(place + branch, ScriptedHandler.SLOW, join));
            }
            if (draft.has(place, "broadcast", 0.5)) {
                draft.step(place + "m", "emit")
                        .put("event", FlowGenerator.REPLY)
                        .put("broadcast", true)
                        .put("next", quickTask(place + "n", join));
                branches.add(draft.name(place + "m"));
            }
            branches.add(quickTask(place + "q", draft.name(place + "x")));
            return draft.name(place + "f");
        }));
        scope.putObject("catch")
                .putObject("failed")
                .put("error", "*")
                .put("next", undo(place + "k", draft.name(place), next));
        return draft.name(place);
    }

    /** Two last paths, which end at about the same time. */
    String twoEnds(String place, String end) {
        draft.step(place, "fork")
                .putArray("branches")
                .add(quickTask(place + "a", end))
                .add(quickTask(place + "b", end));
        return draft.name(place);
    }

    private String quickTasks(String place, String next) {
        draft.step(place + "j", "join").put("next", next);
        String join = draft.name(place + "j");
        draft.step(place, "fork")
                .put("join", join)
                .putArray("branches")
                .add(quickTask(place + "a", join))
                .add(quickTask(place + "b", join));
        return draft.name(place);
    }

    private String quickTask(String place, String next) {
        return bareTask(place, ScriptedHandler.NAMES.getFirst(), next);
    }

    /** It reads no variable and has no catch, so its commit has no guard but those that an undo needs. */
    private String bareTask(String place, String handler, String next) {
        ObjectNode task = draft.step(place, "task").put("handler", handler).put("next", next);
        if (draft.has(place, "undo", 0.85)) {
            task.put("undo", undoOf(place, task));
        }
        return draft.name(place);
    }

    private String wide(String place, String next) {
        ObjectNode scope = draft.step(place, "scope");
        IntStream.range(0, MANY_ITEMS).forEach(scope.putArray("forEach")::add);
        scope.put("start", draft.inside(scope, () -> {
            plain(place + "au", "set");
            plain(place + "a", "set").put("undo", draft.name(place + "au")).put("next", draft.end(place + "e", 0));
            return draft.name(place + "a");
        }));
        scope.put("next", undo(place + "k", draft.name(place), next));
        return draft.name(place);
    }

    /** The step that takes the other back. It has no way on, but its catches do. */
    private String undoOf(String place, ObjectNode step) {
        String own = place + "u";
        Dice dice = draft.dice(own, "kind");
        String kind = step.has("steps") && dice.chance(0.4) ? "scope" : dice.pick(UNDO_KINDS);
        ObjectNode undo = kind.equals("scope") ? draft.step(own, kind) : plain(own, kind);
        if (kind.equals("scope")) {
            undo.put("start", draft.inside(undo, () -> {
                String rest = draft.end(own + "e", 0.15);
                if (step.has("steps") && dice.chance(0.7)) {
                    return undo(own + "i", draft.name(place), rest);
                }
                return link(own + "i", plain(own + "i", "task"), 0.2, rest);
            }));
        }
        if (dice.chance(0.25)) {
            new CatchGenerator(draft, this, own, undo, () -> draft.end(own + "x", 0.2)).addAll();
        }
        return draft.name(own);
    }

    /** With no {@code of}, it takes back the scope that it is in or, now and then, any step. */
    String undo(String place, String of, String next) {
        Dice dice = draft.dice(place, "fields");
        ObjectNode undo = draft.step(place, "undo").put("next", next);
        if (dice.chance(0.3)) {
            undo.put("together", true);
        }
        if (of != null) {
            undo.put("of", of);
        } else if (dice.chance(0.25)) {
            lastTouches.add(() -> dice.pickIfAny(undoable).ifPresent(step -> undo.put("of", step)));
        }
        if (dice.chance(0.4)) {
            new CatchGenerator(draft, this, place, undo, () -> next).addAll();
        }
        return draft.name(place);
    }

    /** A fork without a join, whose paths meet at one or two joins that no fork names. */
    private String spread(String place, int depth, String next) {
        Dice dice = draft.dice(place, "fields");
        int width = dice.between(2, 3);
        String last = freeJoin(place + "j", next);
        String inner = width > 2 && dice.chance(0.6) ? freeJoin(place + "m", last) : last;
        List<String> firsts = new ArrayList<>();
        for (int branch = 1; branch <= width; branch++) {
            firsts.add(sequence(place + "b" + branch + "s", depth, branch == 1 ? last : inner));
        }
        StepFields.branches(
                draft.step(place, "fork"), firsts, dice.chance(0.4) ? draft.dice(place, "conditions") : null, last);
        return draft.name(place);
    }

    private String freeJoin(String place, String next) {
        Dice dice = draft.dice(place, "fields");
        ObjectNode join = draft.step(place, "join")
                .put("wait", dice.oneOf("all", "possible"))
                .put("next", next);
        if (dice.chance(0.4)) {
            join.put("count", dice.oneOf(1, 2, 2, 2));
        }
        return draft.name(place);
    }

    private String fork(String place, int depth, String next) {
        Dice dice = draft.dice(place, "fields");
        draft.step(place + "j", "join")
                .put("wait", dice.chance(0.3) ? "any" : "all")
                .put("next", next);
        String join = draft.name(place + "j");
        boolean wasInBranch = draft.isInBranch;
        draft.isInBranch = true;
        String shared = dice.chance(0.2) ? block(place + "t", dice.pick(PLAIN_KINDS), depth, join) : join;
        List<String> firsts = new ArrayList<>();
        for (int branch = draft.dice(place, "width").between(2, 3); branch > 0; branch--) {
            String own = place + "b" + branch;
            firsts.add(
                    sequence(own + "s", depth, branch > 1 && dice.chance(0.15) ? draft.end(own + "z", 0.2) : shared));
        }
        draft.isInBranch = wasInBranch;
        Dice conditions = draft.has(place, "conditions", 0.35) ? draft.dice(place, "conditions") : null;
        StepFields.branches(draft.step(place, "fork").put("join", join), firsts, conditions, join);
        return draft.name(place);
    }

    private String choice(String place, int depth, String next) {
        Dice dice = draft.dice(place, "fields");
        ObjectNode choice = draft.step(place, "choice");
        ArrayNode cases = choice.putArray("cases");
        cases.addObject().put("when", "= urgent = true").put("next", sequence(place + "c", depth, next));
        if (dice.chance(0.4)) {
            cases.addObject().put("when", "= n = 1").put("next", draft.end(place + "z", 0.5));
        }
        if (dice.chance(0.9)) {
            choice.put("default", next);
        }
        return draft.name(place);
    }

    private String loop(String place, int depth, String next) {
        plain(place + "n", "set").put("next", draft.name(place));
        plain(place + "w", "task").put("next", draft.name(place + "n"));
        String body = sequence(place + "l", depth, draft.name(place + "w"));
        draft.step(place, "choice")
                .put("default", next)
                .putArray("cases")
                .addObject()
                .put("when", "= n < 3")
                .put("next", body);
        return body;
    }

    private ObjectNode plain(String place, String kind) {
        String type = kind.equals("call") && laterFlows.isEmpty() ? "receive" : kind;
        Dice dice = draft.dice(place, "fields");
        ObjectNode step = draft.step(place, type);
        switch (type) {
            case "task" -> StepFields.task(step, dice);
            case "external" -> StepFields.external(step, dice);
            case "http" -> StepFields.http(step);
            case "set" -> StepFields.set(step, dice);
            case "decide" -> StepFields.decide(step, dice);
            case "timer" -> StepFields.time(step, draft.dice(place, "time"));
            case "receive" -> StepFields.receive(step, dice);
            case "emit" -> StepFields.emit(step, dice, laterFlows);
            case "call" -> StepFields.call(step, dice, laterFlows, draft.isRich);
            case "raise" -> step.put("error", dice.oneOf(StepFields.WARNING, StepFields.WARNING, "declined"));
            default -> throw new IllegalArgumentException(type);
        }
        ThrottleCheck.addField(step, draft.dice(place, "throttle"));
        return step;
    }

    /** It neither emits nor calls, or an event that it sent could start it again. */
    String sidePath(String place) {
        return aside(place, draft.end(place + "z", 0.1));
    }

    String aside(String place, String next) {
        plain(place, draft.dice(place, "kind").pick(SIDE_KINDS)).put("next", next);
        return draft.name(place);
    }
}
