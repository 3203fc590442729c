package dev.sluice.internal.step.undo;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.Wait;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.instance.Nesting;
import dev.sluice.internal.instance.StepContext;
import dev.sluice.internal.instance.UndoContext;
import dev.sluice.internal.state.Deed;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.step.StepType;
import dev.sluice.internal.store.task.TaskKind;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes back finished visits, latest first. One that {@code cancels} then ends the instance. */
public record UndoStep(@Nullable String of, boolean together, boolean cancels, String next)
        implements Nesting, Action.Undo, Action.Idle {
    private static final String SCHEMA = """
            {
              "description": "Takes back what steps have done, latest first and each once.",
              "x-since": "0.2.0",
              "properties": {
                "of": {"$ref": "#/$defs/id", "description": "A step or a scope. By default, the scope that it is in."},
                "together": {"type": "boolean", "description": "Runs the undos side by side.", "default": false},
                "next": {"$ref": "#/$defs/id", "description": "The step that follows."}
              },
              "required": ["next"]
            }
            """;

    public static final StepType TYPE = new StepType("undo", SCHEMA, Catch.Kind.waitsAnd(), UndoStep::read, List.of());
    public static final UndoStep OF_CANCELLATION = new UndoStep(null, false, true, NO_NEXT);

    private static final int MOST_TOGETHER = 100;

    /** How far a visit has come. */
    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    static final class Progress {
        /** The deeds that are left for it have lower numbers. */
        public long below;

        public int running;
        public int done;

        /** The step whose attempt must end first. */
        public @Nullable String awaited;

        /** It has met another undo step, which may be taking back what this one covers. */
        public boolean hasCompany;

        /** The step that another is undoing, which comes first. */
        public @Nullable String leftToAnother;
    }

    private static UndoStep read(Place step, Fields fields) {
        return new UndoStep(
                step.has("of") ? fields.outline().anyStep(step.at("of")) : null,
                step.at("together").node().booleanValue(),
                false,
                fields.next(step));
    }

    @Override
    public TaskKind kind() {
        return TaskKind.STEP;
    }

    @Override
    public void enter(StepContext step) throws ExpressionException {
        StepContext wait = step.await(step.prepareWait());
        if (!wait.hasEnded()) {
            Progress progress = new Progress();
            progress.below = wait.undo().nextNumber();
            wait.keepState(progress);
            for (StepContext other : wait.undo().others()) {
                progress.hasCompany = true;
                progressOf(other).hasCompany = true;
            }
            wait.proceed();
        }
    }

    @Override
    public void frameEnded(StepContext frame) {
        StepContext step = frame.nest().holder();
        frame.undo().finishUndoing();
        progressOf(step).running--;
        progressOf(step).done++;
        step.proceed();
        if (progressOf(step).hasCompany) {
            step.undo().others().forEach(StepContext::proceed);
        }
    }

    /** If it was interrupted, what it was running is on record again. */
    @Override
    public void release(StepContext step) {
        if (progressOf(step).hasCompany && progressOf(step).running > 0) {
            step.undo().others().forEach(StepContext::proceedLater);
        }
    }

    @Override
    public void proceed(StepContext step) throws ExpressionException {
        if (step.nest().isFrame()) {
            step.nest().carryOn();
            return;
        }
        Progress progress = progressOf(step);
        progress.leftToAnother =
                progress.hasCompany ? step.undo().undoneByAnother(of).orElse(null) : null;
        if (isBusy(progress) || progress.leftToAnother != null) {
            return;
        }
        UndoContext.Found found = step.undo().find(of, progress.below);
        if (!beginAll(step, progress, found.deeds())) {
            return;
        }
        if (found.moreBelow() != null) {
            progress.below = found.moreBelow();
            if (!isBusy(progress)) {
                step.proceedLater();
            }
        } else if (progress.running == 0 && cancels) {
            step.endAsCancelled();
        } else if (progress.running == 0) {
            step.finish();
        }
    }

    /** Gives false if some are left. The end of an undo or of an awaited attempt then brings it back here. */
    private boolean beginAll(StepContext step, Progress progress, List<Deed> deeds) {
        progress.awaited = null;
        for (Deed deed : deeds) {
            if (isBusy(progress) || (progress.running > 0 && !step.nest().hasRoom())) {
                return false;
            }
            Optional<String> awaited = step.undo().awaitedFor(deed);
            if (awaited.isEmpty()) {
                step.undo().begin(deed);
                progress.running++;
                progress.below = progress.awaited == null ? deed.number() : progress.below;
            } else {
                progress.awaited = awaited.get();
                if (!together) {
                    break;
                }
            }
        }
        return progress.awaited == null;
    }

    private boolean isBusy(Progress progress) {
        return progress.running >= (together ? MOST_TOGETHER : 1);
    }

    @Override
    public String describe(Visit visit) {
        Progress progress = visit.state(Progress.class);
        if (progress == null) {
            Deed deed = Objects.requireNonNull(Objects.requireNonNull(visit.frame).undoes);
            return "Undoing step " + deed.step() + (deed.inDoubt() ? ", which may have taken effect." : ".");
        }
        if (progress.leftToAnother != null) {
            return "Waiting for another undo step, which is taking back step " + progress.leftToAnother + ".";
        }
        return progress.awaited != null
                ? "Waiting for the attempt at step " + progress.awaited
                        + " to answer or run out, as it may have to be undone."
                : "Waiting for what is being undone.";
    }

    @Override
    public Wait.@Nullable Progress progressOf(Visit visit) {
        Progress progress = visit.state(Progress.class);
        return progress == null ? null : new Wait.Progress(null, progress.done);
    }

    private static Progress progressOf(StepContext step) {
        return Objects.requireNonNull(step.state(Progress.class));
    }
}
