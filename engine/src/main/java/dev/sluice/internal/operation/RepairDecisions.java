package dev.sluice.internal.operation;

import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.decision.StartRequest;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.instance.Detours;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.rollout.UpToDate;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.Within;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Moving, skipping and restarting. Variables are JSON text. */
public final class RepairDecisions {
    private RepairDecisions() {}

    /** Makes the repair on a live instance, which then walks on. */
    public static Decision<Boolean> onLive(Facts facts, String id, Consumer<InstanceEdit> repair) {
        return UpToDate.change(facts, InstanceDecisions.requireLive(InstanceDecisions.require(facts, id)), edit -> {
            repair.accept(edit);
            return edit.commit(true);
        });
    }

    /** {@code from} is a step or a wait's id, or null for the only wait. */
    public static void move(InstanceEdit edit, @Nullable String from, String to, Map<String, String> variables) {
        edit.facts().requireFormat(StoreFormat.V0_2, "Moving an instance");
        Detours.move(edit, visitAt(edit, from), to, variables);
    }

    public static void skip(InstanceEdit edit, @Nullable String step, Map<String, String> variables) {
        edit.facts().requireFormat(StoreFormat.V0_2, "Skipping a step");
        Detours.skip(edit, visitAt(edit, step), variables);
    }

    /** Gives the unit that creates the new instance. It also leaves the note by which the old one names it. */
    public static UnitOfWork restart(
            Facts facts, InstanceRow old, String newId, @Nullable String at, Map<String, String> variables) {
        StartRequest request = new StartRequest(
                old.flow(),
                newId,
                false,
                old.businessKey(),
                variables,
                null,
                new StartRequest.Origin(at, null, old.id()));
        InstanceEdit edit = StartDecisions.admit(facts, request, false);
        edit.unit().put(new Document(Names.restart(old), 1, null, newId));
        return StartDecisions.firstUnit(edit);
    }

    private static OpenVisit visitAt(InstanceEdit edit, @Nullable String place) {
        List<OpenVisit> all = edit.visits().inOrder().stream()
                .filter(open -> !open.visit.isLate())
                .toList();
        Set<@Nullable String> holders = new HashSet<>();
        all.forEach(open ->
                holders.addAll(Arrays.asList(open.visit.route.joinId(), Within.idOf(open.visit.route.within()))));
        List<OpenVisit> atSteps = all.stream()
                .filter(open ->
                        open.standsAtItsStep() && edit.definition().steps().containsKey(open.visit.step))
                .toList();
        List<OpenVisit> innermost =
                atSteps.stream().filter(open -> !holders.contains(open.id)).toList();
        List<OpenVisit> found = place == null
                ? innermost
                : atSteps.stream()
                        .filter(open ->
                                open.id.equals(place) || (open.visit.step.equals(place) && !isArriving(edit, open)))
                        .toList();
        if (found.size() == 1) {
            return found.getFirst();
        }
        String steps = innermost.stream()
                .map(open -> open.visit.step)
                .distinct()
                .sorted()
                .limit(10)
                .collect(Collectors.joining(", "));
        if (found.isEmpty()) {
            throw Rejections.stale(
                    "The instance is not waiting at " + (place == null ? "any one step" : Rejections.quote(place))
                            + (steps.isEmpty() ? "" : ", but at " + steps));
        }
        throw Rejections.badRequest("The instance has several waits at " + Objects.requireNonNullElse(place, steps)
                + "; name one by " + (place == null ? "its step or " : "") + "its id");
    }

    /** A join's step stands for the join itself, and not for a branch that is about to come to it. */
    private static boolean isArriving(InstanceEdit edit, OpenVisit open) {
        return open.kind == TaskKind.ENTRY && edit.stepOf(open).action() instanceof Action.Join;
    }
}
