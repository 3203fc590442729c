package dev.sluice.internal.instance;

import dev.sluice.Limits;
import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.state.Frame;
import dev.sluice.internal.state.Route;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.state.Within;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskStatus;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Opens {@link Frame}s, counts their paths, and tells their steps when the last has ended. */
public final class Frames {
    private Frames() {}

    /** Gives the flow's own catches their visit. If they cannot be armed, it gets an incident. */
    public static void openForFlow(InstanceEdit edit) {
        OpenVisit open = edit.visits().add(TaskKind.SCOPE, forFlow(edit), TaskStatus.WAITING);
        edit.walk().watch(open);
        edit.incidents().unlessItFails(open, () -> {
            edit.walk().arm(open.visit);
            edit.inbox().takeKept(open);
        });
    }

    public static Visit forFlow(InstanceEdit edit) {
        // One version may take the flow's catches away and another bring them back, and no path may repeat an earlier
        // one.
        Visit visit = new Visit(Step.FLOW, edit.before().startedAt(), Route.START.onTo(Step.FLOW + edit.version()));
        visit.frame = new Frame();
        return visit;
    }

    /** Makes a new visit the frame of its scope or of its {@code item}, with its variables, timers and subscriptions. It changes nothing else. */
    static Visit prepare(InstanceEdit edit, Visit visit, @Nullable Integer item, Map<String, String> given)
            throws ExpressionException {
        Frame frame = new Frame();
        frame.item = item;
        frame.inside = new Within(
                edit.visits().newId(TaskKind.SCOPE),
                visit.step,
                edit.deeds().nextNumber(),
                false,
                item != null,
                false,
                visit.route.within());
        visit.frame = frame;
        giveVariables(edit, visit, given);
        edit.walk().arm(visit);
        return visit;
    }

    /** Gives a scope's frame the variables that it {@code has}, and those of its {@code with} that are not among them. */
    public static void giveVariables(InstanceEdit edit, Visit visit, Map<String, String> has)
            throws ExpressionException {
        Map<String, String> own = new HashMap<>(has);
        long bytes = Bounds.size(has);
        for (Map.Entry<String, Value> variable : ((Action.Nest)
                        edit.definition().step(visit.step).action())
                .with()
                .entrySet()) {
            if (!has.containsKey(variable.getKey())) {
                String json = edit.bounds()
                        .variable(
                                variable.getKey(),
                                variable.getValue().evaluate(edit.locals().scope(visit.route.within(), has)));
                bytes += json.length();
                edit.bounds()
                        .atMost(
                                Limits.Name.INSTANCE_VARIABLES_BYTES,
                                bytes,
                                "bytes or more in the variables of scope " + visit.step);
                own.put(variable.getKey(), json);
            }
        }
        if (!own.isEmpty()) {
            Frame frame = frameOf(visit);
            frame.inside = Objects.requireNonNull(frame.inside).migrated(visit.step, true, visit.route.within());
            edit.locals().hold(visit, own);
        }
    }

    /** Starts a prepared frame's first path, unless an event that was kept for it comes first. */
    static void begin(InstanceEdit edit, Visit visit, String firstStep) {
        Within inside = Objects.requireNonNull(visit.sees());
        OpenVisit open = open(edit, visit);
        edit.inbox().takeKept(open);
        if (!open.ended && !frameOf(visit).isHandling) {
            edit.walk().startPath(firstStep, visit.route.into(inside, 0));
        }
    }

    /** Adds a prepared frame, which has no path yet. */
    static OpenVisit open(InstanceEdit edit, Visit visit) {
        OpenVisit open =
                edit.visits().add(Objects.requireNonNull(visit.sees()).id(), TaskKind.SCOPE, visit, TaskStatus.WAITING);
        edit.walk().watch(open);
        return open;
    }

    /** The step with only the catches that are this visit's. Those that lead out of a loop are not its items'. */
    static Step catchingAt(Step step, Visit visit) {
        Frame frame = visit.frame;
        if (frame == null) {
            return step.action() instanceof Action.Nest ? step.withCatches(each -> !each.inside()) : step;
        }
        return step.withCatches(each -> frame.undoes == null && (frame.item == null || each.inside()));
    }

    /** The same without the catches that no longer wait. */
    public static Step waitingAt(Step step, Visit visit) {
        Step catching = catchingAt(step, visit);
        return visit.frame != null && visit.frame.isHandling ? catching.withCatches(each -> !each.inside()) : catching;
    }

    static void handleInside(InstanceEdit edit, OpenVisit open, Catch taken) {
        Visit visit = open.visit;
        Frame frame = frameOf(visit);
        if (taken.interrupt()) {
            interruptInside(edit, open);
            frame.isHandling = true;
            Step waiting = waitingAt(edit.stepOf(open), visit);
            visit.timers.removeIf(timer -> waiting.findCatch(timer.catchId()).isEmpty());
            visit.subscriptions.removeIf(
                    awaited -> waiting.findCatch(awaited.catchId()).isEmpty());
        }
        edit.walk().startPath(taken.next(), visit.route.intoCatch(frame.inside, taken.id(), visit.serial++));
    }

    static void interruptInside(InstanceEdit edit, OpenVisit open) {
        boolean isFlow = open.visit.step.equals(Step.FLOW);
        Interruptions.interruptAll(
                edit,
                other -> isFlow ? !other.id.equals(open.id) : Within.includes(other.visit.route.within(), open.id),
                "scope");
        if (open.visit.frame != null) {
            open.visit.frame.paths = 0;
        }
    }

    static void addPath(InstanceEdit edit, @Nullable Within within) {
        if (within != null) {
            frameOf(edit.visits().get(within.id()).visit).paths++;
        }
    }

    static void endPath(InstanceEdit edit, Within within) {
        OpenVisit open = edit.visits().get(within.id());
        frameOf(open.visit).paths--;
        closeIfEmpty(edit, open);
    }

    static void closeIfEmpty(InstanceEdit edit, OpenVisit open) {
        Frame frame = frameOf(open.visit);
        if (frame.inside != null && frame.paths == 0) {
            edit.incidents()
                    .unlessItFails(
                            open, () -> ((Nesting) edit.stepOf(open).action()).frameEnded(new StepContext(edit, open)));
        }
    }

    static Frame frameOf(Visit visit) {
        return Objects.requireNonNull(visit.frame);
    }
}
