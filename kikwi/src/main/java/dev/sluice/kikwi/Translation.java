package dev.sluice.kikwi;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.Limits;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.foreign.ForeignNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows a process from its start, and writes a step for each node that it comes to. */
final class Translation {
    private static final int MAX_STEPS = Limits.defaults().get(Limits.Name.FLOW_STEPS);

    private final KikwiProcess process;
    private final Notes notes;
    private final Draft draft;
    private final Map<Visit, String> entries = new HashMap<>();
    private final Set<String> used = new HashSet<>();
    private final Set<String> committedBefore = new HashSet<>();
    /** The steps that the last one leads to and that have yet to be written, in order. */
    private final List<Runnable> found = new ArrayList<>();

    private @Nullable String implicitEnd;

    private record Visit(String node, @Nullable Branch branch) {}

    Translation(KikwiProcess process, Notes notes) {
        this.process = process;
        this.notes = notes;
        this.draft = new Draft(process.root());
    }

    Draft run() {
        process.start().ifPresent(start -> draft.startAt(enter(start, null, false)));
        // Depth first, so that the file reads in the order in which it runs.
        Deque<Runnable> open = new ArrayDeque<>();
        while (!found.isEmpty() || !open.isEmpty()) {
            found.reversed().forEach(open::push);
            found.clear();
            open.pop().run();
            if (draft.size() > MAX_STEPS) {
                process.root().at("flowNodes").refuse("The flow would have more than " + MAX_STEPS + " steps");
                return draft;
            }
        }
        committedBefore.stream().map(draft::step).filter(Objects::nonNull).forEach(step -> step.remove("inline"));
        process.nodes().stream()
                .filter(node -> !used.contains(node.id()))
                .forEach(node -> notes.add(node, "No path leads here, so it is left out."));
        String key = Read.text(process.root().at("key"));
        if (!ForeignNames.id(key).equals(key)) {
            notes.add("The key " + Wording.quote(key) + " has become " + ForeignNames.id(key)
                    + ", since a key has only letters, digits, - and _.");
        }
        return draft;
    }

    void markUsed(Node node) {
        used.add(node.id());
    }

    /** The step that follows a node. */
    String next(Node node, @Nullable Branch branch) {
        List<Place> flows = node.outgoing();
        if (flows.isEmpty()) {
            notes.add(
                    node,
                    branch == null
                            ? "It has no outgoing flow, so its path ends after it."
                            : "It has no outgoing flow, which in Kikwiflow completes the whole instance. Here it ends"
                                    + " only its branch.");
            return end(node, branch);
        }
        if (flows.size() > 1) {
            notes.add(node, "Kikwiflow follows only the first of its outgoing flows. The others are left out.");
        }
        return target(node, flows.getFirst(), branch);
    }

    /** The step that one of a node's outgoing flows leads to. */
    String target(Node from, Place flow, @Nullable Branch branch) {
        boolean commits = from.flag("commitAfter") || from.kind() == Kind.PARALLEL_GATEWAY;
        String id = process.follow(flow.at("targetNodeId"))
                .map(node -> enter(node, branch, commits))
                .orElse("");
        if (from.kind() == Kind.BOUNDARY_INTERRUPTIVE_TIMER || from.kind() == Kind.BOUNDARY_INTERRUPTIVE_CATCH_EVENT) {
            committedBefore.add(id);
        }
        return id;
    }

