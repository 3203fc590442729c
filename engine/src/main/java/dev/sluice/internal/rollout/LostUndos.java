package dev.sluice.internal.rollout;

import dev.sluice.internal.decision.Renames;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.state.Deed;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds what an instance has done that a new version would no longer undo. */
final class LostUndos {
    /** Passes the first deed of a step that has not been looked at, so a long record is read in little memory. */
    private record Unseen(Set<String> seen) implements Read.Sift.Sieve {
        static String nameOf(Deed deed) {
            return deed.version() + "/" + deed.step();
        }

        @Override
        public Optional<Document> pass(Document document) {
            return Optional.of(document).filter(found -> !seen.contains(nameOf(Deed.of(found))));
        }
    }

    private final InstanceEdit edit;
    private final FlowDefinition from;
    private final int toVersion;

    LostUndos(InstanceEdit edit, int toVersion) {
        this.edit = edit;
        this.from = edit.definition();
        this.toVersion = toVersion;
    }

    void check(List<OpenVisit> visits) throws Blocked {
        if (!from.implied().hasUndo()
                || from.steps().values().stream().noneMatch(step -> step.undo() != null && isLost(step))) {
            return;
        }
        for (OpenVisit open : visits) {
            if (open.visit.frame != null && open.visit.frame.undoes != null) {
                check(open.visit.frame.undoes);
            }
        }
        DocumentKey list = Deed.list(edit.id());
        Set<String> seen = new HashSet<>();
        for (String after = list.id(); ; ) {
            List<Document> next = edit.facts().get(new Read.Sift(list, after, 1, new Unseen(Set.copyOf(seen))));
            if (next.isEmpty()) {
                return;
            }
            Deed deed = Deed.of(next.getFirst());
            check(deed);
            seen.add(Unseen.nameOf(deed));
            after = next.getFirst().id();
        }
    }

    private void check(Deed deed) throws Blocked {
        Optional<Step> lost = Renames.successor(
                        edit.facts(), edit.facts().definition(from.key(), deed.version()), deed.step(), edit.version())
                .filter(this::isLost);
        if (lost.isPresent()) {
            throw new Blocked("Step " + lost.get().id() + " may have to be undone, and version " + toVersion
                    + " has removed it or its undo, or leaves that to another scope");
        }
    }

    /** A scope that gains an undo has no deed for its earlier visits, yet would replace those inside it. */
    private boolean isLost(Step step) {
        FlowDefinition to = edit.facts().definition(from.key(), toVersion);
        Set<String> replacing = from.scopesAround(step)
                .filter(scope -> scope.undo() != null)
                .flatMap(scope -> successorOf(scope).stream())
                .map(Step::id)
                .collect(Collectors.toSet());
        return successorOf(step)
                .filter(after -> after.undo() != null
                        && to.scopesAround(after)
                                .allMatch(scope -> (scope.undo() != null) == replacing.contains(scope.id())))
                .isEmpty();
    }

    private Optional<Step> successorOf(Step step) {
        return Renames.successor(edit.facts(), from, step.id(), toVersion);
    }
}
