package dev.sluice.internal.instance;

import dev.sluice.internal.decision.Renames;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.state.Deed;
import dev.sluice.internal.state.Within;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which deeds one visit of an {@code undo} step takes back. */
final class UndoReach {
    /** A frame that the step is in, or whose visit it is the undo of. */
    private record Around(Within level, Step step) {}

    private final InstanceEdit edit;
    private final FlowDefinition flow;
    private final @Nullable Within within;

    /** Null for the whole flow. */
    private final @Nullable String target;

    private final List<Around> around = new ArrayList<>();

    /** The innermost of those that has the target in it. Other items' and earlier rounds' deeds lie outside it. */
    private final @Nullable Within region;

    UndoReach(InstanceEdit edit, OpenVisit undo, @Nullable String of) {
        this.edit = edit;
        this.flow = edit.definition();
        this.within = undo.visit.route.within();
        this.target = of != null ? of : edit.stepOf(undo).scope();
        addLevels(within, edit.version());
        this.region = around.stream()
                .filter(each -> target != null
                        && each.level.since() != Within.MIGRATED
                        && flow.isOrIsInside(flow.step(target), each.step.id()))
                .map(Around::level)
                .findFirst()
                .orElse(null);
    }

    /** The deed's step in the instance's version. */
    static Optional<Step> stepOf(InstanceEdit edit, String stepId, int version) {
        return Renames.successor(
                edit.facts(), edit.facts().definition(edit.flow().key(), version), stepId, edit.version());
    }

    /** Whether neither the deed nor any earlier one can be covered. */
    boolean endsBefore(Deed deed) {
        return region != null && deed.number() < region.since();
    }

    boolean covers(Deed deed) {
        Within place = deed.isScope() ? Objects.requireNonNull(deed.within()).outer() : deed.within();
        // What an undo did on its way is not itself undone once it has ended.
        boolean isOfAnotherUndoing = Within.levels(place).stream()
                .anyMatch(level -> level.isUndoing() && !Within.includes(within, level.id()));
        return !isOfAnotherUndoing
                && (region == null || Within.includes(place, region.id()))
                && stepOf(edit, deed.step(), deed.version())
                        .filter(step -> step.undo() != null && isInTarget(step) && !isLeftToItsScope(step, place))
                        .isPresent();
    }

    private boolean isInTarget(Step step) {
        return target == null || flow.isOrIsInside(step, target);
    }

    /** A scope's own undo replaces those inside it, except for a step that is in that very visit of it or undoes it. */
    private boolean isLeftToItsScope(Step step, @Nullable Within place) {
        return flow.scopesAround(step)
                .filter(scope -> scope.undo() != null && isInTarget(scope))
                .anyMatch(scope -> around.stream()
                        .noneMatch(each -> each.step.id().equals(scope.id()) && isFrameOf(each.level, place)));
    }

    /** One that a migration opened has taken on the deeds from before it. */
    private static boolean isFrameOf(Within level, @Nullable Within place) {
        return level.since() == Within.MIGRATED || Within.includes(place, level.id());
    }

    private void addLevels(@Nullable Within innermost, int version) {
        for (Within level : Within.levels(innermost)) {
            if (level.isUndoing()) {
                Deed deed = Objects.requireNonNull(Frames.frameOf(edit.visits().get(level.id()).visit).undoes);
                addLevels(deed.within(), deed.version());
                return;
            }
            if (level.since() != Within.HOLDER) {
                stepOf(edit, level.step(), version).ifPresent(step -> around.add(new Around(level, step)));
            }
        }
    }
}