    /** Writes a fork with a branch for each outgoing flow of the node, and its join. */
    void fork(Node split, String id, @Nullable Branch outer) {
        ObjectNode step = draft.add(id, "fork", split);
        if (Branch.isWithin(outer, split)) {
            split.place()
                    .refuse("A branch of " + Wording.quote(split.id())
                            + " comes back to it before its join, which Sluice does not allow");
            return;
        }
        Optional<Node> join = process.joinOf(split);
        String joinId = draft.newId(join.map(node -> ForeignNames.id(node.id())).orElse(id + "-join"));
        Branch branch = new Branch(split.id(), joinId, outer);
        ArrayNode branches = step.putArray("branches");
        split.outgoing().forEach(flow -> branches.add(target(split, flow, branch)));
        step.put("join", joinId);
        found.add(() -> join.ifPresentOrElse(
                node -> {
                    markUsed(node);
                    draft.add(joinId, "join", node).put("next", next(node, outer));
                },
                () -> {
                    notes.add(
                            split,
                            "Its flows run side by side with no join, so one is added, after which the path ends.");
                    draft.addBeside(joinId, "join", split).put("next", end(split, outer));
                }));
    }

    /** The step that runs all the outgoing flows of a node side by side. */
    String forkLater(Node node, @Nullable Branch branch) {
        return entries.computeIfAbsent(new Visit(node.id(), branch), visit -> {
            String id = draft.newId(ForeignNames.id(node.id()));
            found.add(() -> fork(node, id, branch));
            return id;
        });
    }

    private String enter(Node first, @Nullable Branch branch, boolean committed) {
        Node node = first;
        boolean commits = committed;
        Set<String> passed = new HashSet<>();
        while (isPassedThrough(node, branch) && !node.outgoing().isEmpty()) {
            markUsed(node);
            if (!passed.add(node.id())) {
                node.place()
                        .refuse("The node " + Wording.quote(node.id())
                                + " is in a loop in which nothing waits or does work");
                return "";
            }
            commits |= node.flag("commitAfter");
            Optional<Node> next = process.follow(node.outgoing().getFirst().at("targetNodeId"));
            if (next.isEmpty()) {
                return "";
            }
            node = next.get();
        }
        markUsed(node);
        if ((node.kind() == Kind.EXCLUSIVE_GATEWAY || node.kind() == Kind.DEFAULT_END_EVENT)
                && (commits || node.flag("commitBefore"))) {
            notes.add(
                    node, "Kikwiflow loses a path that is committed just before an end or a gateway. Here it goes on.");
        }
        String id = entry(node, branch);
        if (commits) {
            committedBefore.add(id);
        }
        return id;
    }

    private boolean isPassedThrough(Node node, @Nullable Branch branch) {
        if (node.kind() == Kind.JOIN_GATEWAY && branch == null) {
            notes.add(node, "A path comes to this join from outside any split, and passes straight through.");
            return true;
        }
        return node.kind() == Kind.DEFAULT_START_EVENT || node.kind().isBoundary();
    }

    private String entry(Node node, @Nullable Branch branch) {
        if (branch != null && node.kind() == Kind.DEFAULT_END_EVENT) {
            notes.add(
                    node,
                    "In a parallel branch this end only counts as arriving at the join, so the branch leads there.");
            return branch.join();
        }
        if (node.kind() == Kind.JOIN_GATEWAY || isPassedThrough(node, branch)) {
            return end(node, branch);
        }
        if (node.outgoing().isEmpty()
                && (node.kind() == Kind.PARALLEL_GATEWAY || node.kind() == Kind.EXCLUSIVE_GATEWAY)) {
            return next(node, branch);
        }
        if (node.kind() == Kind.PARALLEL_GATEWAY) {
            return forkLater(node, branch);
        }
        return entries.computeIfAbsent(new Visit(node.id(), branch), visit -> {
            StepWriter writer = new StepWriter(this, draft, notes, node, process.boundariesOf(node), branch);
            found.add(writer::write);
            return writer.entry();
        });
    }

    /** Where a path goes that has nothing left to do. */
    private String end(Node last, @Nullable Branch branch) {
        if (branch != null) {
            return branch.join();
        }
        if (implicitEnd == null) {
            String id = draft.newId("end");
            found.add(() -> draft.addBeside(id, "end", last));
            implicitEnd = id;
        }
        return implicitEnd;
    }
}
