package dev.sluice.internal.step.decide;

import dev.sluice.internal.expression.feel.syntax.UnaryTests;
import dev.sluice.internal.step.decide.Table.Cell;
import dev.sluice.internal.step.decide.Table.Rule;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rules that can never match, and those that overlap where only one may match. It goes by literals alone, and
 * says nothing where it cannot be sure.
 */
final class RuleCheck {
    /** In operations on words of bits. Whether boxes cover a box is a hard question, and a publish must not wait on it. */
    private static final long MOST_WORK = 30_000_000;

    /** Keeping a word costs this much more than reading one, which holds the memory to about ten megabytes. */
    private static final int COST_OF_KEEPING = 24;

    /** The inputs that a rule matches: one set of stretches for each column. Unless {@code isExact}, it may match fewer. */
    private record Box(Rule rule, List<BitSet> sides, boolean isExact) {}

    /** What is left of a box after the earlier rules before the one at {@code next}. */
    private record Rest(List<BitSet> sides, int next) {}

    private final Table table;
    private final Map<String, Column> columns = new LinkedHashMap<>();
    private final List<Box> earlier = new ArrayList<>();
    private long wordsPerBox;
    private long work;

    private RuleCheck(Table table) {
        this.table = table;
        Map<String, List<UnaryTests>> cells = new LinkedHashMap<>();
        for (Rule rule : table.rules()) {
            rule.when()
                    .forEach((input, cell) -> cells.computeIfAbsent(input, first -> new ArrayList<>())
                            .add(cell.tests()));
        }
        cells.forEach((input, tests) -> columns.put(input, new Column(tests)));
        columns.values().forEach(column -> wordsPerBox += 1 + column.all().length() / Long.SIZE);
    }

    /** {@code found} gets a rule and a message. */
    static void run(Table table, BiConsumer<Rule, String> found) {
        RuleCheck check = new RuleCheck(table);
        for (Rule rule : table.rules()) {
            String doubt = check.spend(COST_OF_KEEPING) ? check.doubt(check.boxOf(rule)) : null;
            if (doubt != null) {
                found.accept(rule, doubt);
            }
        }
    }

    private @Nullable String doubt(Box box) {
        if (box.sides.stream().anyMatch(BitSet::isEmpty)) {
            return "This rule can never match: no value passes one of its cells";
        }
        if (table.hit() == Hit.FIRST && isCovered(box)) {
            return "This rule can never match: earlier rules take every input that it would";
        }
        Box rival = table.hit() == Hit.UNIQUE && box.isExact ? firstOverlapping(box) : null;
        if (box.isExact) {
            earlier.add(box);
        }
        return rival == null
                ? null
                : "This rule and rule " + rival.rule.label()
                        + " can both match, which opens an incident under the hit policy unique";
    }

    private Box boxOf(Rule rule) {
        List<BitSet> sides = new ArrayList<>();
        boolean isExact = true;
        for (Map.Entry<String, Column> column : columns.entrySet()) {
            Cell cell = rule.when().get(column.getKey());
            BitSet side =
                    cell == null ? column.getValue().all() : column.getValue().matching(cell.tests());
            sides.add(side == null ? column.getValue().all() : side);
            isExact &= side != null;
        }
        return new Box(rule, sides, isExact);
    }

    private @Nullable Box firstOverlapping(Box box) {
        int found = nextOverlapping(box.sides, 0);
        return found < 0 ? null : earlier.get(found);
    }

    /** Negative if there is none, or no work is left to find it with. */
    private int nextOverlapping(List<BitSet> sides, int from) {
        for (int i = from; i < earlier.size() && spend(1); i++) {
            List<BitSet> others = earlier.get(i).sides;
            if (IntStream.range(0, sides.size())
                    .allMatch(side -> sides.get(side).intersects(others.get(side)))) {
                return i;
            }
        }
        return -1;
    }

    private boolean isCovered(Box box) {
        Deque<Rest> rests = new ArrayDeque<>(List.of(new Rest(box.sides, 0)));
        while (!rests.isEmpty()) {
            Rest rest = rests.pop();
            int cover = nextOverlapping(rest.sides, rest.next);
            if (cover < 0) {
                return false;
            }
            List<BitSet> inside = new ArrayList<>(rest.sides);
            for (int side = 0; side < inside.size(); side++) {
                BitSet outside = (BitSet) inside.get(side).clone();
                outside.andNot(earlier.get(cover).sides.get(side));
                if (!outside.isEmpty()) {
                    if (!spend(COST_OF_KEEPING)) {
                        return false;
                    }
                    BitSet within = (BitSet) inside.get(side).clone();
                    within.andNot(outside);
                    inside.set(side, outside);
                    rests.push(new Rest(List.copyOf(inside), cover + 1));
                    inside.set(side, within);
                }
            }
        }
        return true;
    }

    private boolean spend(int boxes) {
        work += boxes * Math.max(1, wordsPerBox);
        return work <= MOST_WORK;
    }
}
